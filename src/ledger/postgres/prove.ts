import type { EventProof } from '../prove.ts';
import { checkAlone, missingEvent, StreamCheck } from '../stream-check.ts';
import type { Sql } from './database.ts';
import { refuseConflicting } from './earlier-logs.ts';
import { signedBy } from './log-keys.ts';
import { logById } from './logs.ts';
import { selectEvents, type TeamStream } from './read.ts';
import { proveLeaves } from './tree.ts';

/** Throws unless this one event, with its payload, is under its log's latest checkpoint, which comes cosigned. */
export async function proveEvent(sql: Sql, stream: TeamStream, seq: number): Promise<EventProof> {
  refuseConflicting(stream);
  const clauses = 'WHERE stream = $1 AND seq IN ($2, $2 - 1) ORDER BY seq DESC';
  const [event, before] = await selectEvents(sql, clauses, stream.id, seq);
  if (event?.seq !== seq) throw missingEvent(stream.name, seq);
  const previous = checkAlone(new StreamCheck(stream), event, before);
  const log = await logById(sql, stream.log);
  const note = log.checkpoint ?? '';
  const [proof = []] = await proveLeaves(sql, log, [event], signedBy(log, note));
  const checkpoint = note + (log.cosignature ?? '');
  return { hash: event.hash, leaf_index: event.leaf, prev_hash: previous, proof, checkpoint };
}
