// Values on their way into PostgreSQL.

const TYPES = { utf8: 25, hex: 17 };
const LONGEST_LABEL = 200;

/** A `text[]`, or from hex a `bytea[]`, in binary (array_recv), which neither side has to escape or parse. */
export function packed(values: readonly (string | null)[], encoding: keyof typeof TYPES = 'utf8'): Buffer {
  const head = [1, 1, TYPES[encoding], values.length, 1];
  let size = 4 * (head.length + values.length);
  for (const value of values) if (value) size += Buffer.byteLength(value, encoding);
  const bytes = Buffer.allocUnsafe(size);
  let at = 0;
  for (const number of head) at = bytes.writeInt32BE(number, at);
  for (const value of values) {
    const length = value === null ? -1 : bytes.write(value, at + 4, encoding);
    at = bytes.writeInt32BE(length, at) + Math.max(0, length);
  }
  return bytes;
}

/** PostgreSQL's text holds neither NUL nor half a surrogate pair. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\ufffd');
}

/** A name from an event, short enough for an index. Null unless it is text. */
export function labelOf(value: unknown): string | null {
  return typeof value === 'string' ? storable(value.slice(0, LONGEST_LABEL)) : null;
}
