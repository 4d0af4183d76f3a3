// OTLP's scalars and attributes as plain JSON, the same whether they came as JSON or as protobuf.
import { ShadowError } from '../../error.ts';
import { asObject, asObjects, asString, type Json, type JsonObject, mayHaveLongInteger } from '../../json.ts';
import { toPlainJson } from '../../ledger/capture.ts';

/** Protobuf's own limit of 100 messages comes to about this many levels of a map. */
const MAX_DEPTH = 30;

export function attributesOf(list: unknown, depth = 0): JsonObject {
  // Without a prototype, any key is only a key.
  const attributes: JsonObject = Object.create(null);
  for (const { key, value } of asObjects(list)) attributes[asString(key) ?? ''] = plainValueOf(value, depth);
  return attributes;
}

/** Only own members count: protobufjs gives the others their defaults. */
export function plainValueOf(any: unknown, depth = 0): Json {
  if (depth > MAX_DEPTH) return `[not recorded: nested more than ${MAX_DEPTH} levels deep]`;
  for (const kind of Object.keys(asObject(any))) {
    const value = (any as Record<string, unknown>)[kind];
    if (value === null || value === undefined) continue;
    switch (kind) {
      case 'stringValue':
        return textOf(value);
      case 'boolValue':
        return value === true || value === 'true';
      case 'intValue':
        return numberOf(value, Number.isSafeInteger);
      case 'doubleValue':
        return numberOf(value, Number.isFinite);
      case 'bytesValue':
        return value instanceof Uint8Array ? Buffer.from(value).toString('base64') : textOf(value);
      case 'arrayValue':
        return asObjects(asObject(value).values).map((item) => plainValueOf(item, depth + 1));
      case 'kvlistValue':
        return attributesOf(asObject(value).values, depth + 1);
    }
  }
  return null;
}

/** What a number cannot hold exactly stays text. */
function numberOf(value: unknown, fits: (number: number) => boolean): Json {
  const text = textOf(value);
  return fits(Number(text)) ? Number(text) : text;
}

/** Takes a string, a number or protobufjs's Long. */
function textOf(value: unknown): string {
  const isPlain =
    typeof value === 'object' && (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype);
  if (!isPlain) return String(value);
  throw new ShadowError(
    'INPUT_INVALID',
    'an object stands where OTLP has a string or a number',
    'send OTLP/JSON',
  );
}

/** Lowercase hex. Undefined unless it has `length` bytes, not all zero. */
export function idOf(value: unknown, length: 8 | 16): string | undefined {
  const hex =
    value instanceof Uint8Array ? Buffer.from(value).toString('hex') : asString(value)?.toLowerCase();
  return hex?.length === 2 * length && /^(?!0+$)[0-9a-f]+$/.test(hex) ? hex : undefined;
}

/** Unix milliseconds from nanoseconds, with what fraction a double holds. Undefined for zero, which means unknown. */
export function timeOf(nanoseconds: unknown): number | undefined {
  const digits = textOf(nanoseconds ?? '');
  return (/^\d{1,20}$/.test(digits) && Number(`${digits}e-6`)) || undefined;
}

/** Content often arrives as JSON inside a string. Other text is returned as it is. */
export function unwrapJson(value: Json | undefined): Json | undefined {
  // A number too long for a double would lose digits.
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value) || mayHaveLongInteger(value)) return value;
  try {
    return toPlainJson(JSON.parse(value));
  } catch {
    // It only began like JSON, its sender cut it short, or it is nested too deep to store as anything but text.
    return value;
  }
}
