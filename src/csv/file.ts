// A CSV file of results. It grows as they come, so it is true after a crash too.
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { ShadowError } from '../error.ts';
import { isSameFile, unwritable } from '../files.ts';
import { type Cell, csvOf, headerOf } from './write.ts';

export class CsvFile<Result> {
  readonly #file: number;

  /** `sources` are the files that the results come from, which it will not overwrite. */
  constructor(
    private readonly path: string,
    sources: string[],
    headings: string[],
    private readonly cellsOf: (result: Result) => Cell[],
  ) {
    const same = sources.find((source) => isSameFile(path, source));
    if (same)
      throw new ShadowError('USAGE', `the results would overwrite ${same}`, 'choose another output file');
    this.#file = this.#explained(() => openSync(path, 'w', 0o600));
    this.#append(headerOf(headings));
  }

  write(results: Result[]): void {
    this.#append(csvOf(results.map(this.cellsOf)));
  }

  close(): void {
    closeSync(this.#file);
  }

  #append(text: string): void {
    this.#explained(() => writeFileSync(this.#file, text));
  }

  #explained<Value>(work: () => Value): Value {
    try {
      return work();
    } catch (cause) {
      throw unwritable(this.path, cause);
    }
  }
}
