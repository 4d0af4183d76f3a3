// The library's functions for attestations, with keys in the forms that callers hold them. There is no default secret.
import { createHmac, createPrivateKey, timingSafeEqual } from 'node:crypto';
import { messageOf, ShadowError } from '../error.ts';
import {
  type Algorithm,
  type Attestation,
  type AttestationSigner,
  attest,
  BINDINGS,
  type Binding,
  hashJson,
} from '../evidence/attestation.ts';
import {
  type AttestationKey,
  type AttestationResult,
  type ChainResult,
  checkAttestation,
  checkChain,
  ed25519Key,
} from '../evidence/attestation-check.ts';
import { fingerprint, type PublicKey, parsePublicKey, type Signer } from '../evidence/public-key.ts';
import { toPlainJson } from '../ledger/capture.ts';
import { signerFrom } from '../ledger/keys/signer.ts';
import type { Key } from '../ledger/session/input.ts';
import { pemOf } from '../ledger/session/verify-bundle.ts';

type CamelCase<Name> = Name extends `${infer Head}_${infer Tail}`
  ? `${Head}${Capitalize<CamelCase<Tail>>}`
  : Name;

export type AttestationInput = {
  request: unknown;
  response: unknown;
  modelId: string;
  completedAtUtc?: string;
  previousHash?: string | null;
  /** By default Ed25519, or HMAC where there is only a secret. */
  mode?: Algorithm;
  /** PEM, a KeyObject, or base64 of the raw 32 bytes. */
  privateKey?: Key;
  secret?: string;
  /** By default the public key's fingerprint. */
  keyId?: string;
} & { [Name in Binding as CamelCase<Name>]?: string | null };

export interface AttestationKeys {
  /** PEM, a KeyObject, or base64 of the raw 32 bytes. */
  publicKey?: Key;
  secret?: string;
}

export interface NamedSigner extends AttestationSigner {
  keyId: string;
}

const RAW_KEY = /^[A-Za-z0-9+/]{43}=$/;
const BINDING_OPTIONS = new Map(
  BINDINGS.map((name) => [name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()), name]),
);

export function buildAttestation(input: AttestationInput): Attestation {
  const {
    request,
    response,
    modelId,
    completedAtUtc,
    previousHash,
    mode,
    privateKey,
    secret,
    keyId,
    ...bound
  } = input;
  if (request === undefined || response === undefined) throw invalid('a request and a response are needed');
  const time = new Date(completedAtUtc ?? Date.now());
  if (Number.isNaN(time.getTime())) throw invalid('completedAtUtc is not a time');
  const bindings: Attestation['bindings'] = {};
  for (const [option, hash] of Object.entries(bound)) {
    const name = BINDING_OPTIONS.get(option);
    if (!name) throw invalid(`there is no option or binding "${option}"`);
    if (hash !== null && hash !== undefined) bindings[name] = hash;
  }
  const signer = chooseSigner({ mode, privateKey, secret });
  const statement = {
    request_commitment: hashJson(toPlainJson(request)),
    output_commitment: hashJson(toPlainJson(response)),
    model_id: modelId,
    completed_at_utc: time.toISOString(),
    previous_hash: previousHash ?? null,
    key_id: keyId ?? setting('KEY_ID') ?? signer.keyId,
    bindings,
  };
  return attest(statement, signer);
}

/** Takes v1 and v2, and never throws. `response` is the response without its attestation. */
export function verifyAttestation(
  attestation: unknown,
  request: unknown,
  response: unknown,
  keys?: AttestationKeys,
): AttestationResult {
  try {
    return checkAttestation(attestation, toPlainJson(request), toPlainJson(response), keysOf(keys));
  } catch (error) {
    return { ok: false, reason: messageOf(error), checks: {} };
  }
}

/** Checks every link and every signature, and never throws. `head` is a hash that the chain must reach. */
export function verifyChain(
  attestations: unknown,
  options?: AttestationKeys & { head?: string },
): ChainResult {
  try {
    return checkChain(attestations, keysOf(options), options?.head);
  } catch (error) {
    return { ...checkChain(attestations, []), ok: false, reason: messageOf(error) };
  }
}

