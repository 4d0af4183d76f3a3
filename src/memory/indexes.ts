// Memory's tables. Whoever writes a lesson brings them up to date in the same transaction.
import { type Index, refreshIn } from '../ledger/indexes.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Writer } from '../ledger/writer.ts';
import { draftsIndex } from './drafts.ts';
import { lessonsIndex } from './lessons-index.ts';
import { sharesIndex } from './sharing/shares-index.ts';
import { traitsIndex } from './traits-index.ts';
import { wordsIndex } from './words-index.ts';

export const MEMORY_INDEXES: readonly Index[] = [
  lessonsIndex,
  wordsIndex,
  traitsIndex,
  draftsIndex,
  sharesIndex,
];

/** Writes with memory's tables up to date, before and after, so that what `work` reads cannot be overtaken. */
export function writeMemory<Result>(ledger: Ledger, work: (writer: Writer) => Result): Result {
  return ledger.write((writer) => {
    refreshIn(writer, ...MEMORY_INDEXES);
    const result = work(writer);
    refreshIn(writer, ...MEMORY_INDEXES);
    return result;
  });
}
