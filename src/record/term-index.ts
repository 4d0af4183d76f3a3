// An index from terms to the events of agent sessions, in an FTS5 table that keeps neither text nor positions.
import { fnv } from '../fnv.ts';
import type { Json } from '../json.ts';
import { scrubSeparators } from '../ledger/erasure/term-separators.ts';
import { dataOf } from '../ledger/events.ts';
import type { Index } from '../ledger/indexes.ts';
import type { Ledger } from '../ledger/ledger.ts';

export interface Origin {
  stream: number;
  host: string;
  projectId: string;
}

interface Definition {
  /** Also its table's. */
  name: string;
  version: number;
  /** Which events it takes, as a condition on `events` and `payloads`. */
  where: string;
  /** The terms that all events of a stream share. */
  tagsOf(origin: Origin): string[];
  /** Empty leaves the event out. */
  termsOf(data: Json, tool: string | null): string;
}

export interface TermIndex extends Index {
  /** The leaves of the newest events that match an FTS5 expression, optionally up to the time `until`. */
  find(ledger: Ledger, expression: string, limit: number, until?: string): number[];
}

type Row = [leaf: number, stream: number, at: string, tool: string | null, erased?: string];

const TOOL = "iif(type = 'tool_call', extensions ->> 'tool', NULL)";

/**
 * Past this many events, rewriting the table beats taking out each in place. Rewriting takes a second for 750,000 events.
 * In place an event takes 0.65 to 3 ms at a million, but up to 13 ms at 100,000.
 */
const mostInPlace = (size: number): number => (size < 750_000 ? 60 : size / 800);

const LEAVES = 2 ** 32;
const LAST_HOUR = Number.MAX_SAFE_INTEGER / LEAVES - 1;

/** FTS5 reads quickly only in the order of its rows, and past sessions are imported in any order. */
function rowOf(at: string, leaf: number): number {
  return Math.floor(Math.min(Math.max(Date.parse(at) / 3_600_000 || 0, 0), LAST_HOUR)) * LEAVES + leaf;
}

/** A short term that stands for a text. `kind` is a letter; no word of any text begins with the sign before it. */
export function tag(kind: string, text: string | number): string {
  // FNV-1a, twice over with different primes, for 48 bits.
  const whole = String(text);
  const [low, high] = [fnv(whole), fnv(whole, 0, whole.length, 0x5bd1e995)];
  return `§${kind}${(low >>> 8).toString(36)}${(high >>> 8).toString(36)}`;
}

export const anyOf = (terms: string[]): string => `("${terms.join('" OR "')}")`;

export function termIndex({ name, version, where, tagsOf, termsOf }: Definition): TermIndex {
  const isTaken = `NOT instr(type, '.') AND (${where})`;
  const inRange = `
    SELECT leaf, stream, at, ${TOOL} FROM events NOT INDEXED JOIN payloads USING (leaf)
    WHERE leaf >= ? AND leaf < ? AND ${isTaken}`;
  const ifTaken = `SELECT ${TOOL} AS tool FROM (SELECT *, ? AS text FROM events WHERE leaf = ?) WHERE ${isTaken}`;

  function* rowsOf(ledger: Ledger, events: Iterable<Row>): Generator<[row: number, terms: string]> {
    const tags = new Map<number, string>();
    // Payloads are read one at a time, since those of one step can be larger than memory.
    const stored = ledger.sql<{ text: string }>('SELECT text FROM payloads WHERE leaf = ?');
    const placed = Array.from(events, (event) => ({ row: rowOf(event[2], event[0]), event }));
    // FTS5 starts a new segment whenever a row comes before the last.
    for (const { row, event } of placed.sort((one, other) => one.row - other.row)) {
      const [leaf, stream, , tool, payload = stored.get(leaf)?.text ?? null] = event;
      if (!tags.has(stream)) tags.set(stream, tagsOf(originOf(ledger, stream)).join(' '));
      const terms = termsOf(dataOf({ payload }), tool);
      if (terms) yield [row, `${terms} ${tags.get(stream)}`];
    }
  }

  const secureDelete = (isOn: boolean): string =>
    `INSERT INTO ${name} (${name}, rank) VALUES ('secure-delete', ${Number(isOn)})`;

  return {
    name,
    version,
    isAudited: false,
    tables: { [name]: "USING fts5(terms, content='', detail=none, columnsize=0, tokenize='ascii')" },
    lookups: secureDelete(true),
    add(ledger, from, to) {
      const insert = ledger.sql(`INSERT INTO ${name} (rowid, terms) VALUES (CAST(? AS INTEGER), ?)`);
      for (const row of rowsOf(ledger, ledger.rows<Row>(inRange, from, to))) insert.run(...row);
    },
    forget(ledger, erased, { leaves, size, isLast }) {
      const remove = ledger.sql(
        `INSERT INTO ${name} (${name}, rowid, terms) VALUES ('delete', CAST(? AS INTEGER), ?)`,
      );
      const taken = erased.flatMap(({ leaf, stream, at, payload }): Row[] => {
        const found = ledger.sql<{ tool: string | null }>(ifTaken).get(payload, leaf);
        return found ? [[leaf, stream, at, found.tool, String(payload)]] : [];
      });
      const rows = [...rowsOf(ledger, taken)];
      const isMany = leaves.length > mostInPlace(size);
      if (isMany) ledger.exec(secureDelete(false));
      for (const row of rows) remove.run(...row);
      if (!isMany)
        return scrubSeparators(
          ledger,
          name,
          rows.map(([, terms]) => terms),
        );
      ledger.exec(secureDelete(true));
      if (isLast) ledger.exec(`INSERT INTO ${name} (${name}) VALUES ('optimize')`);
    },
    find: (ledger, expression, limit, until) =>
      ledger
        .sql<{ leaf: number }>(`
          SELECT rowid % ${LEAVES} AS leaf FROM ${name}
          WHERE ${name} MATCH ?1 AND rowid <= CAST(?2 AS INTEGER)
            AND (?3 IS NULL OR (SELECT at FROM events WHERE events.leaf = ${name}.rowid % ${LEAVES}) <= ?3)
          ORDER BY rowid DESC LIMIT ?4`)
        .all(expression, until ? rowOf(until, LEAVES - 1) : Number.MAX_SAFE_INTEGER, until ?? null, limit)
        .map(({ leaf }) => leaf),
  };
}

/** These outlive erasure, so an event's terms stay the same whatever else is erased. */
function originOf(ledger: Ledger, stream: number): Origin {
  const origin = ledger
    .sql<Origin>(`
      SELECT stream, header ->> '$.agent.name' AS host, coalesce(extensions ->> 'project', '') AS projectId
      FROM streams JOIN events ON stream = id AND seq = 0 WHERE id = ?`)
    .get(stream);
  return origin ?? { stream, host: '', projectId: '' };
}
