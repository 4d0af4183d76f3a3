// The packet's spreadsheet of decisions.
import { type Cell, csvOf, headerOf } from '../../csv/write.ts';
import { type Entry, summaryOf } from '../decisions.ts';
import { REQUIRED } from '../engine/loan.ts';

export const LISTING = 'decisions.csv';
export const HEADER = headerOf([
  'decision_id',
  'time',
  'loan_id',
  ...REQUIRED,
  'verdict',
  'reason_codes',
  'policy',
  'erased',
]);

export function lineOf(entry: Entry): string {
  const { id, at, loanId, verdict, codes, policy, erased } = summaryOf(entry);
  const figures = REQUIRED.map((field) => entry.exhibit?.request.loan[field] as Cell);
  return csvOf([[id, at, loanId, ...figures, verdict, codes.join(' '), policy, erased ? 'yes' : 'no']]);
}

/** Compares a listing with the decisions in the evidence, which it takes in order. */
export class ListingCheck {
  #offset = 0;
  #isSame: boolean;

  constructor(private readonly bytes: Uint8Array) {
    this.#isSame = this.#take(HEADER);
  }

  /** A decision without its loan may be from outside the period, and so not listed. */
  follow(entry: Entry): void {
    if (!this.#take(lineOf(entry)) && entry.exhibit) this.#isSame = false;
  }

  get isSame(): boolean {
    return this.#isSame && this.#offset === this.bytes.length;
  }

  #take(line: string): boolean {
    const expected = Buffer.from(line);
    const isNext = expected.equals(this.bytes.subarray(this.#offset, this.#offset + expected.length));
    if (isNext) this.#offset += expected.length;
    return isNext;
  }
}
