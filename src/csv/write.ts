// Writes CSV that is safe to open in a spreadsheet.
import { stringify } from 'csv-stringify/sync';

export type Cell = string | number | null | undefined;

/** A cell that begins like a formula gets a leading apostrophe, so that it stays text. */
export function csvOf(rows: Cell[][]): string {
  return stringify(rows, { escape_formulas: true, record_delimiter: 'windows', quoted_match: /[\r\n;\t]/ });
}

/** The byte-order mark tells Excel that the file is UTF-8. */
export function headerOf(headings: string[]): string {
  return `\ufeff${csvOf([headings])}`;
}
