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

/** Leaves to a statement, so that none runs out of time. */
const STEP = 10_000;

const ERASE = `
  WITH chosen AS (
    SELECT ctid AS place, log, stream, seq, payload IS NOT NULL AS held FROM events
    WHERE log = ANY($2) AND leaf = ANY($3) AND NOT erased
      AND hash = (SELECT hash FROM events AS own WHERE own.log = $1 AND own.leaf = events.leaf)),
  gone AS (UPDATE events SET payload = NULL, erased = true WHERE ctid = ANY(ARRAY(SELECT place FROM chosen)))
  SELECT log, stream, array_agg(seq) AS seqs FROM chosen WHERE held GROUP BY 1, 2`;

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
  let count = 0;
  for (const step of stepsOf(leaves)) {
    const changed = await transaction.query<{ log: number; stream: number; seqs: number[] }>(
      ERASE,
      log.id,
      logs.map(({ id }) => id),
      step,
    );
    await transaction.query(
      `UPDATE streams SET oldest = (SELECT min(at) FROM events WHERE stream = id AND payload IS NOT NULL)
       WHERE id = ANY($1)`,
      changed.map(({ stream }) => stream),
    );
    await reviseStreams(transaction, changed);
    for (const part of changed) if (part.log === log.id) count += part.seqs.length;
  }
  return count;
}

function* stepsOf(ranges: Ranges): Generator<number[]> {
  const step: number[] = [];
  for (const [low, high] of ranges) {
    for (let leaf = low; leaf <= high; leaf++) if (step.push(leaf) === STEP) yield step.splice(0);
  }
  if (step.length > 0) yield step;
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
function erasedBy({ leaf, facts: { leaves } }: Pick<ParsedEvent, 'leaf' | 'facts'>): Ranges {
  const isRange = (range: unknown): range is [number, number] =>
    Array.isArray(range) && range.length === 2 && range.every(Number.isSafeInteger);
  return (Array.isArray(leaves) ? leaves : [])
    .filter(isRange)
    .map(([low, high]) => [Math.max(low, 0), Math.min(high, leaf - 1)]);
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
