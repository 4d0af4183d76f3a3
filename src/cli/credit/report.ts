import { join } from 'node:path';
import type { Handler } from '../command.ts';
import { count, done, oneLine, table } from '../terminal.ts';
import { describeVerdicts } from './describe.ts';

type Options = Partial<Record<'since' | 'until' | 'groups' | 'groupColumn' | 'output', string>>;

export const report: Handler<Options> = async ({ options: { json, ...options }, shadow }) => {
  const data = await shadow.creditReport(options);
  const rates = (data.groups?.rates ?? [])
    .slice(0, 30)
    .map(({ group, decided, approved, ratio, belowFourFifths }) => {
      return [
        oneLine(group, 30),
        decided,
        approved,
        ratio?.toFixed(3) ?? '',
        belowFourFifths ? 'below four fifths' : '',
      ];
    });
  const lines = [
    done(`Wrote ${oneLine(data.folder, 400)}`),
    `${count(data.decisions, 'decision')}: ${describeVerdicts(data.verdicts)}.`,
    rates.length > 0 && table(rates, ['GROUP', 'LOANS', 'APPROVED', 'RATIO', '']),
    data.groups?.ungrouped && `In no group: ${count(data.groups.ungrouped, 'decision')}.`,
    `Next: open ${oneLine(join(data.folder, 'report.html'), 400)}`,
  ];
  return { data, text: () => lines.filter(Boolean).join('\n') };
};
