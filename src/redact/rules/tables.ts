/** Columns under a secret's name, in CSV and in the tables that database clients print. */
import { isSecretData } from '../literals.ts';
import { secrecyOf } from '../names.ts';
import { looksGenerated, SAMPLE_LENGTH } from '../randomness.ts';
import type { Rule } from '../scanner.ts';
import { lineBefore, matchAt, type Span } from '../spans.ts';

/** A list in code, unlike headings, ends its lines with a separator. */
const REST_OF_HEADINGS = /(?:[\w "',;|│\t-]|\\"){1,200}(?<![,;] ?)(?=\r?\n|\\n)/y;
const HEADINGS = /^[\w "',;|│\\\t→+\uFEFF-]+$/;
const ROW = /(?:\r?\n|\\n)([^\r\n]{1,2000}?)(?=[\r\n]|\\n|$)/y;
/** The line under the headings, with any line number. */
const RULE = /^[\s\d→]*[-+|:\u2500-\u257F][-+|: \u2500-\u257F]*$/;
/** One word, after any line number and in any quotes. */
const CELL = /^(?: *\d+[\t→]|\+)? *(?:\\?["'])?([^\s"'()]+?)(?:\\?["'])? *$/d;

export const tableColumns: Rule = {
  cues: ['password', 'secret', 'token', 'api_key', 'apikey', 'api key'],
  find(text, at) {
    const rest = matchAt(REST_OF_HEADINGS, text, at)?.[0];
    if (!rest) return undefined;
    const line = lineBefore(text, at, SAMPLE_LENGTH) + rest;
    const separator = [...'|│,;\t'].find((sign) => line.includes(sign));
    if (!separator || !HEADINGS.test(line)) return undefined;
    const isSecret = line.split(separator).map(namesSecret);
    return isSecret.includes(true) ? cellsBelow(text, at + rest.length, separator, isSecret) : undefined;
  },
};

function namesSecret(heading: string): boolean {
  // A sentence has commas too.
  const secrecy = heading.trim().length <= 32 ? secrecyOf(heading) : undefined;
  return secrecy === 'secret' || secrecy === 'likely';
}

function cellsBelow(text: string, from: number, separator: string, isSecret: boolean[]): Span[] {
  const spans: Span[] = [];
  for (let end = from; ; ) {
    const [whole, row] = matchAt(ROW, text, end) ?? [];
    if (!whole || !row) return spans;
    end += whole.length;
    if (RULE.test(row)) continue;
    const cells = row.split(separator);
    if (cells.length !== isSecret.length) return spans;
    let start = end - row.length;
    for (const [column, cell] of cells.entries()) {
      const [first = 0, last = 0] = (isSecret[column] && CELL.exec(cell)?.indices?.[1]) || [];
      const value = cell.slice(first, last);
      if (looksGenerated(value, 6) && isSecretData('secret', value))
        spans.push([start + first, start + last]);
      start += cell.length + 1;
    }
    // Such a row is read as headings in its turn, so stopping keeps the scan linear.
    if (spans.length === 0 && cells.some(namesSecret)) return spans;
  }
}
