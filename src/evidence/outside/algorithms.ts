// The keys and algorithms that are accepted. One list serves Node and browsers, so both give one answer.
import { verifySignature } from '#crypto';
import { toHex, toNumber } from '../encoding.ts';
import type { Curve, HashName, OutsideKey } from '../scheme.ts';
import {
  type AlgorithmIdentifier,
  AsnConvert,
  RSAPublicKey,
  RsaSaPssParams,
  SubjectPublicKeyInfo,
} from './asn1.ts';
import { parseDer } from './der.ts';

export const HASH_IDS: Record<HashName, string> = {
  sha256: '2.16.840.1.101.3.4.2.1',
  sha384: '2.16.840.1.101.3.4.2.2',
  sha512: '2.16.840.1.101.3.4.2.3',
};

const RSA = '1.2.840.113549.1.1.1';
const RSA_PSS = '1.2.840.113549.1.1.10';
const ECDSA = '1.2.840.10045.2.1';
const ED25519 = '1.3.101.112';

/** CMS may name only the type of key, and leave the hash to the signer's digest algorithm. */
const SIGNATURES: Record<string, [OutsideKey['type'], HashName?]> = {
  [RSA]: ['rsa'],
  [RSA_PSS]: ['rsa'],
  '1.2.840.113549.1.1.11': ['rsa', 'sha256'],
  '1.2.840.113549.1.1.12': ['rsa', 'sha384'],
  '1.2.840.113549.1.1.13': ['rsa', 'sha512'],
  [ECDSA]: ['ecdsa'],
  '1.2.840.10045.4.3.2': ['ecdsa', 'sha256'],
  '1.2.840.10045.4.3.3': ['ecdsa', 'sha384'],
  '1.2.840.10045.4.3.4': ['ecdsa', 'sha512'],
  [ED25519]: ['ed25519', 'sha512'],
};

/** By the DER of the curve's identifier. */
const CURVES: Record<string, Curve> = {
  '06082a8648ce3d030107': 'P-256',
  '06052b81040022': 'P-384',
  '06052b81040023': 'P-521',
};

export function hashNamed({ algorithm }: AlgorithmIdentifier): HashName {
  const name = (Object.keys(HASH_IDS) as HashName[]).find((known) => HASH_IDS[known] === algorithm);
  if (name) return name;
  throw new Error(`the hash ${algorithm} is not SHA-256, SHA-384 or SHA-512`);
}

export function parseKey(spki: Uint8Array): OutsideKey {
  return keyOf(parseDer(spki, SubjectPublicKeyInfo, 'the public key'));
}

export function keyOf(info: SubjectPublicKeyInfo): OutsideKey {
  const { algorithm, parameters } = info.algorithm;
  const spki = new Uint8Array(AsnConvert.serialize(info));
  const point = new Uint8Array(info.subjectPublicKey);
  const curve = parameters && CURVES[toHex(new Uint8Array(parameters))];
  if (algorithm === ED25519 && point.length === 32) return { spki, type: 'ed25519', point };
  if (algorithm === ECDSA && curve) return { spki, type: 'ecdsa', curve, point };
  if (algorithm === RSA || algorithm === RSA_PSS) {
    const key = parseDer(point, RSAPublicKey, 'the RSA key');
    const [modulus, exponent] = [
      toNumber(new Uint8Array(key.modulus)),
      toNumber(new Uint8Array(key.publicExponent)),
    ];
    const bits = modulus.toString(2).length;
    if (bits >= 2048 && bits <= 16_384 && exponent < 2n ** 64n)
      return { spki, type: 'rsa', modulus, exponent };
  }
  throw new Error('the key is not RSA of 2048 bits or more, P-256, P-384, P-521 or Ed25519');
}

export function isSignedWith(
  key: OutsideKey,
  algorithm: AlgorithmIdentifier,
  message: Uint8Array,
  signature: ArrayBuffer,
  digest?: HashName,
): boolean {
  const [type, named = digest] = SIGNATURES[algorithm.algorithm] ?? [];
  const pss =
    algorithm.algorithm === RSA_PSS
      ? parseDer(algorithm.parameters ?? new Uint8Array(), RsaSaPssParams, 'the RSA-PSS algorithm')
      : undefined;
  const hash = pss ? hashNamed(pss.hashAlgorithm) : named;
  if (!type || !hash) throw new Error(`the signature algorithm ${algorithm.algorithm} is not accepted`);
  // OpenSSL would read a negative length as "any".
  const saltLength = pss && Math.max(0, Number(pss.saltLength));
  return type === key.type && verifySignature(key, { hash, saltLength }, message, new Uint8Array(signature));
}
