// JSON from languages whose integers, such as 64-bit ids, are wider than a double.
import { createScanner } from 'jsonc-parser';
import { mayHaveLongInteger } from './json.ts';

/** An integer that would be rounded becomes a string of its digits, as a BigInt in a payload does. */
export function parseExactly(json: string): unknown {
  // First, so that a fault is found at its place in the text as it came.
  const value: unknown = JSON.parse(json);
  if (!mayHaveLongInteger(json)) return value;
  const scanner = createScanner(json, true);
  let [exact, copied] = ['', 0];
  while (scanner.getPosition() < json.length) {
    scanner.scan();
    const [start, digits] = [scanner.getTokenOffset(), scanner.getTokenValue()];
    if (json[start] === '"' || !/^-?\d{16,}$/.test(digits) || String(Number(digits)) === digits) continue;
    exact += `${json.slice(copied, start)}"${digits}"`;
    copied = start + digits.length;
  }
  return copied > 0 ? JSON.parse(exact + json.slice(copied)) : value;
}
