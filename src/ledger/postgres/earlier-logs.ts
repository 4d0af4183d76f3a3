// What a machine's new log, as after a restore, has in common with its earlier ones, and where it departs from them.
import { ShadowError } from '../../error.ts';
import { OWN_PREFIX } from '../streams.ts';
import type { Transaction } from './database.ts';
import type { Run } from './indexes.ts';
import { authorityOf } from './log-keys.ts';
import { type Log, lockRelatives, SERVER } from './logs.ts';
import type { TeamStream } from './read.ts';

export interface Conflict {
  session: string;
  /** The log that told it first. */
  log: number;
}

/** A restored log repeats events of another. Returns the leaves that were erased there, and so stay erased. */
export async function markRepeats(transaction: Transaction, log: Log, runs: Run[]): Promise<Set<number>> {
  const relatives = await lockRelatives(transaction, log);
  if (relatives.length === 0) return new Set();
  const leaves = runs.flatMap(({ events }) => events.map(({ leaf }) => leaf));
  const held = await transaction.query<{ leaf: number; hash: string; erased: boolean }>(
    'SELECT leaf, hash, bool_or(erased) AS erased FROM events WHERE log = ANY($1) AND leaf = ANY($2) GROUP BY 1, 2',
    ...[relatives.map(({ id }) => id), leaves],
  );
  const twins = new Map(held.map(({ leaf, hash, erased }) => [leaf + hash, erased]));
  const erased = new Set<number>();
  for (const { stream, events } of runs) {
    for (const event of events) {
      const isErased = twins.get(event.leaf + event.hash);
      if (isErased !== undefined) stream.repeated = event.seq + 1;
      if (!isErased) continue;
      erased.add(event.leaf);
      event.payload = null;
    }
  }
  return erased;
}

/**
 * Call it after `markRepeats`. Whichever version of a session comes second is marked, whether or not its log cites a
 * restore. Logs are of one machine if they share a key, or both their token and their first event.
 */
export async function markConflicts(transaction: Transaction, log: Log, runs: Run[]): Promise<Conflict[]> {
  const news = runs.flatMap(({ stream: { name, repeated, conflicts }, events }) => {
    const seq = events.find((event) => event.seq >= repeated)?.seq;
    return seq === undefined || conflicts || name.startsWith(OWN_PREFIX) ? [] : { session: name, seq };
  });
  if (log.owner === SERVER || news.length === 0) return [];
  const found = await transaction.query<Conflict>(
    `SELECT session, log FROM json_to_recordset($1) AS new (session text, seq int)
       JOIN streams ON streams.name = session JOIN logs ON logs.id = log
     WHERE length > seq AND NOT conflicts AND log != $2 AND (key = ANY($3) OR owner = $4 AND first_hash = $5)`,
    ...[JSON.stringify(news), log.id, [log.key, ...authorityOf(log)], log.owner, log.firstHash],
  );
  const sessions = new Set(found.map(({ session }) => session));
  for (const { stream } of runs) stream.conflicts ||= sessions.has(stream.name);
  return found;
}

/** The server seals and proves only the version of a session that it saw first. */
export function refuseConflicting({ name, conflicts }: TeamStream): void {
  if (!conflicts) return;
  const cause = `this version of ${name} contradicts the one that the server witnessed first`;
  const hint = `ask for ${name}, with nothing after it, or export this version on its machine`;
  throw new ShadowError('CONFLICT', cause, hint);
}
