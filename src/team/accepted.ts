// How the server knows that a stored checkpoint, the key beside it and the end of a stream are ones that it verified.
import type { Checkpoint } from '../evidence/checkpoint.ts';
import type { Sql } from '../ledger/postgres/database.ts';
import { signedBy } from '../ledger/postgres/log-keys.ts';
import { type Log, writeCursors } from '../ledger/postgres/logs.ts';
import type { TeamStream } from '../ledger/postgres/read.ts';
import { macOf, type Stream } from '../ledger/streams.ts';
import { Tampering } from '../ledger/tampering.ts';
import type { TeamKey } from './key.ts';

function macOfLog({ digest }: TeamKey, { key, checkpoint }: Log): string {
  return digest(`log\n${key}\n${checkpoint}`);
}

export function acceptedCheckpoint(server: TeamKey, log: Log): Checkpoint {
  const wasAccepted = log.key === server.signer.publicKey || log.mac === macOfLog(server, log);
  let cause: unknown;
  try {
    if (wasAccepted) return signedBy(log, log.checkpoint ?? '');
  } catch (error) {
    cause = error;
  }
  throw new Tampering(
    'checkpoint_invalid',
    `the key or the checkpoint of ${log.origin} is not what the server accepted`,
    { cause },
  );
}

/** The cursor that stands in for what SQLite keeps in a column. */
export const macName = (stream: string): string => `mac/${stream}`;

/** Call it in the transaction that stored them. */
export async function keepAccepted(sql: Sql, server: TeamKey, log: Log, streams: Stream[]): Promise<void> {
  await sql.query('UPDATE logs SET mac = $2 WHERE id = $1', log.id, macOfLog(server, log));
  await writeCursors(
    sql,
    log,
    new Map(streams.map((stream) => [macName(stream.name), macOf(server, stream)])),
  );
}

/** False too if it last grew under format 1, which kept no such hash of a machine's streams. */
export async function endsAsAccepted(sql: Sql, server: TeamKey, stream: TeamStream): Promise<boolean> {
  const [mac] = await sql.query<{ value: string }>(
    'SELECT value FROM cursors WHERE log = $1 AND name = $2',
    ...[stream.log, macName(stream.name)],
  );
  return mac?.value === macOf(server, stream);
}
