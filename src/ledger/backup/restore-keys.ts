// Which keys a restored ledger goes on with.
import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { ShadowError } from '../../error.ts';
import { keysOf } from '../../evidence/key-chain.ts';
import { fingerprint, type PublicKey, type Signer } from '../../evidence/public-key.ts';
import { readText, replaceFile } from '../../files.ts';
import { digestKeyPath, keyVariable, ownSigner, replacedKeyPath, signingKeyPath } from '../keys/files.ts';
import { newPrivateKey, signerFrom } from '../keys/signer.ts';
import { readersTrust, trustKey } from '../keys/trusted.ts';
import type { BackupTerms } from './backup.ts';

export interface RestoreKeys {
  signer: Signer;
  /** `same` is this machine's key, which the backup's leads to. After `new`, readers need the new public key. */
  key: 'same' | 'from backup' | 'new';
  /** The backup is of the ledger that is here. */
  isSameLedger: boolean;
  install(): void;
}

/** `hasRecord` is whether there is a ledger here with something in it, or one that cannot be read. */
export function keysFor(
  home: string,
  backup: BackupTerms,
  hasRecord: boolean,
  given?: PublicKey,
): RestoreKeys {
  const digestPath = digestKeyPath(home);
  const isSameLedger = existsSync(digestPath) && readText(digestPath).trim() === backup.digestKey;
  if (hasRecord && existsSync(digestPath) && !isSameLedger) {
    const hint = 'restore it into an empty folder, named in SHADOW_HOME';
    throw new ShadowError('CONFLICT', `the backup is of another ledger than the one in ${home}`, hint);
  }
  const own = ownSigner(home);
  // On a new machine there is nothing to check the signer against, unless the user gives a key.
  const trusted = given ? [given] : isSameLedger && own && readersTrust(home).known;
  if (trusted && !keysOf(backup).some((key) => trusted.includes(key))) {
    const cause = `the backup is signed by ${fingerprint(backup.publicKey)}, to which no trusted key leads`;
    throw new ShadowError('KEY_INVALID', cause, 'if that key is yours, pass it with --public-key');
  }

  const isLinked = own !== undefined && keysOf(own).includes(backup.publicKey);
  const keepsOwn = own !== undefined && (isLinked || keyVariable() !== undefined || !backup.privateKey);
  const pem = keepsOwn ? undefined : (backup.privateKey ?? newPrivateKey());
  const signer = pem ? signerFrom(pem) : (own as Signer);
  const key = isLinked ? 'same' : signer.publicKey === backup.publicKey ? 'from backup' : 'new';
  const install = (): void => {
    mkdirSync(dirname(digestPath), { recursive: true, mode: 0o700 });
    if (pem && own) replaceFile(replacedKeyPath(home, own.publicKey), readText(signingKeyPath(home)));
    if (pem) replaceFile(signingKeyPath(home), pem);
    if (!isSameLedger) replaceFile(digestPath, backup.digestKey);
    if (key === 'new') for (const lost of keysOf(backup)) trustKey(home, lost, 'before the restore');
  };
  return { signer, key, isSameLedger, install };
}
