// The `aex-attestation` format: a signed commitment to one request and its response. Shadow issues v2, and reads v1 too.
import { sha256 } from '#crypto';
import { ShadowError } from '../error.ts';
import { isObject, type Json, type JsonObject } from '../json.ts';
import { canonicalizeV1 } from './canonical.ts';

const ATTESTATION_V1 = 'aex-attestation/v1';
export const ATTESTATION_V2 = 'aex-attestation/v2';
const DOMAIN = 'shadow-attestation';

/** In the order in which v1 signs them. */
export const BINDINGS = [
  'dictionary_hash',
  'citation_registry_sha256',
  'proxy_schema_sha256',
  'original_content_hash',
  'policy_invariance_score_sha256',
  'adverse_action_notice_sha256',
  'sampling_seed_commitment_sha256',
  'evidence_partition_scheme_sha256',
  'heterogeneity_commitment_sha256',
  'claim_type_sha256',
  'bian_coverage_sha256',
  'eticas_taxonomy_sha256',
  'sive_fixture_set_sha256',
  'calibration_ranking_split_sha256',
] as const;
export type Binding = (typeof BINDINGS)[number];

export type Algorithm = 'ed25519' | 'hmac-sha256';

/** What a signer vouches for. */
export type Statement = {
  request_commitment: string;
  output_commitment: string;
  model_id: string;
  completed_at_utc: string;
  previous_hash: string | null;
  key_id: string;
  bindings: { [Name in Binding]?: string };
};

export type Attestation = Statement & {
  version: typeof ATTESTATION_V2;
  domain: typeof DOMAIN;
  algorithm: Algorithm;
  mode: Algorithm;
  signature: string;
};

export interface AttestationSigner {
  algorithm: Algorithm;
  /** Padded base64 for Ed25519, hex for HMAC. */
  sign(text: string): string;
}

/** In the order in which v1 signs them. */
const SHARED_MEMBERS = [
  'version',
  'mode',
  'request_commitment',
  'output_commitment',
  'model_id',
  'completed_at_utc',
  'previous_hash',
  'key_id',
];
const V1_MEMBERS = [...SHARED_MEMBERS, ...BINDINGS, 'signature'];
const V2_MEMBERS = [...SHARED_MEMBERS, 'domain', 'algorithm', 'bindings', 'signature'];

/** A commitment to a request or a response, or the hash by which the next attestation names this one. */
export function hashJson(value: Json): string {
  return sha256(canonicalizeV1(value));
}

export function attest(statement: Statement, signer: AttestationSigner): Attestation {
  const { algorithm } = signer;
  const signature = signer.sign(textOfV2(statement, algorithm));
  return { version: ATTESTATION_V2, domain: DOMAIN, algorithm, mode: algorithm, ...statement, signature };
}

/** Throws if the attestation has another shape than its version allows, since that part would be unsigned. */
export function signedTextOf(attestation: JsonObject): string {
  const { version, domain, algorithm, mode } = attestation;
  if (version !== ATTESTATION_V1 && version !== ATTESTATION_V2) {
    throw malformed(`its version is neither ${ATTESTATION_V1} nor ${ATTESTATION_V2}`);
  }
  const members = version === ATTESTATION_V1 ? V1_MEMBERS : V2_MEMBERS;
  const stray = Object.keys(attestation).find((name) => !members.includes(name));
  if (stray !== undefined) throw malformed(`no signature covers its member "${stray.slice(0, 40)}"`);
  if (version === ATTESTATION_V1) return textOfV1(attestation);
  if (domain !== DOMAIN) throw malformed(`its domain is not ${DOMAIN}`);
  if (mode !== algorithm) throw malformed('its mode and its algorithm differ');
  return textOfV2(attestation as Statement, algorithm as Algorithm);
}

export function algorithmOf({ mode = 'hmac-sha256' }: JsonObject): Json {
  return mode;
}

function textOfV1(attestation: JsonObject): string {
  const given: JsonObject = {
    ...attestation,
    mode: algorithmOf(attestation),
    previous_hash: attestation.previous_hash ?? '',
  };
  const names = [...SHARED_MEMBERS, ...BINDINGS.filter((name) => (given[name] ?? '') !== '')];
  // With a bar inside a value, one signed text could be split into members in two ways.
  const unfit = names.find((name) => typeof given[name] !== 'string' || given[name].includes('|'));
  if (unfit) throw malformed(`${unfit} must be text without "|"`);
  return names.map((name) => given[name]).join('|');
}

const isHash = (value: unknown): boolean => typeof value === 'string' && /^[0-9a-f]{64}$/.test(value);
const isId = (value: unknown): boolean => typeof value === 'string' && /^[ -~]{1,200}$/.test(value);

function textOfV2(statement: Statement, algorithm: Algorithm): string {
  const {
    request_commitment,
    output_commitment,
    model_id,
    completed_at_utc,
    previous_hash,
    key_id,
    bindings,
  } = statement;
  if (!isHash(request_commitment) || !isHash(output_commitment))
    throw malformed('a commitment is not a hash');
  if (previous_hash !== null && !isHash(previous_hash)) {
    throw malformed('previous_hash must be null or 64 lowercase hex digits');
  }
  if (!isId(model_id) || !isId(key_id)) {
    throw malformed('model_id and key_id must each be 1 to 200 printable ASCII characters');
  }
  if (typeof completed_at_utc !== 'string') throw malformed('completed_at_utc is not a time');
  if (!isObject(bindings)) throw malformed('bindings is not an object');
  for (const [name, hash] of Object.entries(bindings)) {
    if (!BINDINGS.includes(name as Binding)) throw malformed(`there is no binding "${name.slice(0, 40)}"`);
    if (!isHash(hash)) throw malformed(`${name} must be 64 lowercase hex digits`);
  }
  return canonicalizeV1({
    algorithm,
    bindings,
    completed_at_utc,
    domain: DOMAIN,
    key_id,
    model_id,
    output_commitment,
    previous_hash,
    request_commitment,
    wire_version: ATTESTATION_V2,
  });
}

function malformed(cause: string): ShadowError {
  return new ShadowError('INPUT_INVALID', `the attestation is malformed: ${cause}`, 'correct that member');
}
