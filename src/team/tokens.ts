// A team's bearer tokens. The database holds only their hashes, and is asked at every request.
import { sha256 } from '#crypto';
import type { PublicKey } from '../evidence/public-key.ts';
import type { Sql } from '../ledger/postgres/database.ts';
import { INCARNATION } from '../ledger/postgres/schema.ts';
import { chooseToken, newToken } from '../ledger/tokens.ts';
import { inGroups } from './in-groups.ts';
import { outdatedKey } from './key.ts';

/** An admin may do what the other two may, in every project. */
export const ROLES = ['read', 'write', 'admin'] as const;
export type Role = (typeof ROLES)[number];

export interface Holder {
  id: string;
  name: string | null;
  roles: Role[];
  /** Null for every project, and for what belongs to none. */
  projects: string[] | null;
}

export interface TeamToken extends Holder {
  createdAt: string;
  /** The id of the admin's token. Null for someone with the database's URL. */
  createdBy: string | null;
  expiresAt: string;
  revokedAt: string | null;
  /** The database was restored, so its revocation may have been lost. It does not work until it is resumed. */
  isHeld: boolean;
}

/** Whoever has SHADOW_TOKEN, or the database's URL. */
export const MASTER: Holder = { id: 'master', name: null, roles: ['admin'], projects: null };

export function may({ roles }: Holder, role: string): boolean {
  return roles.some((held) => held === role || held === 'admin');
}

/** By the database's clock, so that all replicas agree. */
const IS_VALID = 'revoked_at IS NULL AND expires_at > now()';
const IS_HELD = `${IS_VALID} AND incarnation != (SELECT ${INCARNATION})`;
const COLUMNS = `id, name, roles, projects, created_at AS "createdAt", created_by AS "createdBy",
  expires_at AS "expiresAt", revoked_at AS "revokedAt", ${IS_HELD} AS "isHeld"`;

/** The only time that the token itself is seen. */
export async function createToken(
  sql: Sql,
  {
    name,
    roles,
    projects,
    createdBy,
    expiresAt,
  }: Omit<TeamToken, 'id' | 'createdAt' | 'revokedAt' | 'isHeld'>,
): Promise<TeamToken & { token: string }> {
  const { id, token } = newToken();
  const [made] = await sql.query<TeamToken>(
    `INSERT INTO tokens (id, hash, name, roles, projects, created_by, expires_at)
     VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING ${COLUMNS}`,
    ...[id, sha256(token), name, roles, projects, createdBy, expiresAt],
  );
  return { ...(made as TeamToken), token };
}

/** Oldest first. */
export function listTokens(sql: Sql): Promise<TeamToken[]> {
  return sql.query(`SELECT ${COLUMNS} FROM tokens ORDER BY created_at, id`);
}

/** By its id, a unique prefix of that, or the token itself. `changed` is false if it was revoked already. */
export async function revokeToken(sql: Sql, given: string): Promise<TeamToken & { changed: boolean }> {
  const found = chooseToken(
    await sql.query<TeamToken>(
      `SELECT ${COLUMNS} FROM tokens WHERE starts_with(id, $1) OR hash = $2 LIMIT 2`,
      ...[/^[0-9a-f]+$/.test(given) ? given : null, sha256(given)],
    ),
  );
  const [revoked] = await sql.query<TeamToken>(
    `UPDATE tokens SET revoked_at = now() WHERE id = $1 AND revoked_at IS NULL RETURNING ${COLUMNS}`,
    found.id,
  );
  return { ...(revoked ?? found), changed: revoked !== undefined };
}

/** Those that are held, or only those of the incarnation `from`. Returns them. */
export function resumeTokens(sql: Sql, from?: string): Promise<TeamToken[]> {
  return sql.query(
    `UPDATE tokens SET incarnation = ${INCARNATION} WHERE ${IS_HELD} AND ($1::text IS NULL OR incarnation = $1)
     RETURNING ${COLUMNS}`,
    from,
  );
}

export type Bearer = Holder & Pick<TeamToken, 'isHeld'>;

/**
 * Gives who holds the token with a hash, if it is valid now. However many ask, it takes one connection.
 * It throws once `key` is not the database's, which shuts a replica that a rotation has left behind.
 */
export function holdersIn(sql: Sql, key: PublicKey): (hash: string) => Promise<Bearer | undefined> {
  return inGroups(1000, async (hashes: string[]) => {
    const rows = await sql.query<Bearer & { hash: string }>(
      `SELECT hash, id, name, roles, projects, ${IS_HELD} AS "isHeld"
       FROM team LEFT JOIN tokens ON hash = ANY($1) AND ${IS_VALID} WHERE key = $2`,
      ...[hashes, key],
    );
    if (rows.length === 0) throw outdatedKey();
    const holders = new Map(rows.map(({ hash, ...holder }) => [hash, holder]));
    return hashes.map((hash) => holders.get(hash));
  });
}
