// Reads a JSON object whose arrays may be larger than any string can be. One pass over the bytes cuts
// the top-level arrays into slices and counts member names; JSON.parse does the rest, a slice at a time.
import { messageOf } from '../error.ts';
import { isObject } from '../json.ts';
import { Refusal } from './refusal.ts';

const MAX_DEPTH = 256;
/** Small enough that a parsed slice is collected young. */
const SLICE_BYTES = 64 * 1024;

/** Allocating for each line would cost more than scanning it. */
const scratch = new Uint8Array(16 * 1024);
const encoder = new TextEncoder();

const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];
const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const OPEN_ARRAY = 0x5b;
const BACKSLASH = 0x5c;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

/** Some whole elements of an array, without the commas around them. */
interface Slice {
  from: number;
  to: number;
  elements: number;
  names: number;
}

/** An array that is parsed as it is walked. Like a walk, `at(-1)` may throw a Refusal. */
export class SlicedArray implements Iterable<unknown> {
  readonly length: number;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly slices: Slice[],
  ) {
    this.length = slices.reduce((sum, slice) => sum + slice.elements, 0);
  }

  *[Symbol.iterator](): Iterator<unknown> {
    for (const slice of this.slices) yield* this.#parse(slice);
  }

  at(last: -1): unknown {
    return this.#parse(this.slices.at(last) as Slice).at(last);
  }

  #parse({ from, to, elements, names }: Slice): unknown[] {
    const items = parse(`[${decode(this.bytes.subarray(from, to))}]`, names) as unknown[];
    if (items.length !== elements) throw unreadable('an array has a stray comma');
    return items;
  }
}

export type Sequence = unknown[] | SlicedArray;

export function isSequence(value: unknown): value is Sequence {
  return Array.isArray(value) || value instanceof SlicedArray;
}

/**
 * The members named in `lazy` come back as SlicedArrays if they are long, and are checked only as they
 * are walked. Throws a Refusal on bad input.
 */
export function parseSliced(file: Uint8Array, lazy = ['events', 'payloads']): unknown {
  const bytes = BYTE_ORDER_MARK.every((byte, i) => file[i] === byte) ? file.subarray(3) : file;
  // As Windows PowerShell's `>` saves it.
  if (bytes[0] === 0xff) throw unreadable('it is not UTF-8 text');
  const { arrays, names } = scan(bytes);
  // The nth array stands in the outline as `[n]`.
  let outline = '';
  let position = 0;
  let outlineNames = names;
  for (const [n, slices] of arrays.entries()) {
    outline += decode(bytes.subarray(position, (slices[0] as Slice).from)) + n;
    position = (slices.at(-1) as Slice).to;
    for (const slice of slices) outlineNames -= slice.names;
  }
  const root = parse(outline + decode(bytes.subarray(position)), outlineNames);
  if (!isObject(root)) return root;

  const resolve = (name: string, value: unknown): unknown => {
    if (!Array.isArray(value) || value.length === 0) return value;
    const slices = arrays[value[0]] as Slice[];
    const array = new SlicedArray(bytes, slices);
    return slices.length > 1 && lazy.includes(name) ? array : [...array];
  };
  return Object.fromEntries(Object.entries(root).map(([name, value]) => [name, resolve(name, value)]));
}

/** The same checks for a text that needs no slicing, such as one line. */
export function parseShort(text: string): unknown {
  if (text.length > scratch.length / 3) return parseSliced(encoder.encode(text), []);
  return parse(text, scan(scratch.subarray(0, encoder.encodeInto(text, scratch).written)).names);
}

/** Finds the non-empty arrays that are members of the root object, and counts all member names. */
function scan(bytes: Uint8Array): { arrays: Slice[][]; names: number } {
  const arrays: Slice[][] = [];
  let slices: Slice[] | undefined;
  let depth = 0;
  let names = 0;
  let from = 0;
  let namesBefore = 0;
  let commas = 0;
  let isInObject = false;
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

  for (let i = 0; i < bytes.length; i++) {
    const byte = bytes[i];
    if (byte === QUOTE) {
      i = endOfString(bytes, words, i + 1);
    } else if (byte === COLON) {
      names++;
    } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
      if (++depth > MAX_DEPTH) throw unreadable(`it is nested more than ${MAX_DEPTH} levels deep`);
      if (depth === 1) isInObject = byte === OPEN_OBJECT;
      if (depth === 2 && isInObject && byte === OPEN_ARRAY)
        [slices, from, namesBefore, commas] = [[], i + 1, names, 0];
    } else if (byte === COMMA && depth === 2 && slices) {
      commas++;
      if (i - from < SLICE_BYTES) continue;
      slices.push({ from, to: i, elements: commas, names: names - namesBefore });
      [from, namesBefore, commas] = [i + 1, names, 0];
    } else if ((byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) && depth-- === 2 && slices) {
      slices.push({ from, to: i, elements: commas + 1, names: names - namesBefore });
      if (slices.length > 1 || !bytes.subarray(from, i).every((space) => space <= 0x20)) arrays.push(slices);
      slices = undefined;
    }
  }
  if (depth > 0) throw unreadable('it ends before the JSON does');
  return { arrays, names };
}

/** Most of a bundle is inside strings, so those are passed four bytes at a time. */
function endOfString(bytes: Uint8Array, words: DataView, from: number): number {
  const { length } = bytes;
  let at = from;
  while (at < length) {
    for (; at + 4 <= length; at += 4) {
      // A byte of either is zero where the word has a quote or a backslash.
      const word = words.getInt32(at, true);
      const quotes = word ^ 0x22222222;
      const slashes = word ^ 0x5c5c5c5c;
      if ((((quotes - 0x01010101) & ~quotes) | ((slashes - 0x01010101) & ~slashes)) & 0x80808080) break;
    }
    while (at < length && bytes[at] !== QUOTE && bytes[at] !== BACKSLASH) at++;
    if (bytes[at] === QUOTE) break;
    at += 2;
  }
  return at;
}

/** JSON.parse keeps the last of two members with one name, and other readers keep the first. */
function parse(text: string, names: number): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    // The engine's own message differs between browsers, and quotes the text.
    throw unreadable(
      text.trim() ? 'it is not valid JSON, so it is another kind of file or was damaged' : 'it is empty',
    );
  }
  if (countNames(value) === names) return value;
  throw new Refusal('duplicate_member', 'An object has two members of one name, so readers would disagree.');
}

function countNames(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  let names = 0;
  if (Array.isArray(value)) for (const item of value) names += countNames(item);
  else for (const name in value) names += 1 + countNames((value as Record<string, unknown>)[name]);
  return names;
}

// Left to itself, the decoder would drop a byte-order mark from the start of every slice.
const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

function decode(bytes: Uint8Array): string {
  try {
    return decoder.decode(bytes);
  } catch (error) {
    throw unreadable(error instanceof TypeError ? 'it is not UTF-8 text' : messageOf(error));
  }
}

function unreadable(cause: string): Refusal {
  return new Refusal('bundle_unreadable', `The file cannot be read: ${cause}.`);
}
