// Adds up tokens and their price. Call `refresh` with the sessions and usage indexes first.
import type { Ledger } from '../../ledger/ledger.ts';
import type { Tokens } from '../drafts.ts';
import { PRICE_SOURCE, type Rates } from './price-list.ts';
import type { Prices } from './prices.ts';
import { QUARTER_MS } from './usage-index.ts';

export const DIMENSIONS = ['day', 'project', 'host', 'model'] as const;
export type Dimension = (typeof DIMENSIONS)[number];

export interface CostQuery {
  by: readonly Dimension[];
  /** Local days, as YYYY-MM-DD. Both are included. */
  since?: string;
  until?: string;
  /** The ids of one project. */
  projects?: string[];
  host?: string;
}

export interface Amount {
  tokens: Tokens;
  /** In US dollars, for the tokens that have a price. Null when none has. */
  cost: number | null;
  /** The tokens that `cost` leaves out. */
  unpricedTokens: number;
}

export type CostRow = Partial<Record<Dimension, string | null>> & Amount;

export interface CostReport {
  rows: CostRow[];
  total: Amount;
  /** Null stands for tokens whose model was not recorded. */
  unknownModels: (string | null)[];
  currency: 'USD';
  prices: { source: string; date: string; overrides: string | null };
}

/** What one model used in a day, in requests of one size. What was not asked for is null. */
export interface Usage extends Tokens {
  id: string | null;
  host: string | null;
  model: string;
  over: number;
}

export function reportCost(ledger: Ledger, prices: Prices, query: CostQuery): CostReport {
  const folders = ledger
    .sql<{ id: string; folder: string }>('SELECT project_id AS id, folder FROM project_folders ORDER BY 2, 1')
    .all();
  return addUp(usageByDay(ledger, query), folders, prices, query.by);
}

/** `folders` are those of the projects, in order. */
export function addUp(
  days: Iterable<[day: string, usages: Usage[]]>,
  folders: { id: string | null; folder: string }[],
  prices: Prices,
  by: readonly Dimension[],
): CostReport {
  const rows = new Map<string, CostRow>();
  const total: Amount = { tokens: noTokens(), cost: null, unpricedTokens: 0 };
  const unknown = new Set<string | null>();
  const [byDay, byProject, byHost, byModel] = DIMENSIONS.map((dimension) => by.includes(dimension));
  // A rank sorts as the folder does, and tells apart two repositories that have been in one folder.
  const projects = new Map(
    folders.map(({ id, folder }, at) => [id, { folder, rank: String(at).padStart(6, '0') }]),
  );
  for (const [day, usages] of days) {
    for (const usage of usages) {
      const { id, host, model, over } = usage;
      const project = projects.get(id);
      const key = `${byDay && day}\n${project?.rank ?? id}\n${host}\n${byModel && model}`;
      let row = rows.get(key);
      if (!row) {
        row = {
          day: byDay ? day : undefined,
          project: byProject ? (project?.folder ?? id) : undefined,
          host: byHost ? host : undefined,
          model: byModel ? model || null : undefined,
          tokens: noTokens(),
          cost: null,
          unpricedTokens: 0,
        };
        rows.set(key, row);
      }
      const rates = prices.ratesOf(model, day, over);
      if (!rates) unknown.add(model || null);
      add(row, usage, rates);
      add(total, usage, rates);
    }
  }
  if (rows.size === 0) total.cost = 0;
  // Sums of binary fractions leave noise in the last digits.
  for (const amount of [total, ...rows.values()]) amount.cost &&= Math.round(amount.cost * 1e9) / 1e9;
  return {
    rows: [...rows.keys()].sort().map((key) => rows.get(key) as CostRow),
    total,
    unknownModels: [...unknown].sort(),
    currency: 'USD',
    prices: { ...PRICE_SOURCE, overrides: prices.file },
  };
}

function noTokens(): Tokens {
  return { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
}

function add(amount: Amount, used: Tokens, rates: Rates | undefined): void {
  const { input, output, cacheRead: read, cacheWrite: written } = used;
  amount.tokens.input += input;
  amount.tokens.output += output;
  amount.tokens.cacheRead += read;
  amount.tokens.cacheWrite += written;
  if (rates) {
    const cached = read * (rates[2] ?? rates[0]) + written * (rates[3] ?? rates[0]);
    amount.cost = (amount.cost ?? 0) + (input * rates[0] + output * rates[1] + cached) / 1e6;
  } else amount.unpricedTokens += input + output + read + written;
}

/** Skips from one day that has any usage to the next. */
function* usageByDay(ledger: Ledger, query: CostQuery): Generator<[day: string, usages: Usage[]]> {
  const next = ledger.sql<{ quarter: number | null }>(
    'SELECT min(quarter) AS quarter FROM token_usage WHERE quarter >= ?',
  );
  const asked = (dimension: Dimension, column: string): string =>
    query.by.includes(dimension) ? column : 'NULL';
  const sums = ledger.sql<{ list: string }>(`
    SELECT concat('[', group_concat(format(
      '{"id":%s,"host":%s,"model":%s,"over":%d,"input":%d,"output":%d,"cacheRead":%d,"cacheWrite":%d}',
      json_quote(id), json_quote(host), json_quote(model), over, input, output, read, written)), ']') AS list
    FROM (
      SELECT ${asked('project', 'project_id')} AS id, ${asked('host', 'host')} AS host, model, over,
        total(used.input) AS input, total(used.output) AS output,
        total(used.cache_read) AS read, total(used.cache_write) AS written
      FROM token_usage AS used CROSS JOIN session_streams USING (stream)
      WHERE quarter >= ?1 AND quarter < ?2 AND (?4 IS NULL OR host = ?4)
        AND (?3 IS NULL OR project_id IN (SELECT value FROM json_each(?3)))
      GROUP BY 1, 2, 3, 4)`);

  const projects = query.projects ? JSON.stringify(query.projects) : null;
  let from = query.since ? new Date(`${query.since}T00:00`).getTime() / QUARTER_MS : Number.MIN_SAFE_INTEGER;
  for (;;) {
    const quarter = next.get(from)?.quarter ?? null;
    if (quarter === null) return;
    const time = new Date(quarter * QUARTER_MS);
    const day = localDay(time);
    if (query.until && day > query.until) return;
    from = Math.max(quarter + 1, time.setHours(24, 0, 0, 0) / QUARTER_MS);
    yield [day, JSON.parse(sums.get(quarter, from, projects, query.host ?? null)?.list ?? '[]')];
  }
}

export function localDay(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
