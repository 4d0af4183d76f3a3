// Memory's tables. Whoever writes a lesson brings them up to date in the same transaction.
import { type Index, refreshIn } from '../ledger/indexes.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Writer } from '../ledger/writer.ts';
import { draftsIndex } from './drafts.ts';
import { lessonsIndex } from './lessons-index.ts';
import { sharesIndex } from './sharing/shares-index.ts';
import { wordsIndex } from './words-index.ts';

export const MEMORY_INDEXES: readonly Index[] = [lessonsIndex, wordsIndex, draftsIndex, sharesIndex];

/** Writes with memory's tables up to date, before and after, so that what `work` reads cannot be overtaken. */
export function writeMemory<Result>(ledger: Ledger, work: (writer: Writer) => Result): Result {
  return ledger.write((writer) => {
    catchUp(writer);
    const result = work(writer);
    catchUp(writer);
    return result;
  });
}

export function catchUp(writer: Writer, indexes = MEMORY_INDEXES): void {
  refreshIn(writer, ...indexes);
}
