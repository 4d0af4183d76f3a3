// Whom this machine trusts as a reader. It needs no ledger, so an auditor can use it too.
import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ShadowError } from '../../error.ts';
import { parseRevocation, type Revocation } from '../../evidence/authority.ts';
import { keysOf } from '../../evidence/key-chain.ts';
import { formatVerifierKey, type NoteKey, parseWitnessKeys } from '../../evidence/note.ts';
import { isPublicKey, type PublicKey } from '../../evidence/public-key.ts';
import { readText, readUtf8, replaceFile } from '../../files.ts';
import { asObjects, parseObject } from '../../json.ts';
import { withLock } from '../session/file-lock.ts';
import { ownSigner } from './files.ts';

export interface Trusted {
  keys: { key: PublicKey; name: string | null }[];
  revocations: Revocation[];
  /** Verifier keys. A witness is trusted to say what it saw, and never as a signer. */
  witnesses: string[];
}

const trustedPath = (home: string): string => join(home, 'keys', 'trusted.json');

/** A damaged file is an error, since reading it as empty would forget the revocations. */
export function readTrusted(home: string): Trusted {
  const path = trustedPath(home);
  if (!existsSync(path)) return { keys: [], revocations: [], witnesses: [] };
  const { keys, revocations, witnesses = [] } = parseObject(readText(path)) ?? {};
  if (
    !Array.isArray(keys) ||
    !Array.isArray(revocations) ||
    !Array.isArray(witnesses) ||
    !asObjects(keys).every(({ key }) => isPublicKey(key))
  ) {
    throw new ShadowError(
      'CONFIG_INVALID',
      `${path} is damaged`,
      'remove it, and run `shadow keys trust` again',
    );
  }
  return {
    keys: keys as Trusted['keys'],
    revocations: asObjects(revocations).map(parseRevocation),
    witnesses: witnesses.map(String),
  };
}

export function changeTrusted(home: string, change: (trusted: Trusted) => void): void {
  const path = trustedPath(home);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  withLock(`${path}.lock`, () => {
    const trusted = readTrusted(home);
    change(trusted);
    replaceFile(path, `${JSON.stringify(trusted, null, 2)}\n`);
  });
}

export function trustKey(home: string, key: PublicKey, name: string | null): void {
  changeTrusted(home, (trusted) => {
    trusted.keys = [...trusted.keys.filter((known) => known.key !== key), { key, name }];
  });
}

export function trustWitnesses(home: string, keys: NoteKey[]): void {
  changeTrusted(home, (trusted) => {
    trusted.witnesses = [...new Set([...trusted.witnesses, ...keys.map(formatVerifierKey)])];
  });
}

/** `given` is a verifier key, or the path of a file of them. */
export function readWitnessKeys(given: string): NoteKey[] {
  return parseWitnessKeys(/\+[0-9a-f]{8}\+/.test(given) ? given : readText(given));
}

export function keepRevocation(home: string, revocation: Revocation): void {
  changeTrusted(home, ({ revocations }) => {
    if (!revocations.some(({ signature }) => signature === revocation.signature))
      revocations.push(revocation);
  });
}

/** This machine's keys, past and present, those that it was told to trust, and the revocations that it knows. */
export function readersTrust(
  home: string,
  revocationFiles: readonly string[] = [],
): { known: PublicKey[]; revocations: Revocation[] } {
  const { keys, revocations } = readTrusted(home);
  revocations.push(...revocationFiles.map((file) => parseRevocation(readUtf8(file))));
  const own = ownSigner(home);
  return { known: [...(own ? keysOf(own) : []), ...keys.map(({ key }) => key)], revocations };
}
