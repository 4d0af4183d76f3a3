// The server's end of an enrolment, with which every sync begins.
import { sha256 } from '#crypto';
import { ShadowError } from '../../error.ts';
import { isStatement, signStatement } from '../../evidence/key-chain.ts';
import { followRotations } from '../../ledger/postgres/log-keys.ts';
import { enrolLog, findLog } from '../../ledger/postgres/logs.ts';
import { INCARNATION } from '../../ledger/postgres/schema.ts';
import { labelOf } from '../../ledger/postgres/values.ts';
import { type Holder, may } from '../tokens.ts';
import { lastSeen, type Witness } from '../witness.ts';
import { type Hello, tokenDigest, type Welcome } from './protocol.ts';

/** `token` is the one that `holder` sent. A log goes to a new token only on the word of its own key. */
export async function welcome(
  { database, signer }: Witness,
  holder: Holder,
  token: string,
  { statement, chain, name: wished }: Hello,
): Promise<Welcome> {
  if (!isStatement(statement) || statement.type !== 'enrol' || statement.token !== tokenDigest(token)) {
    const cause = 'the machine did not prove that it holds its key';
    throw new ShadowError('REFUSED', cause, 'enrol with `shadow sync enrol`');
  }
  const { origin, by: key } = statement;
  const given = nameFor(holder, labelOf(wished));
  const log =
    (await findLog(database, origin)) ??
    (await enrolLog(database, { origin, owner: holder.id, name: given, key, chain }));
  if (key !== followRotations(log, Array.isArray(chain) ? chain : []).key) throw notYours();
  const name = wished ? given : log.name;
  if (log.owner !== holder.id || name !== log.name) {
    await database.query('UPDATE logs SET owner = $2, name = $3 WHERE id = $1', log.id, holder.id, name);
  }
  const [now] = await database.query<{ incarnation: string }>(`SELECT ${INCARNATION} AS incarnation`);
  return {
    incarnation: sha256(now?.incarnation ?? '').slice(0, 16),
    statement: signStatement({ type: 'welcome' as const, hello: statement.signature }, signer),
    chain: signer.chain,
    name,
    size: log.size,
    seen: (await lastSeen(database, log)).size,
  };
}

/** It begins with the name that an admin gave the token, so that no machine passes for another person's. */
function nameFor(holder: Holder, wished: string | null): string {
  const own = holder.name ?? `token-${holder.id}`;
  if (!wished || wished === own) return own;
  return may(holder, 'admin') ? wished : `${own}/${wished}`;
}

export function notYours(): ShadowError {
  const hint = 'run `shadow sync` on the machine that has its key';
  return new ShadowError('REFUSED', "the log is another machine's", hint);
}
