// Reads stored streams and events. Give these a `Scope` to read as a caller, or the database to read everything.
import type { StoredEvent } from '../events.ts';
import type { Stream } from '../streams.ts';
import type { Sql } from './database.ts';

export interface TeamStream extends Stream {
  readonly log: number;
  readonly project: string | null;
  /** How many of its first events had come in another log, from which this one was restored. */
  repeated: number;
}

export const STREAM_COLUMNS = 'id, log, name, header, project, length, head, repeated';
export const EVENT_COLUMNS =
  'leaf, stream, seq, type, at, actor, extensions, payload_hash AS "payloadHash", hash, payload';

/** Events in memory at once. */
const PAGE = 500;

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
export async function* eventsOf(
  sql: Sql,
  { id, length }: Pick<Stream, 'id' | 'length'>,
  from = 0,
): AsyncGenerator<StoredEvent> {
  for (let seq = from; seq < length; seq += PAGE) {
    const to = Math.min(length, seq + PAGE);
    yield* await selectEvents(sql, 'WHERE stream = $1 AND seq >= $2 AND seq < $3 ORDER BY seq', id, seq, to);
  }
}

/** The same for a whole log, in the order of its tree. */
export async function* leavesOf(
  sql: Sql,
  { id, size }: { id: number; size: number },
  from = 0,
): AsyncGenerator<StoredEvent> {
  for (let leaf = from; leaf < size; leaf += PAGE) {
    const to = Math.min(size, leaf + PAGE);
    yield* await selectEvents(sql, 'WHERE log = $1 AND leaf >= $2 AND leaf < $3 ORDER BY leaf', id, leaf, to);
  }
}
