// Reads a file's lines from an offset, in memory that follows the longest line and not the file.
import { readSync } from 'node:fs';

export interface Line {
  /** Trimmed, so without a byte-order mark or a carriage return. Undefined if it is over the limit. */
  text: string | undefined;
  /** The offset just after it. */
  end: number;
  /** False for a last line with no newline, which its writer may still be writing. */
  isEnded: boolean;
}

export const MAX_LINE_BYTES = 128 * 1024 * 1024;

export function* readLines(file: number, from: number, most = MAX_LINE_BYTES): Generator<Line> {
  const buffer = Buffer.allocUnsafe(256 * 1024);
  const readAt = (offset: number): Buffer =>
    buffer.subarray(0, readSync(file, buffer, 0, buffer.length, offset));
  for (let offset = from; ; ) {
    const bytes = readAt(offset);
    if (bytes.length === 0) return;
    let start = 0;
    for (let end = bytes.indexOf(10); end >= 0; end = bytes.indexOf(10, start)) {
      yield { text: bytes.toString('utf8', start, end).trim(), end: offset + end + 1, isEnded: true };
      start = end + 1;
    }
    if (start === 0) {
      // A line that the buffer cannot hold is measured first, so one that is too long takes no memory.
      let [part, isEnded] = [bytes, false];
      while (part.length > 0 && !isEnded) {
        isEnded = part.includes(10);
        start += isEnded ? part.indexOf(10) : part.length;
        if (!isEnded) part = readAt(offset + start);
      }
      const text = start < most ? textAt(file, offset, start) : undefined;
      start += Number(isEnded);
      yield { text, end: offset + start, isEnded };
      if (!isEnded) return;
    }
    offset += start;
  }
}

function textAt(file: number, offset: number, length: number): string {
  // Shrinking it gives its memory back now, rather than at some later collection.
  const memory = new ArrayBuffer(length, { maxByteLength: length });
  const bytes = Buffer.from(memory, 0, length);
  const text = bytes.toString('utf8', 0, readSync(file, bytes, 0, length, offset));
  memory.resize(0);
  return text.trim();
}
