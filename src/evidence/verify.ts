// The one verifier, used by the command, the library and verify.html. It never throws on bad input.
import { messageOf } from '../error.ts';
import { asObject, isObject, type JsonObject } from '../json.ts';
import { checkAnchors, earliestTime, type OutsideCheck } from './anchors.ts';
import { isBefore, type Revocation, standingOf } from './authority.ts';
import { Chain } from './chain.ts';
import { checkDisclosure } from './disclosure.ts';
import { fromBase64Url, fromHex } from './encoding.ts';
import type { SealTerms } from './format.ts';
import { checkKeyChain, keysOf } from './key-chain.ts';
import type { NoteKey } from './note.ts';
import { PayloadTally } from './payloads.ts';
import {
  checkAgainstSeal,
  isHardened,
  type Parts,
  sealTermsOf,
  UNSIGNED_IN_PLAIN,
  warningsForPlain,
} from './profile.ts';
import { fingerprint, isSignedBy, type PublicKey } from './public-key.ts';
import { Refusal } from './refusal.ts';
import { evidenceIn } from './report.ts';
import { isSequence, parseSliced, type Sequence } from './sliced-json.ts';
import { bundleInStore, isStore } from './store-file.ts';
import { type Findings, type NotVerified, notVerified, type Verification } from './verification.ts';

export interface Trust {
  /** The key that must have signed, or lead to the one that did. Any other signer is a failure. */
  key?: PublicKey;
  /** Without `key`: keys that the reader already trusts. Any other signer is unknown. */
  known?: readonly PublicKey[];
  revocations?: readonly Revocation[];
  checkAnchors?: boolean;
  /** With `checkAnchors`: how timestamps and Rekor entries are checked, and against which roots. */
  outside?: OutsideCheck;
  /** With `checkAnchors`: whose cosignatures count. */
  witnesses?: readonly NoteKey[];
}

const SEAL_UNPROVEN =
  'The events were anchored while the key was good, but the seal was not. Whoever has the key now could have ' +
  'cut off later events, written the last one, or named another session for a single event.';

/** The bundle in a file, a report or a sealed store, not yet verified. Throws a Refusal. */
export function readBundle(file: Uint8Array): unknown {
  return isStore(file) ? bundleInStore(file) : parseSliced(evidenceIn(file));
}

/** Reads a file and verifies it. If long, its events and payloads are SlicedArrays. */
export function verifyFile(file: Uint8Array, trust: Trust): { bundle: unknown; result: Verification } {
  let bundle: unknown;
  try {
    bundle = readBundle(file);
  } catch (error) {
    return { bundle, result: failure(error) };
  }
  return { bundle, result: verifyEvidence(bundle, trust) };
}

export function verifyEvidence(bundle: unknown, trust: Trust): Verification {
  try {
    return check(bundle, trust);
  } catch (error) {
    return failure(error);
  }
}

function check(candidate: unknown, trust: Trust): Verification {
  const { bundle, header, events, signatures } = checkShape(candidate);
  const hardened = isHardened(header);
  const last = events.at(-1) as JsonObject;
  const seal = hardened ? sealTermsOf(last) : undefined;

  const tally = new PayloadTally(seal);
  const batchRoot = walk(header, events, bundle.payloads, tally);
  if (batchRoot !== bundle.batch_root) {
    const impact =
      'The events do not add up to batch_root: the last event or the root was changed, or the end was cut off.';
    throw new Refusal('batch_root_mismatch', impact);
  }
  const signer = findSigner(signatures[0], batchRoot, seal, trust);
  const chain = checkKeyChain(seal?.key_chain, signer);
  const signers = keysOf({ publicKey: signer, chain });
  if (trust.key && !signers.includes(trust.key)) throw otherSigner(signer);

  const parts: Parts = { bundle, header, signatures, last };
  if (hardened) checkAgainstSeal(parts, seal, signer);
  if (tally.fault) throw tally.fault;
  const disclosed =
    seal?.disclosure === undefined ? undefined : checkDisclosure(seal.disclosure, events, signer);
  const recorders = seal?.recorded_by as PublicKey[] | undefined;
  const findings: Findings = {
    profile: hardened ? 'hardened' : 'plain',
    signer: fingerprint(signer),
    ...(recorders && { recordedBy: fingerprint(recorders.at(-1) as PublicKey) }),
    ...(disclosed && { disclosure: disclosed.disclosure }),
    complete: last.event_type === 'session_end',
    payloads: tally.counts,
    unverified: hardened ? [] : [...UNSIGNED_IN_PLAIN],
    warnings: hardened ? tally.warnings() : warningsForPlain(parts, tally),
  };
  const trusted = trust.key ? [trust.key] : (trust.known ?? []);
  if (!signers.some((key) => trusted.includes(key))) {
    const impact =
      'The bundle is intact, but its signer is unknown: anyone can sign with a key of their own.';
    return { ...notVerified('public_key_missing', impact), intact: findings };
  }

  const anchored = {
    batchRoot,
    signers,
    recorders,
    hashBeforeSeal: disclosed?.hash ?? (seal && last.prev_hash),
  };
  const offered =
    trust.checkAnchors && isSequence(bundle.external_anchors) ? [...bundle.external_anchors] : [];
  const standing = checkAnchors(offered, anchored, trust);
  const use = `sessions:${asObject(header.agent).name}`;
  const signed = { signer, chain, use, signedAt: seal?.signed_at_utc, anchoredAt: standing.anchoredAt };
  const { authority, warnings = [], lapsedAt } = standingOf(signed, trusted, trust.revocations) ?? {};
  findings.warnings.push(...warnings);
  const sealedAt = earliestTime(standing.anchors.filter(({ covers }) => covers === 'bundle'));
  if (lapsedAt && !isBefore(sealedAt, lapsedAt)) {
    findings.complete = false;
    findings.warnings.push({ code: 'seal_unproven', message: SEAL_UNPROVEN, seq: events.length - 1 });
  }
  return { ok: true, ...standing, ...findings, ...(authority && { authority }) };
}

