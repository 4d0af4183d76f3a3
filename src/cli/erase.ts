import { ShadowError } from '../error.ts';
import type { Ranges } from '../evidence/ranges.ts';
import type { ErasureReport } from '../operations/evidence/erase.ts';
import { DECLINED, type Handler } from './command.ts';
import { hereOrOnTeam, refuseWithoutDatabase } from './database.ts';
import { bounded, confirm, count, done, localTime, oneLine, paint, printable, table } from './terminal.ts';

interface Options {
  event?: string;
  match?: string;
  loan?: string;
  before?: string;
  olderThan?: string;
  dryRun?: boolean;
  yes?: boolean;
  database?: string;
  project?: string;
}

export const erase: Handler<Options> = async (invocation) => {
  // SHADOW_DATABASE_URL alone must not turn a machine's erasure on its whole team.
  if (invocation.options.database !== undefined) {
    return hereOrOnTeam(invocation, (shadow) => eraseWith({ ...invocation, shadow }));
  }
  refuseWithoutDatabase(invocation.options, 'project');
  return eraseWith(invocation);
};

const eraseWith: Handler<Options> = async ({ args: [id], options, shadow }) => {
  const { event: events, match, loan, olderThan, before = olderThan, dryRun, yes } = options;
  if (olderThan !== undefined && before !== olderThan) {
    throw new ShadowError('USAGE', '--before and --older-than set the same limit', 'give one of them');
  }
  const run = (isDry: boolean): Promise<ErasureReport> =>
    shadow.erase({ id, events, match, loan, before, dryRun: isDry });
  if (!yes && !dryRun) {
    const preview = await run(true);
    if (preview.payloads + preview.files.length > 0) {
      process.stderr.write(`${describe(preview)}\n`);
      const answer = await confirm('Erase for good?', false);
      if (answer === false) return DECLINED;
      if (!answer) throw new ShadowError('USAGE', 'nothing was erased', 'add --yes to erase it for good');
    }
  }
  const data = await run(dryRun === true);
  const isLeft = !dryRun && data.remaining.sessions.length + data.remaining.files.length > 0;
  return { data, text: () => describe(data), exitCode: Number(isLeft) };
};

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [title, ...bounded(lines.map((line) => `  ${printable(line)}`))] : [];
}

export function describeCopies(
  { files, unreachable }: Pick<ErasureReport, 'files' | 'unreachable'>,
  dryRun: boolean,
): string[] {
  return [
    ...section(dryRun ? 'It would remove these files:' : 'Removed these files:', files),
    ...section(
      paint('yellow', '! Shadow cannot reach these copies. Delete them, and any made from them:'),
      unreachable.map(({ kind, at, path }) => `${kind} of ${localTime(at)}  ${path}`),
    ),
  ];
}

function describe({ dryRun, payloads, sessions, files, unreachable, remaining }: ErasureReport): string {
  const what = `${count(payloads, 'payload')} in ${count(sessions.length, 'session')}`;
  const headline = dryRun ? `This would erase ${what}:` : done(`Erased ${what}:`);
  const rows = sessions.map(({ id, events }) => [
    `  ${oneLine(id, 70)}`,
    oneLine(describeEvents(events), 50),
  ]);
  return [
    ...(payloads > 0 ? [headline, ...bounded(table(rows).split('\n'))] : ['No stored payload matches.']),
    ...describeCopies({ files, unreachable }, dryRun),
    ...section(
      paint('yellow', '! The text stays in ids or names that are signed, and cannot be erased, in:'),
      remaining.sessions,
    ),
    ...section(
      paint('yellow', '! The text stays in these files of yours until you change them:'),
      remaining.files,
    ),
    ...(payloads > 0 ? ["The agent's own transcripts and your project's files are not touched."] : []),
  ].join('\n');
}

function describeEvents(events: Ranges): string {
  const list = events.map(([from, to]) => (from === to ? from : `${from}-${to}`)).join(',');
  return `${/\D/.test(list) ? 'events' : 'event'} ${list}`;
}
