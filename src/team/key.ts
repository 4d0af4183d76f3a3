// The one key that all replicas of a team's server sign with, and its rotation.
import { createHash } from 'node:crypto';
import { ShadowError } from '../error.ts';
import { signCheckpoint } from '../evidence/checkpoint.ts';
import { type Rotation, signStatement } from '../evidence/key-chain.ts';
import { fingerprint, type PublicKey, type Signer } from '../evidence/public-key.ts';
import { replaceFile } from '../files.ts';
import { chainToExtend, refuseExisting } from '../ledger/keys/changes.ts';
import { type Digest, digestFrom, keyFromOutside } from '../ledger/keys/files.ts';
import { newPrivateKey, signerFrom, withChain } from '../ledger/keys/signer.ts';
import type { Database } from '../ledger/postgres/database.ts';
import { LOG_COLUMNS, type Log, SERVER } from '../ledger/postgres/logs.ts';
import { checkedTip } from '../ledger/postgres/tree.ts';

export interface TeamKey {
  signer: Signer;
  digest: Digest;
}

/** Stored hashes are keyed with the first key's secret, so each rotation hands that on, masked for the new key. */
type TeamRotation = Rotation & { masked?: string };

/** The key signs many logs, so its rotation is of no one of them. */
const ORIGIN = 'shadow-team';
const NO_MASK = '0'.repeat(32);

export function loadTeamKey(): TeamKey {
  const pem = keyFromOutside();
  if (!pem) {
    const hint =
      'make one with `openssl genpkey -algorithm ed25519 -out team.pem`, and set SHADOW_SIGNING_KEY_FILE=team.pem for every replica';
    throw new ShadowError('KEY_MISSING', "a team's server needs the team's signing key", hint);
  }
  const signer = signerFrom(pem);
  return { signer, digest: digestFrom(secretOf(signer)) };
}

function secretOf(signer: Signer): string {
  return mask(signer, (signer.chain?.at(-1) as TeamRotation | undefined)?.masked ?? NO_MASK);
}

/** Its own inverse. Ed25519 is deterministic, and nothing else that the key signs looks like this text. */
function mask(signer: Signer, hex: string): string {
  const pad = createHash('sha256')
    .update(signer.sign(Buffer.from('shadow-keyed-hash-secret/v1')))
    .digest();
  const bytes = Buffer.from(hex, 'hex');
  for (const [i, byte] of bytes.entries()) bytes[i] = byte ^ pad.readUInt8(i);
  return bytes.toString('hex');
}

/** The database moves on when it is first opened with that key. */
export function writeNextTeamKey(output: string): Rotation {
  refuseExisting(output);
  const [{ signer: old }, pem] = [loadTeamKey(), newPrivateKey()];
  const next = signerFrom(pem);
  const terms = { key: next.publicKey, origin: ORIGIN, size: 0, masked: mask(next, secretOf(old)) };
  const link = signStatement({ type: 'rotate' as const, ...terms }, old);
  replaceFile(output, withChain(pem, [...chainToExtend(old), link]));
  return link;
}

/** The first replica's key becomes the database's, and so does a key that it was rotated to. */
export function adoptTeamKey(database: Database, signer: Signer): Promise<void> {
  const { publicKey, chain = [] } = signer;
  return database.transaction(async (sql) => {
    await sql.query('INSERT INTO team (key) VALUES ($1) ON CONFLICT DO NOTHING', publicKey);
    const [team] = await sql.query<{ key: PublicKey }>('SELECT key FROM team FOR UPDATE');
    const key = team?.key as PublicKey;
    if (key === publicKey) return;
    const start = chain.findIndex(({ by }) => by === key);
    if (start < 0 || !chain.slice(start).every((link) => 'masked' in link)) {
      const cause = `the database belongs to the key ${fingerprint(key)}, and this is ${fingerprint(publicKey)}`;
      const hint =
        'give every replica the same signing key, or the one that `shadow keys rotate --team` made from it';
      throw new ShadowError('KEY_INVALID', cause, hint);
    }
    await sql.query('UPDATE team SET key = $1', publicKey);
    const own = `SELECT ${LOG_COLUMNS} FROM logs WHERE owner = $1 ORDER BY id FOR UPDATE`;
    for (const log of await sql.query<Log>(own, SERVER)) {
      const tip = checkedTip(log, key);
      await sql.query(
        'UPDATE logs SET key = $2, chain = $3, checkpoint = $4 WHERE id = $1',
        ...[log.id, publicKey, JSON.stringify(chain), tip && signCheckpoint(tip, signer)],
      );
    }
  });
}

/** Clients get a 503, and so try another replica. */
export function outdatedKey(): ShadowError {
  const hint = 'try again; its operator must start it with the current key';
  return new ShadowError('CONFIG_INVALID', "this replica's key is no longer the database's", hint);
}
