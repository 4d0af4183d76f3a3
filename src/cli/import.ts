import type { Imported } from '../memory/import.ts';
import type { OutputOf } from '../operations/index.ts';
import { MAX_LINE_BYTES } from '../record/lines.ts';
import type { Handler } from './command.ts';
import { count, done, oneLine, printable, warn } from './terminal.ts';

export const importFiles: Handler<{ publicKey?: string }> = async ({ args: paths, options, shadow }) => {
  const result = await shadow.import({ paths, publicKey: options.publicKey });
  for (const { path, note } of result.unproved?.slice(0, 10) ?? []) warn(`${oneLine(path, 300)}: ${note}`);
  const { damagedLines } = result;
  for (const { path, line, isTooLong } of damagedLines.slice(0, 10)) {
    const cause = isTooLong ? `it is over ${MAX_LINE_BYTES / 2 ** 20} MB` : 'it is not a whole JSON object';
    warn(`Skipped line ${line} of ${oneLine(path, 300)}: ${cause}`);
  }
  if (damagedLines.length > 10) warn(`Skipped ${count(damagedLines.length - 10, 'more line')}`);
  const { lessons, files } = result;
  for (const { path, row, cause, isSkipped } of lessons?.problems.slice(0, 20) ?? []) {
    warn(`${isSkipped ? 'Skipped' : 'Kept'} entry ${row} of ${oneLine(path, 300)}: ${cause}`);
  }
  const parts = [
    ...(lessons ? [describeLessons(lessons)] : []),
    ...(!lessons || files > 0 ? [describeImport(result)] : []),
  ];
  return { data: result, text: () => parts.join('\n') };
};

function describeLessons({ added, corroborated, known, problems }: Imported): string {
  const skipped = problems.filter(({ isSkipped }) => isSkipped).length;
  const counts = { 'corroborated another': corroborated, 'already known': known, skipped };
  const rest = Object.entries(counts).flatMap(([what, n]) => (n > 0 ? `; ${count(n)} ${what}` : []));
  return [
    done(`Imported ${count(added, 'new lesson')}${rest.join('')}`),
    ...(problems.length > 20 ? [`--json lists all ${count(problems.length, 'problem')}.`] : []),
    'Next: shadow memory status --all-projects',
  ].join('\n');
}

export function describeImport({ files, sessions, events, skippedWhilePaused }: OutputOf<'import'>): string {
  const [only, ...others] = sessions;
  const source = `${count(sessions.length, 'session')} in ${count(files, 'file')}`;
  const next = only && others.length === 0 ? `show ${printable(only)}` : 'sessions';
  return [
    done(`${events > 0 ? `Recorded ${count(events, 'new event')}` : 'Nothing new'} from ${source}`),
    ...(skippedWhilePaused > 0
      ? [`Left out ${count(skippedWhilePaused, 'event')} from while recording was paused`]
      : []),
    `Next: shadow ${next}`,
  ].join('\n');
}
