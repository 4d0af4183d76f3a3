import { KeyObject } from 'node:crypto';
import { messageOf } from '../../error.ts';
import type { OutsideCheck } from '../../evidence/anchors.ts';
import {
  type NoteKey,
  notVerified,
  type PublicKey,
  parsePublicKey,
  parseRevocation,
  parseWitnessKeys,
  type Revocation,
  type Verification,
  verifyEvidence,
} from '../../evidence/index.ts';
import { outsideCheck, readCertificates, readLogKeys } from '../../evidence/outside/index.ts';
import type { Key } from './input.ts';

export interface VerifyOptions {
  /** The key that must have signed. Take it from the signer, never from the bundle. */
  publicKey: Key;
  /** Statements from `shadow keys revoke`, as text or parsed. */
  revocations?: readonly (string | object)[];
  checkAnchors?: boolean | 'structural' | 'full';
  /** For `full`: the certificates of the timestamp authorities that you trust. */
  caTrustStorePem?: string | string[];
  /** For `full`: the keys of the Rekor logs that you trust. */
  rekorPubKey?: Key | Key[];
  /** The verifier keys of the C2SP witnesses that you trust. Giving one checks anchors. */
  witnessKeys?: string | string[];
}

/** Never throws: whatever is wrong with the bundle or the key is in the result. */
export function verifyBundle(bundle: unknown, options: VerifyOptions): Verification {
  if (!options?.publicKey) {
    return notVerified('public_key_missing', "A bundle cannot be verified without the signer's public key.");
  }
  let key: PublicKey;
  let revocations: Revocation[];
  let outside: OutsideCheck | undefined;
  let witnesses: NoteKey[];
  try {
    key = parsePublicKey(pemOf(options.publicKey));
    outside = options.checkAnchors ? outsideCheckFor(options) : undefined;
    witnesses = [options.witnessKeys ?? []].flat().flatMap(parseWitnessKeys);
    revocations = [options.revocations ?? []].flat().map(parseRevocation);
  } catch (error) {
    return notVerified('public_key_invalid', `A key was refused: ${messageOf(error)}.`);
  }
  const checkAnchors = Boolean(options.checkAnchors ?? witnesses.length);
  return verifyEvidence(bundle, { key, revocations, checkAnchors, outside, witnesses });
}

function outsideCheckFor({ checkAnchors, caTrustStorePem, rekorPubKey }: VerifyOptions): OutsideCheck {
  if (checkAnchors !== 'full') return outsideCheck('structural');
  return outsideCheck({
    certificates: [caTrustStorePem ?? []]
      .flat()
      .flatMap((pem) => readCertificates(String(pem), 'caTrustStorePem')),
    logKeys: [rekorPubKey ?? []].flat().flatMap((key) => readLogKeys(pemOf(key), 'rekorPubKey')),
  });
}

export function pemOf(key: Key): string {
  if (!(key instanceof KeyObject)) return String(key);
  return String(key.export({ type: key.type === 'private' ? 'pkcs8' : 'spki', format: 'pem' }));
}
