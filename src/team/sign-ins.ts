// Browsers that are signed in to the team's dashboard. The database holds them, so every replica knows each.
// A browser keeps its session and not the token, which may be good for more, and for longer.
import { randomBytes } from 'node:crypto';
import { sha256 } from '#crypto';
import type { Sql } from '../ledger/postgres/database.ts';

const LIFE = '12 hours';

/** `token` is the hash of one that was just checked. */
export async function signIn(sql: Sql, token: string): Promise<string> {
  const session = randomBytes(32).toString('hex');
  await sql.query('DELETE FROM sign_ins WHERE expires_at < now()');
  await sql.query(`INSERT INTO sign_ins VALUES ($1, $2, now() + interval '${LIFE}')`, sha256(session), token);
  return session;
}

/** The hash of the session's token, which may since have been revoked. */
export async function tokenOf(sql: Sql, session: string): Promise<string | undefined> {
  const query = 'SELECT token FROM sign_ins WHERE hash = $1 AND expires_at > now()';
  return (await sql.query<{ token: string }>(query, sha256(session)))[0]?.token;
}

export async function signOut(sql: Sql, session: string): Promise<void> {
  await sql.query('DELETE FROM sign_ins WHERE hash = $1', sha256(session));
}
