import type { Handler } from './command.ts';
import { oneLine, paint, shortPath, table } from './terminal.ts';

export const audit: Handler = async ({ shadow }) => {
  const hosts = await shadow.audit();
  const rows = hosts.flatMap(({ name, installed, attached }) => {
    const host = [name, installed ? 'yes' : 'no'];
    const files = attached.flatMap(({ project, files }) =>
      files.map(({ file, purpose, state }) => [
        project ? shortPath(project) : 'user',
        purpose,
        paint(state === 'whole' ? 'green' : 'yellow', state),
        shortPath(file),
      ]),
    );
    return files.length === 0
      ? [[...host, 'no']]
      : files.map((file, nth) => [...(nth === 0 ? host : ['', '']), ...file]);
  });
  return {
    data: hosts,
    text: () => table(rows, ['Host', 'Installed', 'Attached', 'For', 'Entries', 'File']),
  };
};

const MARKS = { ok: ['green', '✓'], warning: ['yellow', '!'], failed: ['red', '✗'] } as const;

export const doctor: Handler = async ({ shadow }) => {
  const report = await shadow.doctor();
  const rows = report.checks.flatMap((check) => {
    const [colour, mark] = MARKS[check.status];
    const found = [`${paint(colour, mark)} ${check.name}`, oneLine(check.detail, 600)];
    return check.status === 'ok' ? [found] : [found, ['', `Next: ${oneLine(check.next, 600)}`]];
  });
  return { data: report, exitCode: Number(!report.ok), text: () => table(rows) };
};
