import { ShadowError } from '../../error.ts';
import type { Saved } from '../../operations/teach/record.ts';
import { stepInWords } from '../../teach/agent/wording.ts';
import type { Handler, Outcome } from '../command.ts';
import { numberOf } from '../numbers.ts';
import { bounded, count, oneLine } from '../terminal.ts';
import { pairsOf } from './pairs.ts';

interface Saving {
  output?: string;
  outcome?: string;
  url?: string;
  browser?: string;
}

const ENDINGS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

const numbered = (lines: string[]): string[] =>
  bounded(
    lines.map((line, at) => `${String(at + 1).padStart(3)}  ${oneLine(line)}`),
    40,
  );
const needing = (secrets: string[]): string[] =>
  secrets.length > 0 ? [`Secrets, read from the environment at run time: ${secrets.join(', ')}`] : [];

function saved(data: Saved): Outcome {
  const path = oneLine(data.path, 300);
  const lines = [
    `Recorded ${count(data.steps.length, 'step')} in ${path}.`,
    ...numbered(data.steps),
    ...needing(data.secrets),
    `Next: shadow teach synthesize ${path} --instruction "WHAT IT DOES"`,
  ];
  return { data, text: () => lines.join('\n') };
}

export const record: Handler<
  Saving & { site?: string; headless?: boolean; port?: string; seconds?: string }
> = async ({ args: [stream], options, shadow }) => {
  const { output, outcome, browser, headless, url = options.site, site = url } = options;
  if (!url || !site)
    throw new ShadowError(
      'USAGE',
      'the address of the site is missing',
      stream ? 'give it with --site' : 'give it with --url',
    );
  if (stream) return saved(await shadow.teachRecordStream({ stream, site, output, outcome }));
  const ending = new AbortController();
  const end = (): void => ending.abort();
  for (const signal of ENDINGS) process.on(signal, end);
  try {
    const [port, seconds] = [numberOf(options.port), numberOf(options.seconds)];
    const onReady = (): void =>
      void process.stderr.write(
        'Recording. Do the task, then press Done, close the browser or press Ctrl-C.\n',
      );
    return saved(
      await shadow.teachRecord({
        url,
        output,
        outcome,
        browser,
        headless,
        port,
        seconds,
        signal: ending.signal,
        onReady,
      }),
    );
  } finally {
    for (const signal of ENDINGS) process.off(signal, end);
  }
};

export const importFlow: Handler<Saving & { headed?: boolean }> = async ({
  args: [flow = ''],
  options: { json: _, ...options },
  shadow,
}) => saved(await shadow.teachImport({ flow, ...options }));

export const synthesize: Handler<{
  instruction?: string;
  param?: string[];
  outcome?: string;
  name?: string;
  model?: string;
  output?: string;
}> = async ({ args: [recording = ''], options, shadow }) => {
  const { instruction, param, outcome, name, model, output } = options;
  if (!instruction)
    throw new ShadowError(
      'USAGE',
      'the instruction is missing',
      'say what the agent is for with --instruction',
    );
  const data = await shadow.teachSynthesize({
    recording,
    instruction,
    parameters: pairsOf('--param', param),
    outcome,
    name,
    model,
    output,
  });
  const { steps, parameters, secrets, invariants, review } = data.agent;
  const path = oneLine(data.path, 300);
  const lines = [
    `Wrote ${data.agent.name} to ${path}.`,
    ...numbered(steps.map((step) => `${step.commit ? '[commit] ' : ''}${stepInWords(step)}`)),
    oneLine(`Parameters: ${Object.keys(parameters).join(', ') || 'none'}`, 300),
    ...needing(secrets),
    oneLine(`Outcome: ${invariants.outcome ?? 'none'}`, 300),
    oneLine(`May reach: ${invariants.egress.join(', ')}`, 300),
    ...bounded(review.map(({ step, why }) => oneLine(`To review, step ${step}: ${why}`, 300))),
    ...bounded(data.warnings.map((warning) => oneLine(`Check: ${warning}`, 300))),
    `Next: shadow teach gate ${path}`,
  ];
  return { data, text: () => lines.join('\n') };
};
