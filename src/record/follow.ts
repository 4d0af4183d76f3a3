// Reads a growing transcript from where it was last read, so that the cost follows the new bytes.
import { closeSync, fstatSync, readSync, realpathSync } from 'node:fs';
import { sha256 } from '#crypto';
import { openInput } from '../files.ts';
import { parseObject } from '../json.ts';
import { readCursor, writeCursor } from '../ledger/cursors.ts';
import { datingOf, type TranscriptClock } from './clock.ts';
import { gap } from './drafts.ts';
import type { LineFormat } from './hosts/host.ts';
import type { Intake } from './intake.ts';
import { type Line, readLines } from './lines.ts';
import { isoTime } from './policy.ts';
import { storedTally } from './recorder.ts';

interface Cursor extends TranscriptClock {
  offset: number;
  line: number;
  /** A keyed hash of the bytes around both ends of what was read, which shows a file that was replaced. */
  ends?: string;
  /** Of the last line that had them. */
  at?: string;
  last?: { host: string; session: string };
  state: object;
}

/** Returns the format's state at the end. `main` is the session's own file, if this is one related to it. */
export function follow(intake: Intake, format: LineFormat, path: string, main: string): object {
  const file = openInput(path);
  try {
    // If another process has read on meanwhile, the work is dropped and taken up again from its cursor.
    for (;;) {
      const reading = new Reading(intake, format, path, file, main);
      if (reading.run() || intake.isOutOfTime) return reading.state;
    }
  } finally {
    closeSync(file);
  }
}

class Reading {
  readonly #name: string;
  readonly #mainName: string;
  readonly #cursor: Cursor;
  #saved: string | undefined;
  #savedOffset: number;

  constructor(
    private readonly intake: Intake,
    private readonly format: LineFormat,
    private readonly path: string,
    private readonly file: number,
    main: string,
  ) {
    const { ledger } = intake.recorder;
    const nameOf = (named: string): string => `file/${ledger.digest(realpathSync(named))}`;
    [this.#name, this.#mainName] = [nameOf(path), nameOf(main)];
    this.#saved = ledger.read(() => readCursor(ledger, this.#name));
    const saved = parseObject(this.#saved ?? '') as Cursor | undefined;
    const isSameFile = saved && saved.ends === this.#ends(saved.offset);
    this.#cursor = isSameFile ? saved : { offset: 0, line: 0, state: format.start(path) };
    this.#savedOffset = this.#cursor.offset;
    if (this.#cursor.last) intake.sessions.add(this.#cursor.last.session);
  }

  get state(): object {
    return this.#cursor.state;
  }

  /** False if another process got there first. */
  run(): boolean {
    const modifiedAt = fstatSync(this.file).mtime.toISOString();
    for (const line of readLines(this.file, this.#cursor.offset)) {
      this.#read(line, modifiedAt);
      if (this.intake.isFull && !this.#commit()) return false;
      if (this.intake.isOutOfTime) break;
    }
    return this.#cursor.offset === this.#savedOffset || this.#commit();
  }

  #read({ text, end, isEnded }: Line, modifiedAt: string): void {
    const { intake } = this;
    const cursor = this.#cursor;
    const value = text ? parseObject(text) : undefined;
    if (value) {
      const sighting = this.format.readLine(value, cursor.state);
      if (sighting) {
        cursor.at = isoTime(sighting.at) ?? cursor.at;
        if (sighting.drafts.length > 0) cursor.last = { host: sighting.host, session: sighting.session };
        const isOwn = this.#name === this.#mainName;
        const dating = isOwn ? datingOf(cursor, sighting, cursor.at ?? '') : 'beside';
        intake.take(sighting, cursor.at ?? modifiedAt, dating);
      }
    } else if (text !== '') {
      const line = cursor.line + 1;
      intake.damagedLines.push({ path: this.path, line, ...(text === undefined && { isTooLong: true }) });
      // Its writer may yet finish it.
      if (!isEnded) return;
      const drafts = [gap('damaged', `${end}`, `Line ${line} of the transcript could not be read.`)];
      if (cursor.last) intake.take({ ...cursor.last, drafts }, cursor.at ?? modifiedAt);
    }
    cursor.offset = end;
    if (isEnded) cursor.line++;
  }

  #commit(): boolean {
    const { ledger } = this.intake.recorder;
    const tally = storedTally(ledger, this.#mainName);
    const next = JSON.stringify({ ...this.#cursor, ends: this.#ends(this.#cursor.offset) });
    const isStored = this.intake.commit(tally, () => {
      if (readCursor(ledger, this.#name) !== this.#saved) return false;
      if (this.#savedOffset === 0 && this.#name === this.#mainName) tally.clear();
      writeCursor(ledger, this.#name, next);
      return true;
    });
    [this.#saved, this.#savedOffset] = [next, this.#cursor.offset];
    return isStored;
  }

  #ends(offset: number): string {
    const length = Math.min(offset, 4096);
    const bytes = Buffer.alloc(2 * length);
    readSync(this.file, bytes, 0, length, 0);
    readSync(this.file, bytes, length, length, offset - length);
    return this.intake.recorder.ledger.digest(sha256(bytes));
  }
}
