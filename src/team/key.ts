// The one key that all replicas of a team's server sign with.
import { createHash } from 'node:crypto';
import { ShadowError } from '../error.ts';
import { fingerprint, type PublicKey, type Signer } from '../evidence/public-key.ts';
import { type Digest, digestFrom, keyFromOutside } from '../ledger/keys/files.ts';
import { signerFrom } from '../ledger/keys/signer.ts';
import type { Database } from '../ledger/postgres/database.ts';

export interface TeamKey {
  signer: Signer;
  digest: Digest;
}

export function loadTeamKey(): TeamKey {
  const pem = keyFromOutside();
  if (!pem) {
    const hint =
      'make one with `openssl genpkey -algorithm ed25519 -out team.pem`, and set SHADOW_SIGNING_KEY_FILE=team.pem for every replica';
    throw new ShadowError('KEY_MISSING', "a team's server needs the team's signing key", hint);
  }
  const signer = signerFrom(pem);
  // Ed25519 is deterministic, and nothing else that the key signs looks like this text.
  const secret = createHash('sha256').update(signer.sign(Buffer.from('shadow-keyed-hash-secret/v1')));
  return { signer, digest: digestFrom(secret.digest('hex').slice(0, 32)) };
}

/** The first replica's key becomes the database's. */
export async function checkTeamKey(database: Database, { publicKey }: Signer): Promise<void> {
  await database.query('INSERT INTO team (key) VALUES ($1) ON CONFLICT DO NOTHING', publicKey);
  const [team] = await database.query<{ key: PublicKey }>('SELECT key FROM team');
  const key = team?.key as PublicKey;
  if (key === publicKey) return;
  const cause = `the database belongs to the key ${fingerprint(key)}, and this is ${fingerprint(publicKey)}`;
  throw new ShadowError('KEY_INVALID', cause, 'give every replica the same signing key');
}
