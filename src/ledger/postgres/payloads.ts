// Payloads that come after their events, when the user has chosen to share a project whose hashes were sent.
import { checkPayload, malformed } from './batch.ts';
import type { Transaction } from './database.ts';
import { type Log, lockRelatives } from './logs.ts';
import { selectStreams } from './read.ts';
import { packed } from './values.ts';

export interface LatePayload {
  leaf: number;
  payload: string;
}

/** `log` is from `lockLog`. Each must match its hash; one that is held or was erased is passed over. Returns how many were new. */
export async function addPayloads(
  transaction: Transaction,
  log: Log,
  payloads: readonly LatePayload[],
): Promise<number> {
  if (payloads.some(({ leaf }) => !(Number.isInteger(leaf) && leaf >= 0 && leaf < log.size))) {
    throw malformed('a payload is of an event that the server does not have');
  }
  await lockRelatives(transaction, log);
  const rows = await transaction.query<{ leaf: number; hash: string; isWanted: boolean }>(
    `SELECT leaf, payload_hash AS hash, payload IS NULL AND NOT erased AS "isWanted"
     FROM events WHERE log = $1 AND leaf = ANY($2)`,
    ...[log.id, payloads.map(({ leaf }) => leaf)],
  );
  const events = new Map(rows.map((row) => [row.leaf, row]));
  for (const { leaf, payload } of payloads) checkPayload(payload, events.get(leaf)?.hash ?? '', leaf);
  const wanted = payloads.filter(({ leaf }) => events.get(leaf)?.isWanted);
  const changed = await transaction.query<{ stream: number; seqs: number[] }>(
    `WITH filled AS (
       UPDATE events SET payload = given.payload, unsent = false
       FROM unnest($2::bigint[], $3::text[]) AS given (leaf, payload)
       WHERE log = $1 AND events.leaf = ANY($2) AND events.leaf = given.leaf RETURNING stream, seq, at),
     aged AS (
       UPDATE streams SET oldest = least(oldest, first) FROM (SELECT stream, min(at) AS first FROM filled GROUP BY 1) AS new
       WHERE id = stream)
     SELECT stream, array_agg(seq) AS seqs FROM filled GROUP BY 1`,
    ...[log.id, wanted.map(({ leaf }) => leaf), packed(wanted.map(({ payload }) => payload))],
  );
  await reviseStreams(transaction, changed);
  return changed.reduce((count, { seqs }) => count + seqs.length, 0);
}

/** Brings the indexes into line with the payloads that these streams now have. */
export async function reviseStreams(
  transaction: Transaction,
  changed: readonly { stream: number; seqs: number[] }[],
): Promise<void> {
  const seqsOf = new Map(changed.map(({ stream, seqs }) => [stream, seqs]));
  const ids = [...seqsOf.keys()];
  for (const stream of await selectStreams(transaction, 'WHERE id = ANY($1) ORDER BY id', ids)) {
    for (const index of transaction.indexes)
      await index.revise?.(transaction, stream, seqsOf.get(stream.id) ?? []);
  }
}
