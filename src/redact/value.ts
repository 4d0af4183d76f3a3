import { isObject, type Json, type JsonObject } from '../json.ts';
import { isSecretData } from './literals.ts';
import { isDescriptive, type Secrecy, secrecyOf } from './names.ts';
import { looksGenerated } from './randomness.ts';
import { isCardNumber } from './rules/cards.ts';
import { redactArguments } from './rules/commands.ts';
import { blank, MARKER } from './spans.ts';
import { MAX_PASSES, mayMatch } from './text.ts';

/** Takes plain JSON, at most 100 levels deep, with well-formed strings. */
export type Redactor = (value: Json) => Json;

/** Applies `redactText` to every string and member name, and adds the rules that need the value's structure. */
export function redactorOf(redactText: (text: string) => string): Redactor {
  const plainNames = new Set<string>();

  function visit(value: Json, secrecy: Secrecy | undefined): Json {
    if (typeof value === 'string') {
      return secrecy && isSecretData(secrecy, value) ? blank(value) : redactText(value);
    }
    if (typeof value === 'number') return isSecretNumber(value, secrecy) ? MARKER : value;
    if (typeof value !== 'object' || value === null) return value;
    return Array.isArray(value) ? visitArray(value, secrecy) : visitObject(value, secrecy);
  }

  function visitArray(array: Json[], secrecy: Secrecy | undefined, isInList = false): Json[] {
    const items = redactArguments(holdsLongSecret(array) ? redactLines(array) : array);
    let copy: Json[] | undefined;
    for (let i = 0; i < items.length; i++) {
      const item = items[i] as Json;
      const own = secrecy ?? (i === 1 ? secrecyOfTuple(items, isInList) : undefined);
      const redacted = Array.isArray(item) ? visitArray(item, own, true) : visit(item, own);
      if (redacted === item) continue;
      copy ??= [...items];
      copy[i] = redacted;
    }
    return copy ?? items;
  }

  /** Node's requests and responses hold their headers a second time, as one list of names and values by turns. */
  function visitRawHeaders(items: Json[], outer: Secrecy | undefined): Json[] {
    const redacted = items.map((item, i) =>
      visit(item, i % 2 ? (secrecyOfName(items[i - 1]) ?? outer) : undefined),
    );
    return redacted.every((item, i) => item === items[i]) ? items : redacted;
  }

  /** Redaction keeps line breaks, so the joined text splits back into the same items. */
  function redactLines(items: string[]): string[] {
    const text = items.join('\n');
    const redacted = redactText(text);
    if (redacted === text) return items;
    const lines = redacted.split('\n');
    let next = 0;
    return items.map((item) => {
      const first = next;
      next += item.split('\n').length;
      return lines.slice(first, next).join('\n');
    });
  }

  /** Whether a name neither is nor announces a secret. The same few names come in event after event. */
  function isPlainName(name: string): boolean {
    if (plainNames.has(name)) return true;
    if (name.length > 64 || secrecyOfName(name) || redactText(name) !== name) return false;
    if (plainNames.size === 4096) plainNames.clear();
    plainNames.add(name);
    return true;
  }

  function visitObject(object: JsonObject, outer: Secrecy | undefined, each?: Secrecy): JsonObject {
    let copy: JsonObject | undefined;
    let hasSecretName = false;
    for (const name in object) {
      const value = object[name] as Json;
      const isPlain = isPlainName(name);
      const redacted = isDataOfSecret(object, name, value)
        ? visitObject(value, undefined, 'secret')
        : name === 'rawHeaders' && Array.isArray(value)
          ? visitRawHeaders(value, outer)
          : visit(value, each ?? secrecyOfMember(object, name, outer, isPlain));
      hasSecretName ||= !isPlain && redactText(name) !== name;
      if (redacted === value) continue;
      // Spreading makes `__proto__` an own member of the copy, so assigning to it sets no prototype.
      copy ??= { ...object };
      copy[name] = redacted;
    }
    return hasSecretName ? redactNames(copy ?? object) : (copy ?? object);
  }

  /** Names that become equal are numbered, so that no member is lost. */
  function redactNames(object: JsonObject): JsonObject {
    const members = new Map<string, Json>();
    let number = 1;
    for (const [name, value] of Object.entries(object)) {
      const redacted = redactText(name);
      let unique = redacted;
      while (unique !== name && (members.has(unique) || Object.hasOwn(object, unique))) {
        unique = `${redacted} (${++number})`;
      }
      members.set(unique, value);
    }
    return Object.fromEntries(members);
  }

  // As in text, what is left after one pass can read as a secret in the next.
  return (value) => {
    let current = value;
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      const next = visit(current, undefined);
      if (next === current) break;
      current = next;
    }
    return current;
  };
}

function secrecyOfName(name: Json | undefined): Secrecy | undefined {
  return typeof name === 'string' && mayMatch(name) ? secrecyOf(name) : undefined;
}

function secrecyOfMember(
  object: JsonObject,
  name: string,
  outer: Secrecy | undefined,
  isPlain: boolean,
): Secrecy | undefined {
  const own = isPlain ? undefined : secrecyOfName(name);
  if (own) return typeof object[name] === 'number' && /pin$|otp$/i.test(name) ? 'secret' : own;
  if ((name === 'value' || name === 'text') && isPasswordField(object)) return 'secret';
  if (name === 'value' || name === 'Value') {
    return secrecyOfName(object.name ?? object.key ?? object.Name ?? object.Key) ?? outer;
  }
  // The private members of a JSON Web Key.
  if (name.length <= 2 && 'kty' in object && /^(?:[dpqk]|d[pq]|qi)$/.test(name)) return 'secret';
  if (!outer || outer === 'faint' || isDescriptive(name)) return undefined;
  return outer === 'secret' ? outer : 'possible';
}

/** In Kubernetes. */
function isDataOfSecret(object: JsonObject, name: string, value: Json): value is JsonObject {
  return (name === 'data' || name === 'stringData') && object.kind === 'Secret' && isObject(value);
}

/** What a browser tool is told to type, and where. */
function isPasswordField(object: JsonObject): boolean {
  const field = object.element ?? object.selector ?? object.label ?? object.type;
  return typeof field === 'string' && /password/i.test(field);
}

/** `['Cookie', 'a=b']` is a header, but `['password', 'email']` is a list of names. In a list, a pair is a Map's entry. */
function secrecyOfTuple(items: Json[], isInList: boolean): Secrecy | undefined {
  const [name, value] = items;
  if (items.length !== 2 || typeof name !== 'string') return undefined;
  const secrecy = name.includes(' ') ? undefined : secrecyOfName(name);
  if (!secrecy || isInList) return secrecy;
  return typeof value === 'string' && (/[ =]/.test(value) || looksGenerated(value, 6)) ? secrecy : undefined;
}

function isSecretNumber(value: number, secrecy: Secrecy | undefined): boolean {
  if (secrecy === 'secret') return value >= 100;
  if (secrecy === 'likely' && value >= 100_000) return Number.isInteger(value);
  return value >= 1e13 && Number.isSafeInteger(value) && isCardNumber(String(value));
}

/** Whether the items may be lines, as in a patch, with a secret that its own line does not give away. */
function holdsLongSecret(items: Json[]): items is string[] {
  return items.some(needsOtherLines) && items.every((item) => typeof item === 'string');
}

function needsOtherLines(item: Json): boolean {
  return typeof item === 'string' && /PRIVATE KEY|kind: Secret|value: |: [|>]/.test(item);
}
