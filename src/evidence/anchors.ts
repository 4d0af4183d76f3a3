// Anchors sit outside the signature: one that fails leaves the bundle valid and only adds nothing.
import { messageOf } from '../error.ts';
import { isObject, type JsonObject } from '../json.ts';
import { type Checkpoint, openCheckpoint } from './checkpoint.ts';
import { checkCosignatures } from './cosignatures.ts';
import { fromHex, utf8 } from './encoding.ts';
import { type TrustLevel, trustLevelRank } from './format.ts';
import { checkInclusion, hashLeaf } from './merkle.ts';
import type { NoteKey } from './note.ts';
import type { PublicKey } from './public-key.ts';

const MAX_ANCHORS = 32;
const MAX_ANCHOR_LENGTH = 256 * 1024;

/** Proves that the event before the seal, and so the whole session, is in the log of the machine that recorded it. */
export type LogAnchor = {
  kind: 'custom';
  type: 'shadow-log-inclusion';
  batch_root: string;
  /** With the lines of any witnesses that cosigned it. */
  checkpoint: string;
  leaf_index: number;
  proof: string[];
  /** Timestamps and Rekor entries of `checkpoint`. */
  anchors?: JsonObject[];
};

export interface AnchorResult {
  kind: string;
  ok: boolean;
  reason?: string;
  trustLevel?: TrustLevel;
  /** An anchor of a checkpoint covers the `events` before the seal. The seal is made later, on export. */
  covers?: 'bundle' | 'events';
  /** When the evidence existed, by a witness that the reader trusts. Only a full check gives it. */
  anchoredAt?: string;
  /** Of a machine's log. `ofRecorder` is that it is not the signer's own. */
  origin?: string;
  treeSize?: number;
  ofRecorder?: true;
  /** Of a cosignature. */
  witness?: string;
  /** Of a timestamp. */
  genTimeIso?: string;
  cmsSignerSubject?: string;
  caChainValidated?: boolean;
  chainAnchorSubject?: string;
  /** Of a Rekor entry. */
  logIndex?: number;
  integratedTime?: number;
}

/** What the anchors add up to. */
export interface Standing {
  trustLevel: TrustLevel;
  anchors: AnchorResult[];
  /** The earliest `anchoredAt` of any anchor. */
  anchoredAt?: string;
}

/** What the signature has already established. */
export interface Anchored {
  batchRoot: string;
  /** The key that signed, and those that it succeeded. */
  signers: readonly PublicKey[];
  /** The keys of the machine that recorded the events, where a team server sealed them. */
  recorders?: readonly PublicKey[];
  /** Absent in a plain bundle, whose last event is no seal and would be left unproved. */
  hashBeforeSeal: unknown;
}

/** What an outside witness must have seen the hash of: a bundle's root, or a signed checkpoint. */
export interface Subject {
  message: Uint8Array;
  batchRoot?: string;
  signers: readonly PublicKey[];
}

/** Checks a timestamp or a Rekor entry, and throws the cause if it fails. outside/index.ts makes one. */
export type OutsideCheck = (anchor: JsonObject, subject: Subject) => Omit<AnchorResult, 'kind'>;

export function checkAnchors(
  offered: unknown[],
  anchored: Anchored,
  { outside, witnesses = [] }: { outside?: OutsideCheck; witnesses?: readonly NoteKey[] } = {},
): Standing {
  const { batchRoot, signers, recorders } = anchored;
  const ofBundle = { message: fromHex(batchRoot), batchRoot, signers };
  const anchors = eachOf(offered, (anchor) => {
    if (anchor.kind !== 'custom' || anchor.type !== 'shadow-log-inclusion') {
      return [checkOutside(anchor, ofBundle, outside)];
    }
    const { origin, size: treeSize } = checkLogAnchor(anchor, anchored);
    const ofCheckpoint = { message: utf8(String(anchor.checkpoint)), signers };
    const inner = Array.isArray(anchor.anchors) ? anchor.anchors : [];
    return [
      { kind: 'custom', ok: true, origin, treeSize, ...(recorders && { ofRecorder: true as const }) },
      ...checkCosignatures(String(anchor.checkpoint), witnesses, [...signers, ...(recorders ?? [])]),
      ...eachOf(inner, (witness) => [checkOutside(witness, ofCheckpoint, outside)]),
    ];
  });
  const levels = anchors.flatMap(({ trustLevel }) => trustLevel ?? []);
  const anchoredAt = earliestTime(anchors);
  const [trustLevel = 'SELF_SIGNED'] = levels.sort((a, b) => trustLevelRank(b) - trustLevelRank(a));
  return { trustLevel, anchors, ...(anchoredAt && { anchoredAt }) };
}

export function earliestTime(anchors: AnchorResult[]): string | undefined {
  return anchors.flatMap(({ anchoredAt }) => anchoredAt ?? []).sort()[0];
}

/** Whatever `check` throws is the reason why that one anchor fails. */
function eachOf(offered: unknown[], check: (anchor: JsonObject) => AnchorResult[]): AnchorResult[] {
  const results = offered.slice(0, MAX_ANCHORS).flatMap((anchor) => {
    if (!isObject(anchor) || typeof anchor.kind !== 'string')
      return failed('unknown', 'the anchor has no kind');
    try {
      if (JSON.stringify(anchor).length <= MAX_ANCHOR_LENGTH) return check(anchor);
      return failed(anchor.kind, 'the anchor is over 256 KB');
    } catch (error) {
      return failed(anchor.kind, messageOf(error));
    }
  });
  if (offered.length <= MAX_ANCHORS) return results;
  return [...results, failed('unknown', `anchors after the first ${MAX_ANCHORS} are not checked`)];
}

function failed(kind: string, reason: string): AnchorResult {
  return { kind, ok: false, reason };
}

function checkOutside(anchor: JsonObject, subject: Subject, outside: OutsideCheck | undefined): AnchorResult {
  const { kind } = anchor;
  if (kind !== 'rfc3161-tsa' && kind !== 'rekor')
    throw new Error('this version does not check anchors of this kind');
  if (!outside) throw new Error('outside anchors were not checked');
  return { kind, ...outside(anchor, subject), covers: subject.batchRoot ? 'bundle' : 'events' };
}

function checkLogAnchor(
  anchor: JsonObject,
  { batchRoot, signers, recorders = signers, hashBeforeSeal: hash }: Anchored,
): Checkpoint {
  const { leaf_index: index, proof } = anchor;
  if (anchor.batch_root !== batchRoot) throw new Error('it names another bundle');
  if (!isHash(hash)) throw new Error('only a hardened bundle can be proved in a log');
  if (typeof index !== 'number' || !Array.isArray(proof) || !proof.every(isHash)) {
    throw new Error('the proof is malformed');
  }
  const checkpoint = openSignedByAny(String(anchor.checkpoint), recorders);
  if (checkInclusion(hashLeaf(hash), index, proof, checkpoint)) return checkpoint;
  throw new Error('the proof does not lead to the checkpoint');
}

function openSignedByAny(note: string, signers: readonly PublicKey[]): Checkpoint {
  let cause: unknown;
  for (const signer of signers) {
    try {
      return openCheckpoint(note, signer);
    } catch (error) {
      cause ??= error;
    }
  }
  throw new Error(`bad checkpoint: ${messageOf(cause)}`, { cause });
}

export function isHash(value: unknown): value is string {
  return typeof value === 'string' && /^[0-9a-f]{64}$/.test(value);
}