export function ed25519Signer({ publicKey, sign }: Signer): NamedSigner {
  return {
    algorithm: 'ed25519',
    keyId: fingerprint(publicKey),
    sign: (text) => Buffer.from(sign(Buffer.from(text))).toString('base64'),
  };
}

/** Ed25519 is deterministic, and signing again costs a third of verifying. What is signed here goes nowhere. */
export function keyOfSigner(signer: Signer): AttestationKey {
  const [key, { sign }] = [ed25519Key(signer.publicKey), ed25519Signer(signer)];
  const accepts = (text: string, signature: string): boolean => {
    const [own, given] = [Buffer.from(sign(text)), Buffer.from(signature)];
    return (own.length === given.length && timingSafeEqual(own, given)) || key.accepts(text, signature);
  };
  return { ...key, accepts };
}

/** A caller who gives any key gets no other from the environment. */
export function keysOf(given?: AttestationKeys): AttestationKey[] {
  const { publicKey, secret } =
    given?.publicKey || given?.secret
      ? given
      : { publicKey: setting('ED25519_PUBLIC_KEY'), secret: setting('SECRET') };
  return [...(publicKey ? [ed25519Key(publicKeyOf(publicKey))] : []), ...(secret ? [hmacKey(secret)] : [])];
}

function chooseSigner(given: Pick<AttestationInput, 'mode' | 'privateKey' | 'secret'>): NamedSigner {
  const isGiven = Boolean(given.privateKey || given.secret);
  const { privateKey, secret } = isGiven
    ? given
    : { privateKey: setting('ED25519_PRIVATE_KEY'), secret: setting('SECRET') };
  const mode =
    given.mode ?? (isGiven ? undefined : setting('MODE')) ?? (privateKey ? 'ed25519' : 'hmac-sha256');
  if (mode === 'ed25519' && privateKey) return signerOf(privateKey);
  if (mode === 'hmac-sha256' && secret)
    return { algorithm: mode, keyId: 'hmac', sign: (text) => hmac(secret, text) };
  const hint = 'give `privateKey` for mode ed25519, or `secret` for mode hmac-sha256';
  throw new ShadowError('KEY_MISSING', 'there is no key to sign with in this mode', hint);
}

let latest: { key: Key; signer: NamedSigner } | undefined;

/** Reading a key costs as much as signing with it, and callers pass the same one each time. */
function signerOf(key: Key): NamedSigner {
  // A Buffer can change under us.
  if (Buffer.isBuffer(key)) return signerOf(String(key));
  if (latest?.key !== key) {
    const d = rawBytes(key)?.toString('base64url');
    const parsed = d
      ? createPrivateKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', d, x: '' } })
      : key;
    latest = { key, signer: ed25519Signer(signerFrom(parsed)) };
  }
  return latest.signer;
}

function publicKeyOf(key: Key): PublicKey {
  return (rawBytes(key)?.toString('hex') as PublicKey | undefined) ?? parsePublicKey(pemOf(key));
}

function rawBytes(key: Key): Buffer | undefined {
  return typeof key === 'string' && RAW_KEY.test(key.trim()) ? Buffer.from(key, 'base64') : undefined;
}

function hmacKey(secret: string): AttestationKey {
  return {
    algorithm: 'hmac-sha256',
    accepts: (text, signature) =>
      /^[0-9a-f]{64}$/.test(signature) &&
      timingSafeEqual(Buffer.from(signature), Buffer.from(hmac(secret, text))),
  };
}

function hmac(secret: string, text: string): string {
  return createHmac('sha256', secret).update(text).digest('hex');
}

function setting(name: string): string | undefined {
  return process.env[`SHADOW_ATTESTATION_${name}`] || undefined;
}

function invalid(cause: string): ShadowError {
  return new ShadowError('INPUT_INVALID', cause, 'correct the input of buildAttestation');
}
