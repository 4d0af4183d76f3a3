// The machine's keys, in SHADOW_HOME/keys.
import { createHash, hash, randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ShadowError } from '../../error.ts';
import type { PublicKey, Signer } from '../../evidence/index.ts';
import { readInput, readUtf8, replaceFile, syncFolder, unwritable } from '../../files.ts';
import { newPrivateKey, signerFrom } from './signer.ts';

/** A keyed hash, in hex: it recognises a repeat, but no one without the key can test a guess against it. */
export type Digest = (text: string | Iterable<string>) => string;

export const signingKeyPath = (home: string): string => join(home, 'keys', 'signing.pem');
export const digestKeyPath = (home: string): string => join(home, 'keys', 'digest.key');
/** A signing key that a restore put aside. Each has its own name, so a second restore loses none. */
export const replacedKeyPath = (home: string, key: PublicKey): string =>
  join(home, 'keys', `replaced-${key}.pem`);

export const ledgerPath = (home: string): string => join(home, 'ledger.db');
/** Holds ledgers that a restore replaced, or is preparing. `erase` and `forget` empty it. */
export const replacedFolder = (home: string): string => join(home, 'replaced');

/** The variable that gives the signing key, if it is kept outside SHADOW_HOME. */
export function keyVariable(): string | undefined {
  return ['SHADOW_SIGNING_KEY', 'SHADOW_SIGNING_KEY_FILE'].find((name) => process.env[name]);
}

/** Makes the key on first use. */
export function loadSigner(home: string): Signer {
  return signerFrom(keyFromOutside() ?? readOrMake(home, signingKeyPath(home), newPrivateKey));
}

/** Makes nothing, so that an auditor's machine stays as it was. */
export function ownSigner(home: string): Signer | undefined {
  return keyVariable() || existsSync(signingKeyPath(home)) ? loadSigner(home) : undefined;
}

export function ownPublicKey(home: string): PublicKey | undefined {
  return ownSigner(home)?.publicKey;
}

export function keyFromOutside(): string | undefined {
  const { SHADOW_SIGNING_KEY: pem, SHADOW_SIGNING_KEY_FILE: path } = process.env;
  if (pem && path) {
    throw new ShadowError(
      'KEY_INVALID',
      'SHADOW_SIGNING_KEY and SHADOW_SIGNING_KEY_FILE are both set',
      'unset one',
    );
  }
  // Some stores of secrets hold only one line.
  return pem ? pem.replace(/\\[rn]/g, '\n') : path ? readUtf8(path, 'KEY_INVALID') : undefined;
}

/** A rotation's new key waits here until the ledger has committed to it. Its name ties it to that rotation. */
export const nextKeyPath = (home: string, key: PublicKey): string => join(home, 'keys', `next-${key}.pem`);

export function nextKeyPaths(home: string): string[] {
  const folder = join(home, 'keys');
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.startsWith('next-')).map((name) => join(folder, name));
}

/** Puts the new key over the old one, which destroys that. Any process may do it first. */
export function finishRotation(home: string, key: PublicKey): void {
  try {
    renameSync(nextKeyPath(home, key), signingKeyPath(home));
    syncFolder(join(home, 'keys'));
  } catch (cause) {
    if (existsSync(nextKeyPath(home, key))) throw unwritable(signingKeyPath(home), cause);
  }
}

/** The keys to which a rotation may have moved the ledger. The waiting ones are read first, since they move. */
export function laterSigners(home: string): Signer[] {
  const waiting = nextKeyPaths(home)
    .filter((path) => path.endsWith('.pem'))
    .flatMap((path) => {
      try {
        return [signerFrom(readFileSync(path))];
      } catch {
        // It has just been moved, or thrown away.
        return [];
      }
    });
  return [...(keyVariable() ? [] : waiting), loadSigner(home)];
}

export function loadDigest(home: string): Digest {
  const key = readOrMake(home, digestKeyPath(home), () => randomBytes(16).toString('hex')).trim();
  if (/^[0-9a-f]{32}$/.test(key)) return digestFrom(key);
  throw new ShadowError(
    'KEY_INVALID',
    `${digestKeyPath(home)} is damaged`,
    'put the key back, or delete it and restore a backup',
  );
}

export function digestFrom(key: string): Digest {
  // Half of the hash is dropped, so it cannot be extended; an HMAC would cost three times as much.
  return (text) => {
    if (typeof text === 'string') return hash('sha256', key + text).slice(0, 32);
    const pieces = createHash('sha256').update(key);
    for (const piece of text) pieces.update(piece);
    return pieces.digest('hex').slice(0, 32);
  };
}

function readOrMake(home: string, path: string, make: () => string): string {
  if (!existsSync(path)) {
    // Keys are made before the ledger, so a second look settles a race with another first use.
    if (existsSync(ledgerPath(home)) && !existsSync(path)) {
      const hint = `put the key back, restore a backup, or move ${ledgerPath(home)} away to start a new ledger`;
      throw new ShadowError('KEY_MISSING', `${path} is gone, and the ledger cannot grow without it`, hint);
    }
    createOnce(path, (draft) => replaceFile(draft, make()));
  }
  return readInput(path).toString();
}

/** Of several processes that race to make a file, one wins, and none sees it half made. */
export function createOnce(path: string, write: (draft: string) => void): void {
  const draft = `${path}.${randomBytes(6).toString('hex')}.new`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    write(draft);
    try {
      linkSync(draft, path);
    } finally {
      rmSync(draft);
    }
    syncFolder(dirname(path));
  } catch (cause) {
    if (!existsSync(path)) throw unwritable(path, cause);
  }
}
