// A log is one machine's whole ledger, or the server's own.
import { ShadowError } from '../../error.ts';
import { checkKeyChain, type KeyLink } from '../../evidence/key-chain.ts';
import { isPublicKey, type PublicKey } from '../../evidence/public-key.ts';
import { Tampering } from '../tampering.ts';
import type { Sql, Transaction } from './database.ts';
import { labelOf } from './values.ts';

export interface Log {
  id: number;
  origin: string;
  /** Who may append, such as a token's id. */
  owner: string;
  /** What people call the machine. */
  name: string;
  key: PublicKey;
  /** The rotations and the delegation that lead to `key`. */
  chain: KeyLink[];
  size: number;
  edge: string[];
  /** The signed note for `size`. Null while the log is empty. */
  checkpoint: string | null;
  /** Signature lines for that very note. */
  cosignature: string | null;
  /** The server's keyed hash of `key` and `checkpoint`, if the log is a machine's. */
  mac: string | null;
  /** Of its first event. Logs that share it were restored from one ledger. */
  firstHash: string | null;
}

/** The owner of the server's own logs. */
export const SERVER = 'server';

export const LOG_COLUMNS =
  'id, origin, owner, name, key, chain, size, edge, checkpoint, cosignature, mac, first_hash AS "firstHash"';

export type Enrolment = Pick<Log, 'origin' | 'owner' | 'name' | 'key'> & { chain?: readonly KeyLink[] };

/** Returns the log of that origin as it is if there is one, so compare its owner. */
export async function enrolLog(sql: Sql, { origin, owner, name, key, chain }: Enrolment): Promise<Log> {
  if (!isOrigin(origin) || !isPublicKey(key)) {
    throw new ShadowError(
      'INPUT_INVALID',
      "the log's origin or key is malformed",
      'enrol with `shadow sync`',
    );
  }
  await sql.query(
    'INSERT INTO logs (origin, owner, name, key, chain) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING',
    ...[origin, owner, labelOf(name), key, JSON.stringify(chainTo(key, chain))],
  );
  return (await findLog(sql, origin)) as Log;
}

export async function findLog(sql: Sql, origin: string): Promise<Log | undefined> {
  if (!isOrigin(origin)) return undefined;
  return (await sql.query<Log>(`SELECT ${LOG_COLUMNS} FROM logs WHERE origin = $1`, origin))[0];
}

export async function logById(sql: Sql, id: number): Promise<Log> {
  const [log] = await sql.query<Log>(`SELECT ${LOG_COLUMNS} FROM logs WHERE id = $1`, id);
  if (log) return log;
  throw new Tampering('checkpoint_invalid', `the log numbered ${id} was removed`);
}

export function listLogs(sql: Sql): Promise<Log[]> {
  return sql.query(`SELECT ${LOG_COLUMNS} FROM logs ORDER BY id`);
}

/** Whatever changes a log's events holds this until it commits. */
export async function lockLog(transaction: Transaction, origin: string): Promise<Log> {
  const query = `SELECT ${LOG_COLUMNS} FROM logs WHERE origin = $1 FOR UPDATE`;
  const [log] = isOrigin(origin) ? await transaction.query<Log>(query, origin) : [];
  if (log) return log;
  throw new ShadowError('NOT_FOUND', 'the server has no log of that origin', 'enrol the machine first');
}

/** The other logs that were restored from the same ledger. They all share this second lock, taken after the first. */
export async function lockRelatives(transaction: Transaction, { id, firstHash }: Log): Promise<Log[]> {
  await transaction.query('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))', firstHash);
  return transaction.query(
    `SELECT ${LOG_COLUMNS} FROM logs WHERE first_hash = $1 AND id != $2`,
    firstHash,
    id,
  );
}

/** Named values that go with a log, and are not evidence. */
export async function writeCursors(sql: Sql, { id }: Log, cursors: Map<string, string>): Promise<void> {
  if (cursors.size === 0) return;
  await sql.query(
    `INSERT INTO cursors SELECT $1, unnest($2::text[]), unnest($3::text[])
     ON CONFLICT (log, name) DO UPDATE SET value = excluded.value`,
    ...[id, [...cursors.keys()], [...cursors.values()]],
  );
}

export function chainTo(key: PublicKey, chain: unknown): KeyLink[] {
  try {
    return checkKeyChain(chain, key);
  } catch (cause) {
    const hint = 'use the whole key file, as `shadow keys` wrote it';
    throw new ShadowError('REFUSED', "the chain that leads to the log's key is forged", hint, { cause });
  }
}

function isOrigin(origin: unknown): boolean {
  return typeof origin === 'string' && /^[!-*,-~]{1,200}$/.test(origin);
}
