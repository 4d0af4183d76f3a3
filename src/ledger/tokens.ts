// Bearer tokens for the server. Making and revoking one are events, which hold only its hash.
import { randomBytes } from 'node:crypto';
import { sha256 } from '#crypto';
import { ShadowError } from '../error.ts';
import { coverageOf, type Index, refresh } from './indexes.ts';
import type { Ledger } from './ledger.ts';
import { appendOwn } from './own-streams.ts';
import { OWN_PREFIX } from './streams.ts';

export const SCOPES = ['read', 'write', 'board', 'accept', 'teach'] as const;
export type Scope = (typeof SCOPES)[number];

export interface TokenInfo {
  id: string;
  name: string | null;
  scopes: Scope[];
  createdAt: string;
  revokedAt: string | null;
}

const STREAM = 'tokens';
const ITS_EVENTS = `events INDEXED BY events_in_order WHERE stream = (SELECT id FROM streams WHERE name = '${OWN_PREFIX}${STREAM}')`;
const IN_RANGE = `${ITS_EVENTS} AND leaf >= ?1 AND leaf < ?2`;

const STEPS = [
  `INSERT INTO tokens SELECT extensions ->> 'hash', extensions ->> 'token', extensions -> 'scopes', leaf, at, NULL
   FROM ${IN_RANGE} AND type = 'token.create'`,
  `UPDATE tokens SET revoked_at = revocation.at
   FROM (SELECT extensions ->> 'token' AS token, at FROM ${IN_RANGE} AND type = 'token.revoke') AS revocation
   WHERE id = revocation.token`,
];

export const tokensIndex: Index = {
  name: 'tokens',
  version: 1,
  isAudited: true,
  tables: {
    tokens:
      '(hash TEXT PRIMARY KEY, id TEXT, scopes TEXT, leaf INTEGER, created_at TEXT, revoked_at TEXT) WITHOUT ROWID',
  },
  add(ledger, from, to) {
    for (const step of STEPS) ledger.sql(step).run(from, to);
  },
  // It holds nothing from a payload.
  forget: () => undefined,
};

export function newToken(): { id: string; token: string } {
  return { id: randomBytes(6).toString('hex'), token: `shdw_${randomBytes(32).toString('hex')}` };
}

/** The only time that the token itself is seen. `name` is already redacted. */
export function createToken(
  ledger: Ledger,
  name: string | null,
  scopes: Scope[],
): TokenInfo & { token: string } {
  const { id, token } = newToken();
  const extensions = { token: id, hash: sha256(token), scopes };
  ledger.write((writer) =>
    appendOwn(writer, STREAM, { type: 'token.create', actor: 'user', data: { name }, extensions }),
  );
  return { ...findToken(ledger, id), token };
}

/** `changed` is false if it was revoked already. */
export function revokeToken(ledger: Ledger, given: string): TokenInfo & { changed: boolean } {
  const { id } = findToken(ledger, given);
  const extensions = { token: id, key: `revoke:${id}` };
  const leaf = ledger.write((writer) =>
    appendOwn(writer, STREAM, { type: 'token.revoke', actor: 'user', extensions }),
  );
  return { ...findToken(ledger, id), changed: leaf !== undefined };
}

/** Oldest first. */
export function listTokens(ledger: Ledger): TokenInfo[] {
  const rows = select<Omit<TokenInfo, 'scopes'> & { scopes: string }>(
    ledger,
    `SELECT id, text ->> '$.data.name' AS name, scopes, created_at AS createdAt, revoked_at AS revokedAt
     FROM tokens LEFT JOIN payloads USING (leaf) ORDER BY leaf`,
  );
  return rows.map((row) => ({ ...row, scopes: JSON.parse(row.scopes) as Scope[] }));
}

/** Undefined for a token that is unknown or revoked, as of the latest commit by any process. */
export function holderOf(
  ledger: Ledger,
  token: string,
): Pick<TokenInfo, 'id' | 'name' | 'scopes'> | undefined {
  const query = `
    SELECT id, text ->> '$.data.name' AS name, scopes FROM tokens LEFT JOIN payloads USING (leaf)
    WHERE hash = ? AND revoked_at IS NULL`;
  const [row] = select<{ id: string; name: string | null; scopes: string }>(ledger, query, sha256(token));
  return row && { ...row, scopes: JSON.parse(row.scopes) as Scope[] };
}

/** Never reads an index that lacks a revocation, and refreshes it only if a token has changed. */
function select<Row>(ledger: Ledger, query: string, ...values: string[]): Row[] {
  for (;;) {
    const rows = ledger.read(() => {
      const last = ledger
        .sql<{ leaf: number }>(`SELECT leaf FROM ${ITS_EVENTS} ORDER BY seq DESC LIMIT 1`)
        .get();
      if (!last) return [];
      const isCurrent = last.leaf < (coverageOf(ledger, tokensIndex) ?? 0);
      return isCurrent ? ledger.sql<Row>(query).all(...values) : undefined;
    });
    if (rows) return rows;
    refresh(ledger, [tokensIndex]);
  }
}

/** By its id, a unique prefix of that, or the token itself, which is why no message repeats `given`. */
function findToken(ledger: Ledger, given: string): TokenInfo {
  const [own] = select<{ id: string }>(ledger, 'SELECT id FROM tokens WHERE hash = ?', sha256(given));
  return chooseToken(listTokens(ledger).filter(({ id }) => id.startsWith(own?.id ?? given)));
}

export function chooseToken<Token>([found, other]: Token[]): Token {
  if (!found) throw new ShadowError('NOT_FOUND', "no token's id begins that way", 'run `shadow token list`');
  if (other) throw new ShadowError('AMBIGUOUS', "several tokens' ids begin that way", 'type more of the id');
  return found;
}
