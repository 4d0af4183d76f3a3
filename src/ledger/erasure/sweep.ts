// `secure_delete` zeroes a row where it lies. Two kinds of copy escape it: older versions of pages in the
// write-ahead log, and what a row left in a page's unallocated space when SQLite moved it to another page.
// VACUUM would clear the second, but rewrites the whole file. See sqlite.org/fileformat.html, 1.6.
import { fsyncSync, openSync, readSync, statSync, writeSync } from 'node:fs';
import { ShadowError } from '../../error.ts';
import { writeCursor } from '../cursors.ts';
import type { Ledger } from '../ledger.ts';
import { logSize } from '../open.ts';

/** Another writer may get in between emptying the log and taking the lock. */
const ATTEMPTS = 50;
const PAGES_READ = 64;
const [INTERIOR_PAGES, LEAF_PAGES] = [
  [2, 5],
  [10, 13],
] as [number[], number[]];

/** Closing any descriptor of a file drops all of the process's POSIX locks on it, SQLite's too. So these stay open. */
const descriptors = new Map<string, number>();

/** On return, nothing that was deleted is left in the ledger's files. */
export function sweep(ledger: Ledger): void {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    if (ledger.sql<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)').get()?.busy !== 0) break;
    const isSwept = ledger.write(() => {
      // With the lock held and the log empty, the file is the whole ledger and no one else writes to it.
      if (logSize(ledger.path) > 0) return false;
      zeroUnallocated(ledger);
      // A cached page would bring its old bytes back. This drops ours, and the commit drops everyone else's.
      ledger.exec('PRAGMA shrink_memory');
      writeCursor(ledger, 'swept', new Date().toISOString());
      return true;
    });
    if (isSwept) return;
  }
  const cause = 'the text is gone from the ledger, but another process is reading an older version of it';
  throw new ShadowError('LEDGER_BUSY', cause, 'run the same command again once that process is done');
}

/** It writes only to bytes that SQLite never reads, so a crash or a reader meanwhile comes to no harm. */
function zeroUnallocated(ledger: Ledger): void {
  const file = descriptorOf(ledger.path);
  const size = Number(ledger.sql<{ page_size: number }>('PRAGMA page_size').get()?.page_size);
  const zeros = Buffer.alloc(size);
  // The two tables left out hold no payload's text, and are half of the file.
  const roots = ledger
    .sql<{ rootpage: number }>(
      "SELECT rootpage FROM sqlite_schema WHERE rootpage > 0 AND tbl_name NOT IN ('events', 'nodes')",
    )
    .all();
  // A damaged file may lead to a page twice.
  const seen = new Set<number>();
  for (let level = roots.map(({ rootpage }) => rootpage); level.length > 0; ) {
    const below: number[] = [];
    for (const [number, page] of pagesAt(file, size, Uint32Array.from(level).sort())) {
      const type = page.readUInt8(0);
      const isInterior = INTERIOR_PAGES.includes(type);
      const pointers = isInterior ? 12 : 8;
      const [from, to] = [pointers + 2 * page.readUInt16BE(3), page.readUInt16BE(5) || 65_536];
      if (!(isInterior || LEAF_PAGES.includes(type)) || from > to || to > size) {
        throw new ShadowError(
          'LEDGER_DAMAGED',
          `page ${number} of ${ledger.path} is damaged`,
          'run `shadow restore` with a backup',
        );
      }
      if (zeros.compare(page, from, to, from, to) !== 0)
        writeSync(file, zeros, 0, to - from, (number - 1) * size + from);
      if (!isInterior || seen.has(number)) continue;
      seen.add(number);
      for (let at = pointers; at < from; at += 2) below.push(page.readUInt32BE(page.readUInt16BE(at)));
      below.push(page.readUInt32BE(8));
    }
    level = below;
  }
  fsyncSync(file);
}

/** `numbers` rise, and neighbours are read together. What lies past the file's end is zeros. */
function* pagesAt(file: number, size: number, numbers: Uint32Array): Generator<[number, Buffer]> {
  const run = Buffer.alloc(PAGES_READ * size);
  const pages = Array.from({ length: PAGES_READ }, (_, nth) => run.subarray(nth * size, (nth + 1) * size));
  for (let at = 0; at < numbers.length; ) {
    const first = numbers[at] as number;
    let end = at + 1;
    while ((numbers[end] ?? Infinity) < first + PAGES_READ) end++;
    const length = ((numbers[end - 1] as number) - first + 1) * size;
    run.fill(0, readSync(file, run, 0, length, (first - 1) * size), length);
    for (const number of numbers.subarray(at, end)) yield [number, pages[number - first] as Buffer];
    at = end;
  }
}

function descriptorOf(path: string): number {
  const { dev, ino } = statSync(path, { bigint: true });
  const identity = `${dev} ${ino}`;
  const file = descriptors.get(identity) ?? openSync(path, 'r+');
  descriptors.set(identity, file);
  return file;
}
