import { basename } from 'node:path';
import { type Amount, type CostReport, DIMENSIONS, type Dimension } from '../record/cost/cost.ts';
import type { Handler } from './command.ts';
import { noneFound } from './none-found.ts';
import { count, oneLine, paint, table } from './terminal.ts';

const ROWS = 60;

interface Options {
  by?: string;
  since?: string;
  until?: string;
  host?: string;
  project?: boolean;
}

export const cost: Handler<Options> = async ({ options, shadow }) => {
  const { since, until, host } = options;
  const by = (options.by?.toLowerCase().match(/[^\s,;]+/g) ?? [...DIMENSIONS]) as Dimension[];
  const projectDir = options.project ? process.cwd() : undefined;
  const report = await shadow.cost({ by, since, until, host, projectDir });
  const none = `No tokens were recorded${(since ?? until) ? ' in those days' : ''}.`;
  if (report.rows.length === 0) return noneFound(report, none, options, shadow);
  return { data: report, text: () => describe(report, by) };
};

function describe({ rows, total, unknownModels, prices }: CostReport, by: Dimension[]): string {
  const shown = rows.slice(-ROWS);
  const width = Math.max(...[total, ...shown].map((amount) => money(amount).length));
  const figures = (amount: Amount): (string | number)[] => [
    ...Object.values(amount.tokens),
    money(amount).padStart(width),
  ];
  const label = (dimension: Dimension, value: string): string =>
    oneLine(dimension === 'project' ? basename(value) : value, 40);
  const cells = shown.map((row) => [
    ...by.map((name) => label(name, row[name] ?? 'unknown')),
    ...figures(row),
  ]);
  cells.push([...by.map((_, column) => (column === 0 ? paint('bold', 'Total') : '')), ...figures(total)]);
  const headings = [
    ...by.map((name) => name.toUpperCase()),
    'INPUT',
    'OUTPUT',
    'CACHE READ',
    'CACHE WRITE',
    'COST'.padStart(width),
  ];
  const unknown = oneLine(unknownModels.map((model) => model ?? 'an unnamed model').join(', '), 200);
  return [
    table(cells, headings),
    '',
    shown.length < rows.length &&
      `The total includes ${count(rows.length - ROWS, 'row')} not shown: use --since, --by or --json.`,
    unknown !== '' &&
      `The cost leaves out ${count(total.unpricedTokens, 'token')} with no known price (${unknown}). Add prices to prices.json in Shadow's folder.`,
    `List prices of ${prices.date}, from ${prices.source}${prices.overrides ? `, and yours from ${oneLine(prices.overrides)}` : ''}.`,
  ]
    .filter((line) => line !== false)
    .join('\n');
}

function money({ cost, unpricedTokens }: Amount): string {
  if (cost === null) return 'unknown';
  const [dollars, cents] = cost.toFixed(2).split('.');
  const amount = cost > 0 && cost < 0.005 ? '<$0.01' : `$${count(Number(dollars))}.${cents}`;
  return unpricedTokens > 0 ? `${amount} + unknown` : amount;
}
