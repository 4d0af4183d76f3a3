// Adds up tokens and their price. Call `refresh` with the sessions and usage indexes first.
import type { Ledger } from '../../ledger/ledger.ts';
import { compareText } from '../../order.ts';
import type { Tokens } from '../drafts.ts';
import { PRICE_SOURCE, type Rates } from './price-list.ts';
import type { Prices } from './prices.ts';
import { QUARTER_MS, type RequestKind } from './usage-index.ts';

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

/** What one kind of request used in a day. */
export interface Usage extends RequestKind, Tokens {
  day: string;
}

export function reportCost(ledger: Ledger, prices: Prices, query: CostQuery): CostReport {
  const folders = ledger
    .sql<{ id: string; folder: string }>('SELECT project_id AS id, folder FROM project_folders')
    .all();
  return addUp(usageByDay(ledger, query), folders, prices, query.by);
}

export function addUp(
  days: Iterable<Usage[]>,
  folders: { id: string | null; folder: string | null }[],
  prices: Prices,
  by: readonly Dimension[],
): CostReport {
  const rows: CostRow[] = [];
  const total: Amount = { tokens: noTokens(), cost: null, unpricedTokens: 0 };
  const unknown = new Set<string | null>();
  const [byDay, byProject, byHost, byModel] = DIMENSIONS.map((dimension) => by.includes(dimension));
  const names = new Map(folders.map(({ id, folder }) => [id, folder]));
  // Two repositories may have been in one folder.
  const byFolder = (one: string | null, other: string | null): number =>
    compareText(names.get(one) ?? '\uffff', names.get(other) ?? '\uffff') ||
    compareText(one ?? '', other ?? '');
  const compare = (one: Usage, other: Usage): number =>
    (byProject && one.id !== other.id && byFolder(one.id, other.id)) ||
    (byHost && compareText(one.host ?? '', other.host ?? '')) ||
    (byModel ? compareText(one.model, other.model) : 0);
  for (const usages of byDay ? days : [[...days].flat()]) {
    let last: Usage | undefined;
    for (const usage of usages.sort(compare)) {
      const { day, id, host, model, over } = usage;
      if (!last || compare(last, usage) !== 0) {
        rows.push({
          day: byDay ? day : undefined,
          project: byProject ? (names.get(id) ?? id) : undefined,
          host: byHost ? host : undefined,
          model: byModel ? model || null : undefined,
          tokens: noTokens(),
          cost: null,
          unpricedTokens: 0,
        });
      }
      last = usage;
      const rates = prices.ratesOf(model, day, over);
      if (!rates) unknown.add(model || null);
      add(rows.at(-1) as CostRow, usage, rates);
      add(total, usage, rates);
    }
  }
  if (rows.length === 0) total.cost = 0;
  // Sums of binary fractions leave noise in the last digits.
  for (const amount of [total, ...rows]) amount.cost &&= Math.round(amount.cost * 1e9) / 1e9;
  return {
    rows,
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
function* usageByDay(ledger: Ledger, query: CostQuery): Generator<Usage[]> {
  const kinds = new Map<number, RequestKind>();
  for (const [no, text] of ledger.rows<[number, string]>('SELECT no, kind FROM request_kinds')) {
    const kind = JSON.parse(text);
    if ((query.host ?? kind.host) === kind.host && (query.projects?.includes(kind.id) ?? true))
      kinds.set(no, kind);
  }
  const sums = ledger.sql<{ list: string; next: number | null }>(`
    SELECT concat('[', group_concat(sums), ']') AS list, (SELECT min(quarter) FROM token_usage WHERE quarter >= ?2) AS next
    FROM (
      SELECT format('[%d,%d,%d,%d,%d]', kind, total(input), total(output), total(cache_read), total(cache_write)) AS sums
      FROM token_usage WHERE quarter >= ?1 AND quarter < ?2 GROUP BY kind)`);

  const from = query.since
    ? new Date(`${query.since}T00:00`).getTime() / QUARTER_MS
    : Number.MIN_SAFE_INTEGER;
  for (let quarter = sums.get(from, from)?.next; typeof quarter === 'number'; ) {
    const time = new Date(quarter * QUARTER_MS);
    const day = localDay(time);
    if (query.until && day > query.until) return;
    const found = sums.get(quarter, Math.max(quarter + 1, time.setHours(24, 0, 0, 0) / QUARTER_MS));
    const usages: Usage[] = [];
    for (const { 0: no, 1: input, 2: output, 3: cacheRead, 4: cacheWrite } of JSON.parse(
      found?.list ?? '[]',
    )) {
      const kind = kinds.get(no);
      if (!kind) continue;
      const { id, host, model, over } = kind;
      usages.push({ day, id, host, model, over, input, output, cacheRead, cacheWrite });
    }
    yield usages;
    quarter = found?.next;
  }
}

export function localDay(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
