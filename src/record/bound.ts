// Keeps a payload to a size that is worth storing. What is cut is named by its length and hash.
import { sha256 } from '#crypto';
import { isObject, type Json, type JsonObject } from '../json.ts';

/** In UTF-16 units, as are all lengths here. */
const MAX_STRING = 256 * 1024;
export const MAX_PAYLOAD = 4 * MAX_STRING;
const SHORTEST_EXCERPT = 1024;

/** Takes redacted data: cutting first could leave half of a secret that no rule then knows. */
export function bound(data: JsonObject): JsonObject {
  if (sizeOf(data) <= MAX_STRING) return data;
  for (let limit = MAX_STRING; limit >= SHORTEST_EXCERPT; limit /= 4) {
    if (sizeOf(data, limit) <= MAX_PAYLOAD) return cutStrings(data, limit) as JsonObject;
  }
  // Many small values: each large member becomes an excerpt of its JSON text.
  const limit = MAX_STRING / Object.keys(data).length;
  return mapMembers(data, (value) => (sizeOf(value) > limit ? excerpt(JSON.stringify(value), limit) : value));
}

/** Roughly the length of its JSON text, were no string longer than `limit`. */
function sizeOf(value: Json, limit = Number.POSITIVE_INFINITY): number {
  if (typeof value === 'string') return Math.min(value.length, limit);
  if (typeof value !== 'object' || value === null) return 4;
  let size = 2;
  if (Array.isArray(value)) for (const item of value) size += 3 + sizeOf(item, limit);
  else for (const name in value) size += 4 + name.length + sizeOf(value[name] as Json, limit);
  return size;
}

function cutStrings(value: Json, limit: number): Json {
  if (typeof value === 'string') return excerpt(value, limit);
  if (Array.isArray(value)) return value.map((item) => cutStrings(item, limit));
  return isObject(value) ? mapMembers(value, (member) => cutStrings(member, limit)) : value;
}

function mapMembers(object: JsonObject, change: (value: Json) => Json): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]));
}

function excerpt(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2);
  const start = text.slice(0, half).replace(/[\ud800-\udbff]$/, '');
  const end = text.slice(-half).replace(/^[\udc00-\udfff]/, '');
  return `${start}\n[cut from ${Buffer.byteLength(text)} bytes, sha256:${sha256(text)}]\n${end}`;
}
