// The first half of the one write path: any value becomes plain JSON, loses its secrets, and is salted.
import { isUtf8 } from 'node:buffer';
import { randomBytes } from 'node:crypto';
import { sha256 } from '#crypto';
import { ShadowError } from '../error.ts';
import { canonicalize } from '../evidence/canonical.ts';
import type { Json, JsonObject } from '../json.ts';

const MAX_DEPTH = 100;

export interface Payload {
  /** The exact text that is hashed and stored. */
  text: string;
  hash: string;
}

/** The salt keeps an erased payload from being guessed from its hash. `data` is plain and already redacted. */
export function commit(data: Json): Payload {
  return commitCanonical(canonicalize(data));
}

export function commitCanonical(data: string): Payload {
  const text = `{"data":${data},"salt":"${randomHex()}"}`;
  return { text, hash: sha256(text) };
}

/**
 * Converts as `JSON.stringify` would, but keeps what that would silently lose (a Map, a Set, an Error, a
 * BigInt, NaN) and repairs half surrogate pairs. Returns the very same value when it is plain already.
 */
export function toPlainJson(value: unknown): Json {
  return convert(value, 0) ?? null;
}

function convert(value: unknown, depth: number): Json | undefined {
  switch (typeof value) {
    case 'string':
      return value.isWellFormed() ? value : value.toWellFormed();
    case 'number':
      return Number.isFinite(value) ? value : String(value);
    case 'boolean':
      return value;
    case 'bigint':
      return String(value);
    case 'object':
      return value === null ? null : convertObject(value, depth + 1);
    default:
      return undefined;
  }
}

function convertObject(value: object, depth: number): Json | undefined {
  if (depth > MAX_DEPTH) {
    throw new ShadowError(
      'LIMIT_EXCEEDED',
      `a value is nested more than ${MAX_DEPTH} levels deep, or contains itself`,
      'record a flatter summary of it',
    );
  }
  if (Array.isArray(value)) return convertItems(value, depth);
  if (ArrayBuffer.isView(value) && isA(value, Uint8Array)) return convertBytes(Buffer.from(value));
  if ('toJSON' in value && typeof value.toJSON === 'function') return convert(value.toJSON(), depth);
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype === Object.prototype) return convertMembers(value as Record<string, unknown>, depth);
  if (isA(value, ArrayBuffer)) return convertBytes(Buffer.from(value));
  if (isA(value, Map) || isA(value, Set)) return convertItems([...value], depth);
  if (isA(value, RegExp)) return String(value);
  if (hasFields(value))
    return convertItems(
      Array.from(value, ([name, value]) => ({ name, value })),
      depth,
    );
  const described = isA(value, Error) && {
    name: value.name,
    message: value.message,
    cause: value.cause,
    // An AggregateError's are not enumerable.
    ...(Object.hasOwn(value, 'errors') && { errors: (value as AggregateError).errors }),
  };
  return convertMembers({ ...value, ...described }, depth);
}

/** Also knows a value of another context, as from `node:vm` or under Jest, which `instanceof` does not. */
function isA<Instance extends object>(
  value: object,
  type: { name: string; prototype: Instance },
): value is Instance {
  return (
    Object.prototype.isPrototypeOf.call(type.prototype, value) ||
    Object.prototype.toString.call(value) === `[object ${type.name}]`
  );
}

/** Redaction judges a `value` by its `name`. Not `instanceof`, which would load `fetch`, and miss a package's own. */
function hasFields(value: object): value is Iterable<[string, unknown]> {
  return (
    /^\[object (Headers|FormData|URLSearchParams)\]$/.test(Object.prototype.toString.call(value)) &&
    Symbol.iterator in value
  );
}

/** Bytes that are text stay text, since base64 would hide their secrets from redaction and erasure. */
function convertBytes(bytes: Buffer): JsonObject {
  return isUtf8(bytes) ? { utf8: bytes.toString() } : { base64: bytes.toString('base64') };
}

function convertItems(items: unknown[], depth: number): Json[] {
  let copy: unknown[] | undefined;
  for (let i = 0; i < items.length; i++) {
    const item = convert(items[i], depth) ?? null;
    if (item === items[i]) continue;
    copy ??= [...items];
    copy[i] = item;
  }
  return (copy ?? items) as Json[];
}

function convertMembers(object: Record<string, unknown>, depth: number): JsonObject {
  let copy: Record<string, unknown> | undefined;
  for (const name in object) {
    const original = object[name];
    const member = convert(original, depth);
    if (member === original && member !== undefined && name.isWellFormed()) continue;
    // Spreading makes `__proto__` an own member of the copy, so assigning to it sets no prototype.
    copy ??= { ...object };
    if (member === undefined || !name.isWellFormed()) delete copy[name];
    if (member !== undefined) copy[name.toWellFormed()] = member;
  }
  return (copy ?? object) as JsonObject;
}

const SALT_LENGTH = 32;
let salts = '';
let saltAt = 0;

/** 32 digits. One call to the system serves many events. The pool starts small, since a hook needs only one. */
export function randomHex(): string {
  if (saltAt === salts.length) {
    salts = randomBytes(Math.min(8192, Math.max(64, salts.length * 2))).toString('hex');
    saltAt = 0;
  }
  saltAt += SALT_LENGTH;
  return salts.slice(saltAt - SALT_LENGTH, saltAt);
}
