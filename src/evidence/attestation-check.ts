// Verifies attestations and chains of them. It never throws on bad input.
import { messageOf } from '../error.ts';
import { isObject, type Json, type JsonObject } from '../json.ts';
import { type Algorithm, ATTESTATION_V2, algorithmOf, hashJson, signedTextOf } from './attestation.ts';
import { fromBase64, utf8 } from './encoding.ts';
import { isSignedBy, type PublicKey } from './public-key.ts';

/** The reader's key fixes the algorithm. An attestation can only agree with it or fail. */
export interface AttestationKey {
  algorithm: Algorithm;
  /** Absent for a secret. */
  publicKey?: PublicKey;
  /** An attestation takes no anchor, so nothing shows that it was signed before the revocation. */
  isRevoked?: boolean;
  accepts(text: string, signature: string): boolean;
}

export interface AttestationResult {
  ok: boolean;
  reason: string;
  /** Those that were reached: checking stops at the first failure. */
  checks: Record<string, boolean>;
}

export interface ChainResult {
  ok: boolean;
  length: number;
  broken_at_index: number | null;
  reason: string;
  links_verified: number;
  /** The last attestation's hash. Keep it elsewhere, and pin it in a later check. */
  head: string | null;
}

export function ed25519Key(key: PublicKey): AttestationKey {
  return {
    algorithm: 'ed25519',
    publicKey: key,
    accepts(text, signature) {
      const bytes = fromBase64(signature);
      return bytes !== undefined && isSignedBy(key, utf8(text), bytes);
    },
  };
}

export function checkAttestation(
  attestation: unknown,
  request: Json,
  response: Json,
  keys: readonly AttestationKey[],
): AttestationResult {
  const checks: Record<string, boolean> = {};
  const failed = (reason: string): AttestationResult => ({ ok: false, reason, checks });
  if (!isObject(attestation)) return failed('the attestation is not an object');
  try {
    const text = signedTextOf(attestation);
    checks.request_commitment_match = hashJson(request) === attestation.request_commitment;
    if (!checks.request_commitment_match) return failed('the request is not the one that was signed');
    checks.output_commitment_match = hashJson(response) === attestation.output_commitment;
    if (!checks.output_commitment_match) return failed('the response is not the one that was signed');
    const fault = signatureFault(attestation, text, keys);
    checks.signature_match = !fault;
    if (attestation.version === ATTESTATION_V2) checks.signature_valid = !fault;
    return fault ? failed(fault) : { ok: true, reason: 'the request, response and signature match', checks };
  } catch (error) {
    return failed(messageOf(error));
  }
}

/** A removed tail goes unnoticed unless `pinned` is the hash of an attestation that was in it. */
export function checkChain(list: unknown, keys: readonly AttestationKey[], pinned?: string): ChainResult {
  const length = Array.isArray(list) ? list.length : 0;
  const broken = (index: number, reason: string): ChainResult => {
    const links = Math.max(0, index - 1);
    return { ok: false, length, broken_at_index: index, reason, links_verified: links, head: null };
  };
  if (!Array.isArray(list)) return broken(0, 'the chain is not a list');

  let head: string | null = null;
  let isPinFound = pinned === undefined;
  for (const [index, attestation] of list.entries()) {
    const fault = linkFault(attestation, head, keys);
    if (fault) return broken(index, `attestation ${index}: ${fault}`);
    head = hashJson(attestation);
    isPinFound ||= head === pinned;
  }
  if (!isPinFound) return broken(length, 'the chain does not reach the pinned head: its end was removed');
  const limit = pinned === undefined ? '; with no pinned head, a removed end would not show' : '';
  const reason = `every link and signature holds${limit}`;
  return { ok: true, length, broken_at_index: null, reason, links_verified: Math.max(0, length - 1), head };
}

function linkFault(
  link: unknown,
  previous: string | null,
  keys: readonly AttestationKey[],
): string | undefined {
  if (!isObject(link)) return 'it is not an object';
  if ((link.previous_hash || null) !== previous) {
    return previous ? 'it does not name the one before it' : 'it names an earlier one, which is missing';
  }
  try {
    return signatureFault(link, signedTextOf(link), keys);
  } catch (error) {
    return messageOf(error);
  }
}

function signatureFault(
  attestation: JsonObject,
  text: string,
  keys: readonly AttestationKey[],
): string | undefined {
  if (keys.length === 0) return 'no public key or secret was given to check the signature with';
  const fitting = keys.filter(({ algorithm }) => algorithm === algorithmOf(attestation));
  if (fitting.length === 0) return `its mode is not ${keys[0]?.algorithm}, which is the mode of the key`;
  const { signature } = attestation;
  const signer = typeof signature === 'string' && fitting.find((key) => key.accepts(text, signature));
  if (!signer) return 'the signature does not match: it was changed, or signed with another key';
  return signer.isRevoked ? 'the key that signed it is revoked' : undefined;
}
