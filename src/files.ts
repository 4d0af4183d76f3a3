// Reading and writing whole files, with errors that name the file and the cause.
import {
  closeSync,
  existsSync,
  fsyncSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, ShadowError } from './error.ts';

export function readInput(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (cause) {
    throw unreadable(path, cause);
  }
}

export function openInput(path: string): number {
  try {
    return openSync(path, 'r');
  } catch (cause) {
    throw unreadable(path, cause);
  }
}

export function statInput(path: string): Stats {
  try {
    return statSync(path);
  } catch (cause) {
    throw unreadable(path, cause);
  }
}

/** The first bytes, by which a file's format is told. */
export function readHead(path: string, length = 4096): Buffer {
  const [file, head] = [openInput(path), Buffer.alloc(length)];
  try {
    return head.subarray(0, readSync(file, head));
  } finally {
    closeSync(file);
  }
}

/** Drops a byte-order mark. */
export function readText(path: string): string {
  return new TextDecoder().decode(readInput(path));
}

export function unreadable(path: string, cause: unknown): ShadowError {
  return new ShadowError('INPUT_UNREADABLE', `cannot read ${path}: ${reasonOf(cause)}`, 'check the path', {
    cause,
  });
}

/** A reader sees the old file or the new one, never a part, and on return the new one is on disk. */
export function replaceFile(
  path: string,
  content: string | Uint8Array | Iterable<string>,
  mode = 0o600,
): void {
  const draft = `${path}.${process.pid}.tmp`;
  const parts = typeof content === 'string' || content instanceof Uint8Array ? [content] : gathered(content);
  try {
    // Renaming would replace a device such as /dev/null, not write to it.
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false)
      throw new Error('it is not a regular file');
    const file = openSync(draft, 'w', mode);
    try {
      for (const part of parts) writeFileSync(file, part);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    renameSync(draft, path);
    syncFolder(dirname(path));
  } catch (cause) {
    if (existsSync(draft)) rmSync(draft);
    throw cause instanceof ShadowError ? cause : unwritable(path, cause);
  }
}

function* gathered(pieces: Iterable<string>): Generator<string> {
  let text = '';
  for (const piece of pieces) {
    text += piece;
    if (text.length < 65_536) continue;
    yield text;
    text = '';
  }
  yield text;
}

export function unwritable(path: string, cause: unknown): ShadowError {
  const hint = 'check that the folder exists, that you may write there, and that the disk has room';
  return new ShadowError('WRITE_FAILED', `cannot write ${path}: ${reasonOf(cause)}`, hint, { cause });
}

/** Makes a new name durable. Windows cannot open a folder, and journals names by itself. */
export function syncFolder(path: string): void {
  if (process.platform === 'win32') return;
  const folder = openSync(path, 'r');
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}

/** Node's message, less its code and its repeat of the path. */
function reasonOf(error: unknown): string {
  return messageOf(error).replace(/^E[A-Z]+: (.*?), \w+( '.*)?$/s, '$1');
}

/** None if there is no such folder. */
export function filesIn(folder: string, recursive = false): string[] {
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true, recursive }) : [];
  return entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
}
