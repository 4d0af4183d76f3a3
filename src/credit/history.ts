// What the voices have said in recorded decisions. Call these inside `ledger.read`, with the loans index up to date.
import type { Ledger } from '../ledger/ledger.ts';
import { type Entry, entryOf, latestOfLoan, type Summary, summaryOf } from './decisions.ts';
import type { Decision } from './engine/decide.ts';
import { mean } from './engine/risk.ts';
import { type Persona, VOICES, type VoiceVerdict } from './engine/voices.ts';
import { decisionIn } from './record.ts';

export interface Recollection extends Summary {
  /** `prose` is a model's, and advisory. */
  voices: { voice: string; verdict: VoiceVerdict; rationale: string; prose: string | null }[];
}

export interface Calibration {
  persona: Persona;
  voice: string;
  /** Over the latest decisions. */
  verdicts: Record<VoiceVerdict, number>;
  /** Recorded loans whose outcome was supplied. */
  n: number;
  mean_brier: number | null;
}

/** How many of the latest decisions a calibration counts. */
const WINDOW = 10_000;

export function recollect(entry: Entry, persona?: Persona): Recollection {
  const response = entry.exhibit?.response;
  const prose = response && 'rationales' in response ? response.rationales : [];
  const voices = voicesOf(entry)
    .filter(({ voice }) => !persona || voice === VOICES[persona].name)
    .map(({ voice, verdict, rationale }) => {
      return { voice, verdict, rationale, prose: prose.find((one) => one.voice === voice)?.text ?? null };
    });
  return { ...summaryOf(entry), voices };
}

/**
 * The ledger does not know how loans turned out, so the caller says which were repaid. A voice's confidence is
 * then scored as its forecast that an approved loan is repaid, and that any other is not.
 */
export function calibrate(ledger: Ledger, repaid: Record<string, boolean>): Calibration[] {
  const opinions = ledger
    .sql<{ voice: string; verdict: VoiceVerdict; count: number }>(`
      SELECT key AS voice, value AS verdict, count FROM (
        SELECT voices, count(*) AS count FROM (
          SELECT voices FROM credit_loans WHERE +verdict NOT NULL ORDER BY leaf DESC LIMIT ${WINDOW})
        GROUP BY voices), json_each(voices)`)
    .all();
  const judged = Object.entries(repaid).flatMap(([loanId, wasRepaid]) => {
    const event = latestOfLoan(ledger, loanId);
    return (event ? voicesOf(entryOf(event)) : []).map(({ voice, verdict, confidence }) => {
      return { voice, error: (confidence - Number(wasRepaid === (verdict === 'approve'))) ** 2 };
    });
  });
  return Object.entries(VOICES).map(([persona, { name }]) => {
    const verdicts = { approve: 0, escalate: 0, block: 0 };
    for (const { voice, verdict, count } of opinions) if (voice === name) verdicts[verdict] += count;
    const errors = judged.filter(({ voice }) => voice === name).map(({ error }) => error);
    const brier = errors.length > 0 ? mean(errors) : null;
    return { persona: persona as Persona, voice: name, verdicts, n: errors.length, mean_brier: brier };
  });
}

function voicesOf({ exhibit }: Entry): Decision['voices'] {
  return exhibit ? decisionIn(exhibit.response).voices : [];
}
