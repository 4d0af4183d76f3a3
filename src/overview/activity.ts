// The latest events of every kind, and how fast they are coming.
import { sizeOf } from '../ledger/changes.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { OF_KIND } from '../ledger/schema.ts';
import { type Entry, entriesAt } from './entries.ts';

/** One call looks at no more events than this, so that a rare word cannot hold up the server. */
export const REACH = 20_000;
export const MINUTES = 30;

export interface ActivityFilter {
  /** Only events with a lower leaf. */
  before?: number;
  /** `session`, `trouble`, or the first part of a dotted type. */
  kind?: string;
  host?: string;
  /** Looked for as it is, in any case of A to Z. */
  text?: string;
  limit: number;
}

export interface Activity {
  size: number;
  /** The last to arrive first. */
  entries: Entry[];
  /** The `before` that goes on from here. Null at the start of the ledger. */
  older: number | null;
}

export function listActivity(ledger: Ledger, { before, kind, host, text, limit }: ActivityFilter): Activity {
  const size = sizeOf(ledger);
  const end = Math.min(before ?? size, size);
  const [source, ...bound] = sourceOf(kind);
  const within = `${source} AND leaf < ? ORDER BY leaf DESC`;
  const leaves = ledger
    .sql<{ leaf: number }>(`
      SELECT leaf FROM (SELECT leaf, stream ${within} LIMIT ${REACH}) AS near
      WHERE ${host ? 'stream IN (SELECT stream FROM session_streams WHERE host = ?)' : 'true'}
        AND ${text ? `EXISTS (${MENTION})` : 'true'} LIMIT ?`)
    .all(...bound, end, ...(host ? [host] : []), ...(text ? [asStored(text)] : []), limit + 1);
  const beyond = (): number | undefined =>
    ledger.sql<{ leaf: number }>(`SELECT leaf ${within} LIMIT 1 OFFSET ${REACH}`).get(...bound, end)?.leaf;
  const next = leaves[limit]?.leaf ?? beyond();
  return {
    size,
    entries: entriesAt(ledger, leaves.slice(0, limit)),
    older: next === undefined ? null : next + 1,
  };
}

/** A payload's last 43 characters are its salt. */
const MENTION = `
  SELECT 1 FROM events LEFT JOIN payloads USING (leaf) WHERE leaf = near.leaf AND instr(
    lower(concat_ws(' ', type, extensions ->> 'tool', extensions ->> 'row', substr(text, 9, length(text) - 51))), lower(?))`;

/** As it is spelt inside a payload's JSON. */
export function asStored(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

function sourceOf(kind: string | undefined): [clauses: string, ...values: string[]] {
  if (kind === undefined) return ['FROM events WHERE true'];
  if (kind === 'session') return ["FROM events WHERE NOT instr(type, '.')"];
  return kind === 'trouble' ? ['FROM troubles WHERE true'] : [`FROM events WHERE ${OF_KIND}`, kind];
}

export interface Pulse {
  /** Events in each of the last thirty minutes, by their own time, the oldest first. */
  perMinute: number[];
  /** Only the latest events were counted, and there may be more. */
  isPartial: boolean;
}

export function pulseOf(ledger: Ledger, now: number): Pulse {
  const from = Math.max(0, sizeOf(ledger) - REACH);
  const since = new Date(now - MINUTES * 60_000).toISOString();
  const rows = ledger
    .sql<{ ago: number; events: number; first: number }>(`
      SELECT max(0, CAST((? - unixepoch(at, 'subsec')) / 60 AS INTEGER)) AS ago, count(*) AS events, min(leaf) AS first
      FROM events WHERE leaf >= ? AND at > ? AND at < ? GROUP BY 1`)
    .all(now / 1000, from, since, new Date(now + 60_000).toISOString());
  return { perMinute: perMinute(rows), isPartial: from > 0 && rows.some(({ first }) => first === from) };
}

export function perMinute(rows: { ago: number; events: number }[]): number[] {
  const counts = new Array<number>(MINUTES).fill(0);
  for (const { ago, events } of rows) if (ago < MINUTES) counts[ago] = (counts[ago] ?? 0) + events;
  return counts.reverse();
}
