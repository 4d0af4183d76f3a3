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

export function* readLines(file: number, from: number): Generator<Line> {
  let buffer = Buffer.allocUnsafe(128 * 1024);
  let offset = from;
  let held = 0;
  let isOverLimit = false;
  for (;;) {
    const read = readSync(file, buffer, held, buffer.length - held, offset + held);
    const bytes = buffer.subarray(0, held + read);
    const textOf = (start: number, end: number): string | undefined =>
      isOverLimit ? undefined : bytes.toString('utf8', start, end).trim();
    if (read === 0) {
      if (held > 0 || isOverLimit) yield { text: textOf(0, held), end: offset + held, isEnded: false };
      return;
    }

    let start = 0;
    for (let end = bytes.indexOf(10, held); end >= 0; end = bytes.indexOf(10, start)) {
      yield { text: textOf(start, end), end: offset + end + 1, isEnded: true };
      [start, isOverLimit] = [end + 1, false];
    }
    if (bytes.length - start >= MAX_LINE_BYTES) [start, isOverLimit] = [bytes.length, true];
    [offset, held] = [offset + start, bytes.length - start];
    if (held === buffer.length) buffer = Buffer.allocUnsafe(2 * held);
    bytes.copy(buffer, 0, start);
  }
}
