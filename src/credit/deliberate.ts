// Five personas put a decision into words. It is made before they are asked, and nothing they say is read back.
import { messageOf } from '../error.ts';
import { loadModel, type Model, type ModelChoice } from '../model.ts';
import type { Redactor } from '../redact/index.ts';
import type { Decision, Verdict } from './engine/decide.ts';
import type { Refusal } from './engine/gate.ts';
import { type Persona, VOICES } from './engine/voices.ts';

/** The prose, or the cause of its absence. */
export type Rationale = { persona: Persona; voice: string; text: string | null; cause: string | null };

export type Deliberation = {
  verdict: Verdict;
  loan_council: Decision;
  refuse_to_serve?: Refusal;
  advisory: true;
  model: string | null;
  provider: string | null;
  rationales: Rationale[];
};

export const CONCERNS: Record<Persona, string> = {
  credit: "the applicant's credit score and ability to repay",
  risk: 'market risk and collateral',
  compliance: 'fair lending',
  advocate: 'whether the applicant can understand the outcome, and what they could change',
  macro: "the sector's exposure to a downturn",
};

const MAX_PROSE = 8000;

export async function deliberate(
  decision: Decision,
  choice: ModelChoice,
  redact: Redactor,
): Promise<Deliberation> {
  const loading = decision.refuse_to_serve
    ? Promise.reject(new Error('the gate refused the loan, so no voice spoke and no model was asked'))
    : loadModel(choice);
  const clean = (text: string): string =>
    String(redact(text.toWellFormed())).slice(0, MAX_PROSE).toWellFormed();
  const rationaleOf = async (persona: Persona): Promise<Rationale> => {
    const voice = VOICES[persona].name;
    try {
      return { persona, voice, text: clean(await explain(await loading, persona, decision)), cause: null };
    } catch (error) {
      return { persona, voice, text: null, cause: clean(messageOf(error) || 'the model failed') };
    }
  };
  const rationales = await Promise.all((Object.keys(VOICES) as Persona[]).map(rationaleOf));
  // Each rationale already holds the cause.
  const model = await loading.catch(() => undefined);
  return {
    verdict: decision.final_verdict,
    loan_council: decision,
    ...(decision.refuse_to_serve && { refuse_to_serve: decision.refuse_to_serve }),
    advisory: true,
    model: model?.id ?? null,
    provider: model?.provider ?? null,
    rationales,
  };
}

/** The model sees the engine's own words: no loan id, no text from the application, and no AML finding. */
async function explain(model: Model, persona: Persona, { final_verdict, voices }: Decision): Promise<string> {
  const own = VOICES[persona].name;
  const findings = voices
    .slice(0, Object.keys(VOICES).length)
    .map(({ voice, verdict, rationale }) => `${voice} (${verdict}): ${rationale}`);
  const system =
    `You are the ${own} on a lender's loan council, and your concern is ${CONCERNS[persona]}. ` +
    'Fixed rules have made the decision, and it is final. Explain it to a human reviewer in one short paragraph, ' +
    'from your own side. Use only the findings given. Do not guess at other causes or at who the applicant is.';
  const text = (await model.ask(system, `Verdict: ${final_verdict}\n${findings.join('\n')}`)).trim();
  if (!text) throw new Error('the model gave an empty answer');
  return text;
}
