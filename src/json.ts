export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [name: string]: Json };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

// Lenient readers for what hosts send: a member of the wrong type counts as absent.

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** The objects in a list. */
export function asObjects(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function asCount(value: unknown): number {
  return Number.isSafeInteger(value) && (value as number) > 0 ? (value as number) : 0;
}

/** Undefined unless the text is a JSON object. */
export function parseObject(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    // The parser's own message would quote the text, which may hold a secret.
    return undefined;
  }
}

/** Cheap, and also true of some texts that have none. */
export function mayHaveLongInteger(json: string): boolean {
  return /[:,[]\s*-?\d{16}/.test(json);
}

/** Every string value, in order. It does not recurse, so no depth is too great. */
export function stringsIn(value: unknown): string[] {
  const strings: string[] = [];
  for (const stack = [value]; stack.length > 0; ) {
    const next = stack.pop();
    if (typeof next === 'string') strings.push(next);
    else if (typeof next === 'object' && next !== null)
      for (const inner of Object.values(next)) stack.push(inner);
  }
  return strings.reverse();
}
