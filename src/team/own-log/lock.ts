// Finds and locks the server's log for a project, and keeps it from ever signing two histories under one origin.
import { randomBytes } from 'node:crypto';
import { sha256 } from '#crypto';
import type { Checkpoint } from '../../evidence/checkpoint.ts';
import type { Signer } from '../../evidence/public-key.ts';
import type { Sql, Transaction } from '../../ledger/postgres/database.ts';
import { enrolLog, LOG_COLUMNS, type Log, SERVER } from '../../ledger/postgres/logs.ts';
import { INCARNATION } from '../../ledger/postgres/schema.ts';
import { checkedTip } from '../../ledger/postgres/tree.ts';
import { outdatedKey } from '../key.ts';

const OWN = `FROM logs WHERE owner = '${SERVER}' AND name = $1`;

export interface Locked {
  log: Log;
  /** If the log has just been given a new origin, the last checkpoint under its old one. */
  restored?: Checkpoint;
}

const nameOf = (project: string | null): string => (project === null ? SERVER : `${SERVER}/${project}`);
const prefixOf = (incarnation: string): string => `shadow/${sha256(incarnation).slice(0, 12)}`;
const newOrigin = (incarnation: string): string => prefixOf(incarnation) + randomBytes(10).toString('hex');

export async function findOwnLog(sql: Sql, project: string | null): Promise<Log | undefined> {
  return (await sql.query<Log>(`SELECT ${LOG_COLUMNS} ${OWN}`, nameOf(project)))[0];
}

export async function lockOwnLog(
  transaction: Transaction,
  project: string | null,
  signer: Signer,
): Promise<Locked> {
  const name = nameOf(project);
  const [log] = await transaction.query<Log & { incarnation: string }>(
    `SELECT ${LOG_COLUMNS}, ${INCARNATION} AS incarnation ${OWN} FOR UPDATE`,
    name,
  );
  if (log?.key !== signer.publicKey) {
    // A new log holds off a rotation, which would otherwise miss it.
    const query = `SELECT FROM team WHERE key = $1 ${log ? '' : 'FOR SHARE'}`;
    if ((await transaction.query(query, signer.publicKey)).length === 0) throw outdatedKey();
  }
  if (!log) {
    await enrolLog(transaction, {
      origin: newOrigin(''),
      owner: SERVER,
      name,
      key: signer.publicKey,
      chain: signer.chain,
    });
    return lockOwnLog(transaction, project, signer);
  }
  const tip = checkedTip(log, signer.publicKey);
  if (log.origin.startsWith(prefixOf(log.incarnation))) return { log };
  const origin = newOrigin(log.incarnation);
  await transaction.query('UPDATE logs SET origin = $2 WHERE id = $1', log.id, origin);
  return { log: { ...log, origin }, restored: tip };
}
