// How the server knows that a stored checkpoint, and the key beside it, are ones that it once verified.
import type { Checkpoint } from '../evidence/checkpoint.ts';
import { signedBy } from '../ledger/postgres/log-keys.ts';
import type { Log } from '../ledger/postgres/logs.ts';
import { Tampering } from '../ledger/tampering.ts';
import type { TeamKey } from './key.ts';

export function macOf({ digest }: TeamKey, { key, checkpoint }: Log): string {
  return digest(`log\n${key}\n${checkpoint}`);
}

export function acceptedCheckpoint(server: TeamKey, log: Log): Checkpoint {
  const wasAccepted = log.key === server.signer.publicKey || log.mac === macOf(server, log);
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