function checkShape(bundle: unknown): Omit<Parts, 'last'> & { events: Sequence } {
  if (!isObject(bundle)) throw new Refusal('bundle_missing', 'This is not a bundle: expected a JSON object.');
  const { bundle_version: version, header, events, signatures } = bundle as Record<string, unknown>;
  if (version !== 1) {
    const found =
      version === undefined ? 'has no bundle_version' : `has bundle_version ${JSON.stringify(version)}`;
    throw new Refusal(
      'bundle_unsupported_version',
      `This ${found}; only bundles of version 1 can be verified.`,
    );
  }
  if (!isSequence(events)) throw new Refusal('events_not_array', 'The bundle has no array of events.');
  if (!isSequence(signatures) || signatures.length === 0) {
    throw new Refusal('signatures_missing', 'The bundle has no signature.');
  }
  if (!isObject(header)) throw new Refusal('bundle_malformed', 'The bundle has no header.');
  if (events.length === 0)
    throw new Refusal('events_empty', 'Without events, nothing in a bundle is signed.');
  return { bundle, header, events, signatures: [...signatures] };
}

/** Follows the chain, handing each event and its payload to the tally, and returns the root. */
function walk(header: JsonObject, events: Sequence, payloads: unknown, tally: PayloadTally): string {
  const pairsUp = isSequence(payloads) && payloads.length === events.length;
  if (payloads !== undefined && !pairsUp) {
    tally.fault = new Refusal(
      'payload_mismatch',
      'There is not exactly one entry in payloads for each event.',
    );
  }
  const texts = pairsUp ? payloads[Symbol.iterator]() : undefined;
  const chain: Chain = new Chain(header);
  for (const event of events) {
    chain.follow(event);
    tally.add(chain.length - 1, event, texts ? texts.next().value : null);
  }
  return chain.root();
}

/** The key that made the signature: one of the reader's or, failing that, the one that the seal names. */
function findSigner(block: unknown, batchRoot: string, seal: SealTerms | undefined, trust: Trust): PublicKey {
  if (!isObject(block) || block.algorithm !== 'ed25519') {
    throw new Refusal('signatures_unsupported_algorithm', 'The signature is not an Ed25519 signature.');
  }
  const signature = typeof block.signature === 'string' ? fromBase64Url(block.signature) : undefined;
  if (signature?.length !== 64) {
    throw new Refusal('signature_verification_failed', 'The signature is not 64 bytes of base64url.');
  }

  const named = seal?.public_key as PublicKey | undefined;
  const candidates = [...(trust.key ? [trust.key] : (trust.known ?? [])), ...(named ? [named] : [])];
  const signer = candidates.find((key) => isSignedBy(key, fromHex(batchRoot), signature));
  if (signer) return signer;
  if (trust.key || named) {
    const impact = 'The signature does not match: the record was rewritten, or another key signed it.';
    throw new Refusal('signature_verification_failed', impact);
  }
  throw new Refusal(
    'public_key_missing',
    "The chain is whole, but the signature cannot be checked without the signer's public key.",
  );
}

function otherSigner(signer: PublicKey): Refusal {
  const impact =
    `This cannot be verified: it was signed by ${fingerprint(signer)}, which is not the key that you gave, ` +
    'nor a later one. If the signer has changed keys since, ask for their first.';
  return new Refusal('signature_verification_failed', impact);
}

function failure(error: unknown): NotVerified {
  return error instanceof Refusal
    ? notVerified(error.reason, error.message, error.seq)
    : notVerified('bundle_malformed', `The bundle is malformed: ${messageOf(error)}.`);
}
