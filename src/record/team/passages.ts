// The team's search index. A push only cuts its events into passages; their words are indexed in the background.
// A passage's terms are one tsvector whose positions are its events, so a word costs one index entry a passage.
import type { StoredEvent } from '../../ledger/events.ts';
import type { Database, Sql } from '../../ledger/postgres/database.ts';
import type { TeamIndex } from '../../ledger/postgres/indexes.ts';
import type { TeamStream } from '../../ledger/postgres/read.ts';
import { hostOf, sessionRuns } from './sessions-index.ts';
import { vectorOf, type Worded } from './terms.ts';

export interface Passage {
  id: number;
  stream: number;
  first_seq: number;
  last_seq: number;
  /** Its latest event's time, in milliseconds. */
  last_at: number;
  /** Where the index has narrowed a search, the only events that are worth reading. */
  seqs?: number[] | null;
}

/** A tsvector keeps 256 positions for a term. */
const MOST_EVENTS = 250;
const MOST_TEXT = 256 * 1024;
/** The events of a passage that can be searched, given its stream, `first_seq` and `last_seq`. */
export const IN_PASSAGE =
  "stream = $1 AND seq BETWEEN $2 AND $3 AND payload IS NOT NULL AND type NOT LIKE '%.%'";
/** Passages to a transaction. */
const STEP = 8;

type Sized = { seq: number; at: string; size: number };

export const passagesIndex: TeamIndex = {
  add(transaction, runs) {
    const sized = ({ seq, at, payload }: StoredEvent): Sized => ({ seq, at, size: payload?.length ?? 0 });
    return insert(
      transaction,
      sessionRuns(runs).flatMap(({ stream, events }) => cut(stream, events.map(sized))),
    );
  },

  // They are cut again, since a passage of hashes may hold any amount of text once its payloads come.
  // This waits for a replica that is indexing the passage, so what that one read before never stays.
  async revise(transaction, stream, seqs) {
    const spans = await transaction.query<{ events: Sized[] | null }>(
      `DELETE FROM passages
       WHERE stream = $1 AND width_bucket(last_seq, $2::int[]) > width_bucket(first_seq - 1, $2::int[])
       RETURNING (
         SELECT json_agg(json_build_object('seq', seq, 'at', at, 'size', coalesce(octet_length(payload), 0)) ORDER BY seq)
         FROM events WHERE stream = $1 AND seq BETWEEN first_seq AND last_seq) AS events`,
      ...[stream.id, seqs.toSorted((one, other) => one - other)],
    );
    await insert(
      transaction,
      spans.flatMap(({ events }) => cut(stream, events ?? [])),
    );
  },
};

async function insert(sql: Sql, passages: Omit<Passage, 'id'>[]): Promise<void> {
  if (passages.length === 0) return;
  await sql.query(
    `INSERT INTO passages (stream, first_seq, last_seq, project, host, last_at)
     SELECT stream, first_seq, last_seq, project, host, last_at FROM json_populate_recordset(NULL::passages, $1)`,
    JSON.stringify(passages),
  );
}

function cut(stream: TeamStream, events: Sized[]): Omit<Passage, 'id'>[] {
  const origin = { stream: stream.id, project: stream.project, host: hostOf(stream) };
  const passages: Omit<Passage, 'id'>[] = [];
  let text = 0;
  for (const { seq, at, size } of events) {
    const last = passages.at(-1);
    text += size;
    if (last && text <= MOST_TEXT && seq - last.first_seq < MOST_EVENTS) {
      [last.last_seq, last.last_at] = [seq, Math.max(last.last_at, timeOf(at))];
    } else {
      passages.push({ ...origin, first_seq: seq, last_seq: seq, last_at: timeOf(at) });
      text = size;
    }
  }
  return passages;
}

/** Indexes a few waiting passages, which no other replica is at. Returns how many. */
export function indexPassages(database: Database): Promise<number> {
  return database.transaction(async (transaction) => {
    const passages = await transaction.query<Passage>(
      `SELECT stream, first_seq, last_seq FROM passages WHERE terms IS NULL ORDER BY id LIMIT ${STEP} FOR UPDATE SKIP LOCKED`,
    );
    for (const { stream, first_seq, last_seq } of passages) {
      const events = await transaction.query<Worded & { place: number }>(
        `SELECT seq - $2 + 1 AS place, type, extensions, payload FROM events WHERE ${IN_PASSAGE} ORDER BY seq`,
        ...[stream, first_seq, last_seq],
      );
      await transaction.query(
        'UPDATE passages SET terms = $3::tsvector WHERE stream = $1 AND first_seq = $2',
        ...[stream, first_seq, vectorOf(events)],
      );
    }
    return passages.length;
  });
}

export function timeOf(at: string): number {
  return Date.parse(at) || 0;
}
