// The checks that follow a good signature. v1 leaves several members unsigned: a hardened bundle
// must agree with its seal on all of them, and a plain one can only be compared with itself.
import { isObject, type JsonObject } from '../json.ts';
import { canonicalizeV1 } from './canonical.ts';
import { HARDENED, type SealTerms, SPEC_VERSION } from './format.ts';
import { MAX_LINKS } from './key-chain.ts';
import type { PayloadTally } from './payloads.ts';
import { isPublicKey, type PublicKey } from './public-key.ts';
import { Refusal } from './refusal.ts';
import type { Warning } from './verification.ts';

const MEMBERS = [
  'bundle_version',
  'spec_version',
  'header',
  'events',
  'payloads',
  'batch_root',
  'signatures',
  'external_anchors',
  'anchor_errors',
];

export const UNSIGNED_IN_PLAIN = [
  'spec_version',
  'header.session_ended_at_utc',
  'signatures[0].key_id',
  'signatures[0].signed_at_utc',
  'events[].payload_ref',
];

/** A bundle whose outer shape has been checked. */
export interface Parts {
  bundle: JsonObject;
  header: JsonObject;
  signatures: unknown[];
  last: JsonObject;
}

export function isHardened(header: JsonObject): boolean {
  const writer = isObject(header.schema_versions) ? header.schema_versions.attest_core : undefined;
  if (typeof writer !== 'string' || !/\+hardened\.\d+$/.test(writer)) return false;
  if (writer.endsWith(HARDENED)) return true;
  throw new Refusal('bundle_unsupported_version', 'A newer Shadow wrote this bundle. Upgrade to verify it.');
}

/** The terms of the seal, if `event` is one. Nothing in them is proven until the signature is. */
export function sealTermsOf(event: unknown): SealTerms | undefined {
  const seal = isObject(event) && isObject(event.extensions) ? event.extensions.seal : undefined;
  const isWhole =
    isObject(seal) &&
    isPublicKey(seal.public_key) &&
    isObject(seal.payload_refs) &&
    (seal.recorded_by === undefined || isKeyList(seal.recorded_by)) &&
    Array.isArray(seal.omitted) &&
    seal.omitted.every(
      (range) => Array.isArray(range) && range.length === 2 && range.every(Number.isInteger),
    );
  return isWhole ? (seal as SealTerms) : undefined;
}

function isKeyList(value: unknown): boolean {
  return (
    Array.isArray(value) && value.length > 0 && value.length <= MAX_LINKS + 1 && value.every(isPublicKey)
  );
}

export function checkAgainstSeal(parts: Parts, seal: SealTerms | undefined, signer: PublicKey): void {
  const { bundle, header, signatures, last } = parts;
  if (!seal) throw new Refusal('seal_mismatch', 'The last event is not the seal that this profile requires.');

  const { key_id, signed_at_utc } = seal;
  const { signature } = signatures[0] as { signature: string };
  const sealedSignatures = canonicalizeV1([{ algorithm: 'ed25519', key_id, signature, signed_at_utc }]);
  const agreements: [string, boolean][] = [
    ['The signing key', seal.public_key === signer],
    ['The type of the last event', last.event_type === (seal.ended_at_utc ? 'session_end' : 'seal.partial')],
    ['spec_version', bundle.spec_version === SPEC_VERSION],
    ['The end time', header.session_ended_at_utc === seal.ended_at_utc],
    ['The signature block', canonicalizeV1(signatures as JsonObject[]) === sealedSignatures],
    ['The absence of payloads', bundle.payloads !== undefined],
    ['The form of the anchors', [bundle.external_anchors, bundle.anchor_errors].every(isListOrAbsent)],
    ...unknownMembers(bundle).map((name): [string, boolean] => [`The member ${name}`, false]),
  ];
  const [what] = agreements.find(([, agrees]) => !agrees) ?? [];
  if (what) throw new Refusal('seal_mismatch', `${what} is not what was sealed.`);
}

function isListOrAbsent(value: unknown): boolean {
  return value === undefined || Array.isArray(value);
}

export function warningsForPlain(
  { bundle, header, signatures, last }: Parts,
  tally: PayloadTally,
): Warning[] {
  const warnings: Warning[] = [];
  const signedEnd = last.event_type === 'session_end' ? last.ts_utc : null;
  if ((header.session_ended_at_utc ?? null) !== signedEnd) {
    const signed = signedEnd === null ? 'show no end' : `end at ${signedEnd}`;
    const message = `The unsigned end time is ${header.session_ended_at_utc}, but the signed events ${signed}.`;
    warnings.push({ code: 'end_time_mismatch', message });
  }
  if (tally.firstStrayRef !== undefined) {
    const message = `The unsigned payload_ref of event ${tally.firstStrayRef} names other content than its signed hash.`;
    warnings.push({ code: 'payload_ref_mismatch', message, seq: tally.firstStrayRef });
  }
  if (signatures.length > 1) {
    warnings.push({ code: 'extra_signatures', message: 'Signatures after the first were not checked.' });
  }
  if (bundle.spec_version !== undefined && bundle.spec_version !== SPEC_VERSION) {
    warnings.push({
      code: 'spec_version_unknown',
      message: `The unsigned spec_version is not ${SPEC_VERSION}.`,
    });
  }
  for (const name of unknownMembers(bundle)) {
    warnings.push({ code: 'unknown_member', message: `The member ${name} is unknown and unsigned.` });
  }
  return warnings;
}

function unknownMembers(bundle: JsonObject): string[] {
  return Object.keys(bundle)
    .filter((name) => !MEMBERS.includes(name))
    .map((name) => JSON.stringify(name));
}
