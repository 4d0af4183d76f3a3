// A session in one file of JSON lines. A line that was acknowledged is on disk and is never rewritten.
import {
  appendFileSync,
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  truncateSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { sha256 } from '#crypto';
import { ShadowError } from '../../error.ts';
import { isTorn } from '../../evidence/session-lines.ts';
import { syncFolder, unreadable, unwritable } from '../../files.ts';
import { withLock } from './file-lock.ts';
import type { Append, Journal, Store } from './journal.ts';

export interface FileStore extends Store {
  readonly path: string;
  /** The whole lines that are not blank. Leaves out a torn last line, and changes nothing. */
  readLines(): string[];
}

/** Creates the folder. Any number of processes may write to one file. */
export function createFileStore(options: { path: string }): FileStore {
  if (typeof options?.path !== 'string' || options.path === '') {
    throw new ShadowError('INPUT_INVALID', 'the store has no path', 'call createFileStore({ path })');
  }
  const path = resolve(options.path);
  attempt(unwritable, path, () => mkdirSync(dirname(path), { recursive: true, mode: 0o700 }));
  const own = new FileJournal(path);
  return {
    path,
    appendLine: (text) => own.update((_, append) => append([text.replace(/\r?\n$/, '')])),
    readLines: () => new FileJournal(path).read(),
    openJournal: () => new FileJournal(path),
  };
}

/** The files named `<session id>.jsonl` in a folder, by name. */
export function listSessionFiles(folder: string): { path: string; sessionId: string }[] {
  if (!existsSync(folder)) return [];
  return attempt(unreadable, folder, () => readdirSync(folder, { withFileTypes: true }))
    .filter((entry) => entry.name.endsWith('.jsonl') && !entry.isDirectory())
    .map((entry) => entry.name)
    .sort()
    .map((name) => ({ path: join(folder, name), sessionId: basename(name, '.jsonl') }));
}

const NEWLINE = 0x0a;
const RECALLED_BYTES = 256;
const PRIVATE = 0o600;
const decoder = new TextDecoder('utf-8', { fatal: true });

class FileJournal implements Journal {
  /** Where the whole lines that were seen end. */
  #end = 0;
  /** The bytes just before that. If they change, the file was cut or replaced. */
  #recalled: Buffer = Buffer.alloc(0);
  #torn: Buffer | undefined;

  constructor(private readonly path: string) {}

  read(): string[] {
    if (!existsSync(this.path)) return [];
    return attempt(unreadable, this.path, () => withFile(this.path, 'r', (file) => this.#readUnseen(file)));
  }

  update<T>(work: (unseen: string[], append: Append) => T): T {
    return attempt(unwritable, this.path, () =>
      withFile(this.path, 'a+', (file) =>
        withLock(`${realpathSync.native(this.path)}.lock`, () =>
          work(this.#readUnseen(file), (lines) => this.#append(file, lines)),
        ),
      ),
    );
  }

  #readUnseen(file: number): string[] {
    const bytes = readFrom(file, this.#end - this.#recalled.length);
    if (!bytes.subarray(0, this.#recalled.length).equals(this.#recalled)) {
      const message = `${this.path} was cut short or replaced while the session was open`;
      throw new ShadowError('STORE_INVALID', message, 'put the file back, or recover the session from it');
    }
    const unseen = bytes.subarray(this.#recalled.length);
    // Found by bytes, since a write may have stopped inside a character.
    const tail = unseen.subarray(unseen.lastIndexOf(NEWLINE) + 1);
    this.#torn = isTorn(new TextDecoder().decode(tail)) ? tail : undefined;
    const whole = unseen.subarray(0, unseen.length - (this.#torn?.length ?? 0));
    const lines = splitLines(whole);
    this.#pass(whole);
    return lines;
  }

  #append(file: number, lines: string[]): void {
    const repair = this.#torn ? [this.#setAside(this.#torn)] : [];
    const lacksNewline = this.#end > 0 && this.#recalled.at(-1) !== NEWLINE;
    const bytes = Buffer.from(`${lacksNewline ? '\n' : ''}${[...repair, ...lines].join('\n')}\n`);
    try {
      appendFileSync(file, bytes);
      fsyncSync(file);
      if (this.#end === 0) syncFolder(dirname(this.path));
    } catch (error) {
      // After a failed sync the system may drop these bytes, so nothing may be written after them.
      truncateSync(this.path, this.#end);
      throw error;
    }
    this.#pass(bytes);
  }

  /** Moves a torn last line to `<path>.torn`, and returns the line that notes this. */
  #setAside(torn: Buffer): string {
    const kept = Buffer.concat([torn, Buffer.of(NEWLINE)]);
    appendFileSync(`${this.path}.torn`, kept, { mode: PRIVATE, flush: true });
    syncFolder(dirname(this.path));
    // By path: Windows cannot truncate through a handle that was opened for appending.
    truncateSync(this.path, this.#end);
    this.#torn = undefined;
    const at = new Date().toISOString();
    return JSON.stringify({ kind: 'repair', at_utc: at, bytes: torn.length, sha256: sha256(torn) });
  }

  #pass(bytes: Buffer): void {
    this.#end += bytes.length;
    this.#recalled = Buffer.concat([this.#recalled, bytes.subarray(-RECALLED_BYTES)]).subarray(
      -RECALLED_BYTES,
    );
  }
}

function splitLines(bytes: Buffer): string[] {
  const lines: string[] = [];
  for (let from = 0, to = 0; from < bytes.length; from = to + 1) {
    to = bytes.indexOf(NEWLINE, from);
    if (to < 0) to = bytes.length;
    const line = decode(bytes.subarray(from, to)).replace(/\r$/, '');
    if (line.trim() !== '') lines.push(line);
  }
  return lines;
}

function decode(line: Buffer): string {
  try {
    return decoder.decode(line);
  } catch (cause) {
    const hint = 'restore the file as it was written';
    throw new ShadowError('STORE_INVALID', 'a line of the store is not UTF-8 text', hint, { cause });
  }
}

function readFrom(file: number, position: number): Buffer {
  const bytes = Buffer.allocUnsafe(Math.max(0, fstatSync(file).size - position));
  let length = 0;
  for (let count = 1; count > 0 && length < bytes.length; length += count) {
    count = readSync(file, bytes, length, Math.min(bytes.length - length, 2 ** 30), position + length);
  }
  return bytes.subarray(0, length);
}

function withFile<T>(path: string, flags: string, work: (file: number) => T): T {
  const file = openSync(path, flags, PRIVATE);
  try {
    return work(file);
  } finally {
    closeSync(file);
  }
}

function attempt<T>(explain: typeof unreadable, path: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw cause instanceof ShadowError ? cause : explain(path, cause);
  }
}
