// `teach runs` and `teach resolve`.
import { ShadowError } from '../../error.ts';
import type { RunSummary } from '../../teach/run/history.ts';
import { askPerson } from '../ask-person.ts';
import type { Handler } from '../command.ts';
import { numberOf } from '../numbers.ts';
import { bounded, localTime, oneLine, table } from '../terminal.ts';
import { askToResolve, findingsOf, statusOf, stopOf } from './describe.ts';

const valuesOf = ({ start }: RunSummary, width: number): string =>
  oneLine(
    Object.entries(start?.values ?? {})
      .map((pair) => pair.join('='))
      .join(' '),
    width,
  );

export const runs: Handler<{ uncertain?: boolean; limit?: string }> = async ({
  args: [id],
  options,
  shadow,
}) => {
  if (id) {
    const run = await shadow.teachShow({ id });
    return { data: run, text: () => describeRun(run) };
  }
  const data = await shadow.teachRuns({ uncertain: options.uncertain, limit: numberOf(options.limit) });
  const rows = data.map((run) => [
    run.id,
    localTime(run.at),
    run.agent,
    statusOf(run.status),
    valuesOf(run, 50),
  ]);
  const text = (): string =>
    rows.length > 0
      ? table(rows, ['RUN', 'STARTED', 'AGENT', 'STATUS', 'VALUES'])
      : 'There is no such run yet.';
  return { data, text };
};

function describeRun(run: RunSummary): string {
  const { id, agent, at, status, steps, end } = run;
  return [
    `Run ${id} of ${agent}, ${localTime(at)}: ${statusOf(status)}${run.isResolved ? ", on a person's word" : ''}`,
    valuesOf(run, 600),
    ...bounded(
      steps.map(({ step, description }) => `  ${step}. ${oneLine(description, 200)}`),
      100,
    ),
    end?.step && `It stopped at ${stopOf(end)}`,
    ...findingsOf(end ?? {}),
    status === 'uncertain' && askToResolve(id),
  ]
    .filter(Boolean)
    .join('\n');
}

export const resolve: Handler<{ submitted?: boolean; notSubmitted?: boolean }> = async (invocation) => {
  const { args, options, shadow } = invocation;
  const { submitted = false, notSubmitted = false } = options;
  if (submitted === notSubmitted) {
    throw new ShadowError(
      'USAGE',
      'say what you found on the site',
      'give either --submitted or --not-submitted',
    );
  }
  const run = await shadow.teachShow({ id: args[0] ?? '' });
  await askPerson(`Record that ${run.agent} ${valuesOf(run, 200)} was ${submitted ? '' : 'not '}submitted?`);
  const data = await shadow.teachResolve({ id: run.id, submitted });
  return {
    data,
    text: () => (submitted ? 'It counts as done.' : 'The next `shadow teach scale` runs its row again.'),
  };
};
