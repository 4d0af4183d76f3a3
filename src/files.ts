// Reading and writing whole files, with errors that name the file and the cause.
import { isUtf8 } from 'node:buffer';
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fsyncSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statfsSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isAlive } from './alive.ts';
import { type ErrorCode, messageOf, ShadowError } from './error.ts';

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
  } catch (cause) {
    throw unreadable(path, cause);
  } finally {
    closeSync(file);
  }
}

/** Drops a byte-order mark. */
export function readText(path: string): string {
  return new TextDecoder().decode(readInput(path));
}

/** For a file that a person saved, where a byte that is misread would change the meaning. */
export function readUtf8(path: string, code: ErrorCode = 'INPUT_UNREADABLE'): string {
  const bytes = readInput(path);
  if (isUtf8(bytes)) return new TextDecoder().decode(bytes);
  throw new ShadowError(code, `${path} is not saved as UTF-8`, 'open it in an editor, and save it as UTF-8');
}

export function unreadable(path: string, cause: unknown): ShadowError {
  return new ShadowError('INPUT_UNREADABLE', `cannot read ${path}: ${reasonOf(cause)}`, 'check the path', {
    cause,
  });
}

export function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    // Whoever goes on to use the path is told what is wrong with it.
    return false;
  }
}

/** By any name or link. */
export function isSameFile(path: string, other: string): boolean {
  if (!existsSync(path) || !existsSync(other)) return resolve(path) === resolve(other);
  const [one, two] = [statSync(path, { bigint: true }), statSync(other, { bigint: true })];
  return one.ino === two.ino && one.dev === two.dev;
}

/** Where the bytes are or will be, even behind a link to a file that does not exist yet. */
export function followLinks(path: string): string {
  try {
    return realpathSync(path);
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'ENOENT') throw unreadable(path, cause);
    const located = join(followLinks(dirname(path)), basename(path));
    return isLink(located) ? followLinks(resolve(dirname(located), readlinkSync(located))) : located;
  }
}

/** A reader sees the old file or the new one, never a part, and on return the new one is on disk. A link stays one. */
export function replaceFile(
  named: string,
  content: string | Uint8Array | Iterable<string>,
  mode = 0o600,
): void {
  const path = isLink(named) ? followLinks(named) : named;
  const draft = draftFor(path);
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

/** A name beside `path` for this process to write under. Drafts that killed processes left there are removed. */
export function draftFor(path: string): string {
  const [folder, prefix] = [dirname(path), `${basename(path)}.`];
  try {
    for (const name of readdirSync(folder)) {
      const pid = name.startsWith(prefix) && /^(\d+)\.tmp(?:-journal)?$/.exec(name.slice(prefix.length))?.[1];
      if (pid && !isAlive(Number(pid))) rmSync(join(folder, name));
    }
  } catch {
    // They only take room, and the write itself says what is wrong with the folder.
  }
  return `${path}.${process.pid}.tmp`;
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
  const [reason, hint] = obstacleTo(path) ?? [
    reasonOf(cause),
    'check that the folder exists, that you may write there, and that the disk has room',
  ];
  return new ShadowError('WRITE_FAILED', `cannot write ${path}: ${reason}`, hint, { cause });
}

export function isUnwritable(error: unknown): boolean {
  return error instanceof ShadowError && error.code === 'WRITE_FAILED';
}

/** For a cache or a side note, whose loss must not fail a command that only reads. */
export function ifWritable(write: () => void): void {
  try {
    write();
  } catch (error) {
    const isRefused = /^E(ACCES|PERM)$/.test(`${(error as NodeJS.ErrnoException).code}`);
    if (!isRefused && !isUnwritable(explainFileError(error))) throw error;
  }
}

/** A failed write gives back the room that it took, so a disk with less than this counts as full. */
const LEAST_ROOM = 256 * 1024;

/**
 * What stops writes to `path`, and the next step. The error itself often does not say: SQLite calls a full disk an
 * I/O error, and Node says of a folder that it cannot make on a read-only disk that it does not exist.
 */
export function obstacleTo(path: string): [reason: string, hint: string] | undefined {
  let place = resolve(path);
  while (!existsSync(place) && place !== dirname(place)) place = dirname(place);
  try {
    for (const part of statSync(place).isFile() ? [dirname(place), place] : [place])
      accessSync(part, constants.W_OK);
    const { blocks, bavail, bsize } = statfsSync(place);
    const isFull = blocks > 0 && bavail * bsize < LEAST_ROOM;
    return isFull ? ['no space left on device', 'free some space on that disk, and try again'] : undefined;
  } catch (error) {
    const { path: refused = place } = error as NodeJS.ErrnoException;
    return [reasonOf(error), `make ${refused} writable, and try again`];
  }
}

/** Gives a failed call to the file system its cause and next step. Any other error is returned as it is. */
export function explainFileError(error: unknown): unknown {
  const { syscall, path, code } = (error ?? {}) as NodeJS.ErrnoException;
  if (syscall === 'uv_cwd')
    return new ShadowError('INPUT_UNREADABLE', 'the current folder no longer exists', 'change to another');
  if (path === undefined || syscall === undefined || syscall.startsWith('spawn')) return error;
  const isWrite =
    /^(mk|rm|rename|unlink|link|copy|chmod)/.test(syscall) || /^E(NOSPC|ROFS|DQUOT)$/.test(`${code}`);
  return (isWrite ? unwritable : unreadable)(path, error);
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
