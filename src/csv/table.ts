// Reads a CSV file as a spreadsheet saves it: with any usual separator, and perhaps a title above the header.
import { createReadStream } from 'node:fs';
import { CsvError, type Options, parse } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import { ShadowError } from '../error.ts';
import { readHead, statInput, unreadable } from '../files.ts';

export interface Row {
  /** As a spreadsheet shows it, from 1. */
  number: number;
  cells: string[];
  /** Why its cells cannot be matched to the columns. */
  fault?: string;
}

export interface Table {
  header: string[];
  /** The rows below the header that are not empty, a batch at a time. */
  batches(): AsyncGenerator<Row[]>;
}

const SEPARATORS = [',', ';', '\t', '|'];
const HEADER_WITHIN_ROWS = 50;
const CHUNK_BYTES = 65_536;
const MAX_ROW_BYTES = 2_000_000;

const LENIENT: Options = {
  bom: true,
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  ltrim: true,
};

/** The header is the first of the top rows with the most cells that are known. Undefined if none has any. */
export function openTable(path: string, isKnown: (cell: string) => boolean): Table | undefined {
  // The rows that were read to find the header would be lost.
  if (!statInput(path).isFile())
    throw new ShadowError('INPUT_UNREADABLE', `${path} is a pipe or a folder`, 'name a saved CSV file');
  const head = readHead(path, CHUNK_BYTES);
  const [best] = SEPARATORS.flatMap((delimiter) =>
    // The head may end in the middle of a row.
    parseAll(head, { ...LENIENT, delimiter, to: HEADER_WITHIN_ROWS, skip_records_with_error: true }).map(
      (header, index) => ({ delimiter, header, number: index + 1, known: header.filter(isKnown).length }),
    ),
  ).sort((a, b) => b.known - a.known);
  if (!best?.known) return undefined;
  const header = best.header.map((cell) => cell.trim());
  return { header, batches: () => batchesOf(path, best.delimiter, best.number, header.length) };
}

async function* batchesOf(
  path: string,
  delimiter: string,
  headerRow: number,
  width: number,
): AsyncGenerator<Row[]> {
  const rows: Row[] = [];
  let number = 0;
  const take = (cells: string[]): null => {
    if (++number <= headerRow || cells.every((cell) => cell.trim() === '')) return null;
    rows.push({ number, cells, fault: faultOf(cells, delimiter, width) });
    return null;
  };
  const parser = parse({ ...LENIENT, delimiter, max_record_size: MAX_ROW_BYTES, on_record: take });
  // Its errors arrive through the callbacks below.
  parser.on('error', () => undefined).resume();
  const feed = (chunk?: Buffer): Promise<void> =>
    new Promise((resolve, reject) => {
      const done = (error?: Error | null): void => (error ? reject(error) : resolve());
      if (chunk) parser.write(chunk, done);
      else parser.end(done);
    });
  try {
    for await (const chunk of createReadStream(path, { highWaterMark: CHUNK_BYTES })) {
      await feed(chunk);
      yield rows.splice(0);
    }
    await feed();
  } catch (error) {
    if (!(error instanceof CsvError)) throw unreadable(path, error);
    const fault = 'a quotation mark opens here and is not closed, so this row and all below it were not read';
    rows.push({ number: number + 1, cells: [], fault });
  }
  yield rows;
}

function faultOf(cells: string[], delimiter: string, width: number): string | undefined {
  // A stray mark runs on to the next quoted cell. The parser then keeps the mark, and the rows between as text.
  const runOn = cells.find(
    (cell) => /^".*[\r\n]/.test(cell) && cell.split(delimiter).length >= Math.max(width, 2),
  );
  if (runOn) {
    const below = runOn.split(/\r\n?|\n/).length - 1;
    return `a quotation mark opens here and is not closed, so this row and the ${below} below it were not read`;
  }
  // An unquoted 48,000 shifts every later cell, so the count must be exact.
  return cells.length === width ? undefined : `it has ${cells.length} cells, and the header has ${width}`;
}

/** Headings are compared in this form, so `Debt-to-Income (%)` is `debttoincome`. */
export function keyOf(heading: string): string {
  return heading.toLowerCase().replace(/\((?:%|\$|usd)\)|[^\p{L}\p{N}]/gu, '');
}
