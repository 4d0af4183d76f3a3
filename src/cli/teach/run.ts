// `teach gate`, `teach run` and `teach scale`.
import { ShadowError } from '../../error.ts';
import type { Operations } from '../../operations/index.ts';
import type { Handler } from '../command.ts';
import { numberOf } from '../numbers.ts';
import { bounded, count, oneLine, paint } from '../terminal.ts';
import { askToResolve, findingsOf, statusOf, stopOf } from './describe.ts';
import { pairsOf } from './pairs.ts';

interface Options {
  url?: string;
  set?: string[];
  timeout?: string;
  browser?: string;
  headed?: boolean;
  dryRun?: boolean;
}

interface ScaleOptions extends Options {
  rows?: string;
  var?: string[];
  output?: string;
  job?: string;
  concurrency?: string;
}

type Tally = Awaited<ReturnType<Operations['teachScale']>>;

function inputOf([agent = '']: string[], options: Options): Parameters<Operations['teachGate']>[0] {
  const { url, set, timeout, browser, headed } = options;
  return { agent, url, set: pairsOf('--set', set), timeoutSeconds: numberOf(timeout), browser, headed };
}

export const gate: Handler<Options> = async ({ args, options, shadow }) => {
  const data = await shadow.teachGate(inputOf(args, options));
  const { name, hash } = data.receipt;
  const against = options.url ? oneLine(options.url, 200) : 'its recorded responses';
  const lines = data.ok
    ? [
        `${paint('green', '✓')} ${name} reached its outcome against ${against}. The receipt is signed for ${hash.slice(0, 16)}.`,
        ...findingsOf(data),
        ...bounded(data.review.map(({ step, why }) => `  To review, at step ${step}: ${oneLine(why, 300)}`)),
      ]
    : [
        `${paint('red', '✗')} ${name} failed against ${against}${data.step ? ', at' : ':'} ${stopOf(data)}`,
        ...findingsOf(data),
        `Next: correct the agent${options.url ? '' : ', or gate it against a test site with --url'}`,
      ];
  return { data, text: () => lines.join('\n'), exitCode: Number(!data.ok), isFailure: !data.ok };
};

export const run: Handler<Options> = async ({ args, options, shadow }) => {
  const data = await shadow.teachRun({ ...inputOf(args, options), dryRun: options.dryRun });
  const { id, status, ok } = data;
  const said = {
    done: 'is done.',
    stopped: `stopped before ${stopOf(data)}. Nothing was submitted.`,
    escalated: `submitted nothing, and stopped at ${stopOf(data)}`,
    uncertain: `may have submitted, and stopped at ${stopOf(data)}`,
  }[status];
  const lines = [
    `${ok ? paint('green', '✓') : paint('red', '✗')} Run ${id} ${said}`,
    ...findingsOf(data),
    ...(status === 'uncertain' ? [askToResolve(id)] : []),
  ];
  return { data, text: () => lines.join('\n'), exitCode: Number(!ok), isFailure: !ok };
};

export const scale: Handler<ScaleOptions> = async ({ args, options, shadow, context }) => {
  const { rows, output, job, dryRun } = options;
  if (!rows) throw new ShadowError('USAGE', 'there are no rows to run', 'name a CSV file with --rows');
  const stopping = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => {
      context.warn('finishing the rows under way; interrupt again to stop at once');
      stopping.abort();
    });
  }
  const data = await shadow.teachScale({
    ...inputOf(args, options),
    ...{ rows, output, job, dryRun, vars: options.var },
    concurrency: numberOf(options.concurrency),
    signal: stopping.signal,
  });
  return { data, text: () => describeTally(data, output), exitCode: Number(!data.ok) };
};

function describeTally(tally: Tally, output?: string): string {
  const { results, rows, uncertain, escalated } = tally;
  const skipped = results.filter(({ status }) => status === 'skipped');
  const [respelled, halted] = [skipped.filter(({ id }) => id), skipped.find(({ id }) => !id)];
  const remarks = (['uncertain', 'escalated', 'done'] as const).flatMap((status) =>
    results
      .filter((result) => result.status === status && (status !== 'done' || result.reason))
      .map((result) => `Row ${result.row} is ${statusOf(status)} (run ${result.id}): ${stopOf(result)}`),
  );
  const counts = (['done', 'stopped', 'escalated', 'uncertain', 'skipped'] as const)
    .filter((status) => tally[status] > 0)
    .map(
      (status) => `${count(tally[status])} ${status === 'stopped' ? 'stopped before the commit' : status}`,
    );
  const earlier = results.filter(({ isEarlier }) => isEarlier).length;
  const refused = new Set(results.flatMap((result) => result.refused ?? []));
  return [
    ...bounded(remarks),
    `${count(rows, 'row')}: ${counts.join(', ')}.`,
    earlier > 0 &&
      `Not sent again, since an earlier command ran them: ${count(earlier, 'row')}. To repeat them, add --job NAME.`,
    respelled.length > 0 &&
      `Skipped, since ${respelled[0]?.reason}: ${count(respelled.length, 'row')}, from row ${respelled[0]?.row}. To send any that are new, put them in a file of their own and add --job NAME.`,
    halted && `Rows were skipped because ${halted.reason}.`,
    refused.size > 0 && `Refused: ${oneLine([...refused].join(', '), 600)}`,
    output && `Each row's result is in ${oneLine(output, 400)}.`,
    uncertain > 0 && askToResolve('RUN'),
    (escalated > 0 || halted) && 'Next: the same command runs the rows that submitted nothing',
  ]
    .filter(Boolean)
    .join('\n');
}
