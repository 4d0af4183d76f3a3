// Removes payloads for good: as a machine's log says, as an administrator asks, or when they are old.
import type { Ranges } from '../../evidence/ranges.ts';
import { ERASURES } from '../erasure/erasures.ts';
import { OWN_PREFIX } from '../streams.ts';
import type { Transaction } from './database.ts';
import type { ParsedEvent } from './indexes.ts';
import { authorityOf } from './log-keys.ts';
import { type Log, lockRelatives } from './logs.ts';
import { reviseStreams } from './payloads.ts';
import { streamsNamed } from './read.ts';

/**
 * Also erases the same events in each related log that `reaches`. An event whose payload has not come is marked
 * too, so that it never does. The log is locked. Returns how many of its own payloads there were.
 */
export async function eraseLeaves(
  transaction: Transaction,
  log: Log,
  leaves: Ranges,
  reaches: (relative: Log) => boolean = () => true,
): Promise<number> {
  const logs = [log, ...(await lockRelatives(transaction, log)).filter(reaches)];
  const changed = await transaction.query<{ log: number; stream: number; seqs: number[] }>(
    `WITH chosen AS (
       SELECT twin.* FROM unnest($3::bigint[], $4::bigint[]) AS range (low, high),
         LATERAL (SELECT leaf, hash FROM events WHERE log = $1 AND leaf BETWEEN low AND high OFFSET 0) AS own,
         LATERAL (SELECT log, leaf, payload IS NOT NULL AS held FROM events
           WHERE log = ANY($2) AND leaf = own.leaf AND hash = own.hash AND NOT erased OFFSET 0) AS twin),
     gone AS (
       UPDATE events SET payload = NULL, erased = true FROM chosen
       WHERE (events.log, events.leaf) = (chosen.log, chosen.leaf) RETURNING events.log, stream, seq, held)
     SELECT log, stream, array_agg(seq) AS seqs FROM gone WHERE held GROUP BY 1, 2`,
    ...[log.id, logs.map(({ id }) => id), leaves.map(([low]) => low), leaves.map(([, high]) => high)],
  );
  await transaction.query(
    `UPDATE streams SET oldest = (SELECT min(at) FROM events WHERE stream = id AND payload IS NOT NULL)
     WHERE id = ANY($1)`,
    changed.map(({ stream }) => stream),
  );
  await reviseStreams(transaction, changed);
  return changed.reduce((count, part) => count + (part.log === log.id ? part.seqs.length : 0), 0);
}

/** Carries out the erasures among events that were just stored. They reach no log but those of the same owner or key. */
export async function applyErasures(
  transaction: Transaction,
  log: Log,
  events: readonly ParsedEvent[],
): Promise<void> {
  const erasures = events.filter(({ type }) => type === 'ledger.erase');
  if (erasures.length === 0) return;
  const [stream] = await streamsNamed(transaction, log.id, [OWN_PREFIX + ERASURES]);
  const leaves = erasures.filter((event) => event.stream === stream?.id).flatMap(erasedBy);
  const isOwn = ({ owner, key }: Log): boolean => owner === log.owner || authorityOf(log).includes(key);
  await eraseLeaves(transaction, log, merged(leaves), isOwn);
}

/** An erasure concerns only what came before it. */
export function erasedBy({ leaf, facts: { leaves } }: Pick<ParsedEvent, 'leaf' | 'facts'>): Ranges {
  const isRange = (range: unknown): range is [number, number] =>
    Array.isArray(range) && range.length === 2 && range.every(Number.isSafeInteger);
  return (Array.isArray(leaves) ? leaves : [])
    .filter(isRange)
    .map(([low, high]) => [low, Math.min(high, leaf - 1)]);
}

/** So that the work is never more than the log's size, however the ranges overlap. */
function merged(ranges: Ranges): Ranges {
  const result: Ranges = [];
  for (const [low, high] of ranges.sort(([one], [other]) => one - other)) {
    const last = result.at(-1);
    if (last && low <= last[1] + 1) last[1] = Math.max(last[1], high);
    else result.push([low, high]);
  }
  return result;
}
