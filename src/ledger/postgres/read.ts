// Reads stored streams and events. Give these a `Scope` to read as a caller, or the database to read everything.
import type { StoredEvent } from '../events.ts';
import type { Stream } from '../streams.ts';
import type { Sql } from './database.ts';

export interface TeamStream extends Stream {
  readonly log: number;
  readonly project: string | null;
  /** How many of its first events had come in another log, from which this one was restored. */
  repeated: number;
  /** An earlier log of its machine holds another version of this session. */
  conflicts: boolean;
}

export const STREAM_COLUMNS = 'id, log, name, header, project, length, head, repeated, conflicts';
export const EVENT_COLUMNS = `leaf, stream, seq, type, at, actor, extensions, payload_hash AS "payloadHash", hash, payload,
  erased OR unsent AS "mayLackPayload"`;

/** Events in memory at once, and the bytes of payloads after which a page ends sooner. */
const PAGE = 500;
const PAGE_BYTES = 2 * 1024 * 1024;

/** `clauses` follow FROM. */
export function selectStreams(sql: Sql, clauses: string, ...values: unknown[]): Promise<TeamStream[]> {
  return sql.query(`SELECT ${STREAM_COLUMNS} FROM streams ${clauses}`, ...values);
}

export function streamsNamed(sql: Sql, log: number, names: readonly string[]): Promise<TeamStream[]> {
  return selectStreams(sql, 'WHERE log = $1 AND name = ANY($2)', log, names);
}

/** `clauses` follow FROM. Only `(log, leaf)` and `(stream, seq)` are indexed. */
export function selectEvents(sql: Sql, clauses: string, ...values: unknown[]): Promise<StoredEvent[]> {
  return sql.query(`SELECT ${EVENT_COLUMNS} FROM events ${clauses}`, ...values);
}

/** From `from` up to the length that `stream` had when it was read, a page at a time. */
export function eventsOf(
  sql: Sql,
  { id, length }: Pick<Stream, 'id' | 'length'>,
  from = 0,
): AsyncGenerator<StoredEvent> {
  return paged(sql, ['stream', id], 'seq', from, length);
}

/** The same for a whole log, in the order of its tree. */
export function leavesOf(
  sql: Sql,
  { id, size }: { id: number; size: number },
  from = 0,
): AsyncGenerator<StoredEvent> {
  return paged(sql, ['log', id], 'leaf', from, size);
}

/** `octet_length` does not fetch a large payload, so those past the page's bytes cost next to nothing. */
async function* paged(
  sql: Sql,
  [owner, id]: ['stream' | 'log', number],
  place: 'seq' | 'leaf',
  from: number,
  end: number,
): AsyncGenerator<StoredEvent> {
  const query = `
    SELECT ${EVENT_COLUMNS} FROM (
      SELECT *, sum(octet_length(payload)) OVER (ORDER BY ${place} ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS before
      FROM events WHERE ${owner} = $1 AND ${place} >= $2 AND ${place} < $3) AS page
    WHERE coalesce(before, 0) < ${PAGE_BYTES} ORDER BY ${place}`;
  for (let next = from; next < end; ) {
    const to = Math.min(end, next + PAGE);
    const events = await sql.query<StoredEvent>(query, id, next, to);
    yield* events;
    next = (events.at(-1)?.[place] ?? to - 1) + 1;
  }
}
