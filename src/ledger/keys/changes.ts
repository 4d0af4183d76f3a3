// Rotating, delegating and revoking.
import { existsSync, rmSync } from 'node:fs';
import { ShadowError } from '../../error.ts';
import type { Revocation } from '../../evidence/authority.ts';
import {
  type Delegation,
  type KeyLink,
  MAX_LINKS,
  type Rotation,
  signStatement,
} from '../../evidence/key-chain.ts';
import type { PublicKey, Signer } from '../../evidence/public-key.ts';
import { replaceFile } from '../../files.ts';
import type { Ledger } from '../ledger.ts';
import { keyEvents, recordStatement } from './events.ts';
import { finishRotation, keyVariable, nextKeyPath, nextKeyPaths } from './files.ts';
import { newPrivateKey, signerFrom, withChain } from './signer.ts';
import { keepRevocation } from './trusted.ts';

/**
 * The commit decides. Before it, the new key is on disk but unused. After it, only the new key matches the
 * checkpoint, so whoever opens the ledger next takes it up, and finishes the rotation if this process could not.
 * `output` is for a key that is kept outside SHADOW_HOME.
 */
export function rotate(ledger: Ledger, output?: string): Rotation {
  const { home } = ledger;
  checkDestination(output);
  let old = ledger.signer;
  try {
    const rotation = ledger.write((writer) => {
      old = ledger.signer;
      const chain = chainToExtend(ledger.signer);
      // Those of rotations that never committed. One that did was moved when this transaction checked the tip.
      for (const path of nextKeyPaths(home)) rmSync(path, { force: true });
      const pem = newPrivateKey();
      const { origin, size } = ledger.tip().checkpoint;
      const key = signerFrom(pem).publicKey;
      const link = signStatement({ type: 'rotate' as const, key, origin, size }, old);
      const file = withChain(pem, [...chain, link]);
      replaceFile(output ?? nextKeyPath(home, key), file);
      recordStatement(writer, link);
      ledger.signer = signerFrom(file);
      return link;
    });
    finishRotation(home, rotation.key);
    return rotation;
  } catch (error) {
    ledger.signer = old;
    throw error;
  }
}

function checkDestination(output: string | undefined): void {
  const variable = keyVariable();
  if (variable && output === undefined) {
    const hint = 'run `shadow keys rotate -o FILE`, then put that file where the old key was';
    throw new ShadowError('USAGE', `the key comes from ${variable}, so Shadow cannot replace it`, hint);
  }
  if (!variable && output !== undefined) {
    throw new ShadowError(
      'USAGE',
      'the key is in SHADOW_HOME, and the new one goes there',
      'leave out --output',
    );
  }
  refuseExisting(output);
}

/** It may be the only copy of another key. */
export function refuseExisting(path: string | undefined): void {
  if (path !== undefined && existsSync(path))
    throw new ShadowError('CONFLICT', `${path} exists`, 'choose another name');
}

/** Shadow keeps no copy of the private key, which is returned with its chain. */
export function delegate(
  ledger: Ledger,
  { scope, expiresAt, name, output }: { scope: string[]; expiresAt: string; name?: string; output?: string },
): { delegation: Delegation; pem: string } {
  refuseExisting(output);
  const made = ledger.write((writer) => {
    const pem = newPrivateKey();
    const terms = { type: 'delegate' as const, key: signerFrom(pem).publicKey, scope, expires_at: expiresAt };
    const delegation = signStatement(terms, ledger.signer);
    recordStatement(writer, delegation, name);
    return { delegation, pem: withChain(pem, [...chainToExtend(ledger.signer), delegation]) };
  });
  // Only now, so that no key exists of which the ledger does not know.
  if (output !== undefined) replaceFile(output, made.pem);
  return made;
}

export function chainToExtend({ chain = [] }: Signer): readonly KeyLink[] {
  if (chain.at(-1)?.type === 'delegate') {
    throw new ShadowError(
      'KEY_INVALID',
      'a delegated key cannot make other keys',
      'ask its owner for a new one',
    );
  }
  if (chain.length < MAX_LINKS) return chain;
  throw new ShadowError(
    'LIMIT_EXCEEDED',
    `the key has been rotated ${MAX_LINKS} times`,
    'start a new ledger',
  );
}

/** Spares the rotations that `key` made in this ledger, and its delegations until `since`: a later one may be the thief's. */
export function revoke(ledger: Ledger, key: PublicKey, since: string, output: string): Revocation {
  return ledger.write((writer) => {
    const statements = [
      ...(ledger.signer.chain ?? []),
      ...keyEvents(ledger).map(({ statement }) => statement),
    ];
    const links = statements.filter(
      ({ type, by, at }) => by === key && (type === 'rotate' || (type === 'delegate' && at < since)),
    );
    const spares = [...new Set(links.map(({ signature }) => signature))];
    const revocation = signStatement({ type: 'revoke' as const, key, since, spares }, ledger.signer);
    replaceFile(output, `${JSON.stringify(revocation, null, 2)}\n`, 0o644);
    keepRevocation(ledger.home, revocation);
    recordStatement(writer, revocation);
    return revocation;
  });
}
