// Which key may sign a log: its enrolled key and those that it was rotated to, until one expires or is revoked.
import { ShadowError } from '../../error.ts';
import { type Revocation, taints } from '../../evidence/authority.ts';
import { type Checkpoint, openCheckpoint } from '../../evidence/checkpoint.ts';
import { isStatement, type KeyLink, keysOf } from '../../evidence/key-chain.ts';
import { fingerprint, isPublicKey, type PublicKey } from '../../evidence/public-key.ts';
import type { Sql } from './database.ts';
import type { ParsedEvent } from './indexes.ts';
import { chainTo, type Log } from './logs.ts';

/** The log with the key that `given` leads to. A key that was rotated out never signs again. */
export function followRotations(log: Log, given: readonly KeyLink[] = []): Log {
  const start = given.findLastIndex((link) => link?.by === log.key);
  if (start < 0) return log;
  const key = given.at(-1)?.key as PublicKey;
  const links = chainTo(key, given.slice(start));
  if (links.every((link) => link.type === 'rotate' && link.origin === log.origin && link.size >= log.size)) {
    return { ...log, key, chain: chainTo(key, [...log.chain, ...links]) };
  }
  throw refused("the log's key was not rotated in this log, after what the server holds");
}

/** Throws unless the log's key signed the note, and is in good standing. */
export async function openCheckpointFor(sql: Sql, log: Log, note: string): Promise<Checkpoint> {
  const checkpoint = signedBy(log, note);
  const last = log.chain.at(-1);
  if (last?.type === 'delegate' && Date.parse(last.expires_at) <= Date.now()) {
    throw refused(`the log's delegated key expired at ${last.expires_at}`);
  }
  const revocations = await sql.query<{ statement: Revocation }>(
    'SELECT statement FROM revocations WHERE key = ANY($1) AND authority && $1 AND log != $2',
    ...[keysOfLog(log), log.id],
  );
  const revoked = revocations.find(({ statement }) => taints(statement, log.key, log.chain));
  if (revoked) throw refused(`the key ${fingerprint(revoked.statement.key)} was revoked`);
  return checkpoint;
}

export function signedBy({ key, origin }: Log, note: string): Checkpoint {
  let checkpoint: Checkpoint;
  try {
    checkpoint = openCheckpoint(note, key);
  } catch (cause) {
    throw refused(`the checkpoint is not signed by the log's key, ${fingerprint(key)}`, { cause });
  }
  if (checkpoint.origin !== origin) throw refused('the checkpoint is of another log');
  return checkpoint;
}

/** A revocation binds only logs whose keys descend from the same key as the one that records it. */
export async function keepRevocations(sql: Sql, log: Log, events: readonly ParsedEvent[]): Promise<void> {
  const authority = authorityOf(log);
  for (const { type, facts } of events) {
    const { statement } = facts;
    if (type !== 'key.revoke' || !isStatement(statement) || !authority.includes(statement.by)) continue;
    if (statement.type !== 'revoke' || !isPublicKey(statement.key) || !Array.isArray(statement.spares))
      continue;
    await sql.query(
      'INSERT INTO revocations VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING',
      ...[statement.key, log.id, statement.signature, authority, JSON.stringify(statement)],
    );
  }
}

/** The keys for which a log speaks. A delegated key does not speak for the one that made it. */
export function authorityOf(log: Log): PublicKey[] {
  return log.chain.at(-1)?.type === 'delegate' ? [] : keysOfLog(log);
}

export function keysOfLog({ key, chain }: Log): PublicKey[] {
  return keysOf({ publicKey: key, chain });
}

function refused(cause: string, options?: ErrorOptions): ShadowError {
  return new ShadowError(
    'REFUSED',
    cause,
    "sign with the machine's current key, or enrol a new ledger",
    options,
  );
}
