// A file or a range of its lines as a source. Line ends and a byte-order mark make no difference.
import { readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { ShadowError } from '../../error.ts';
import { unreadable } from '../../files.ts';
import type { Digest } from '../../ledger/keys/files.ts';
import { findCheckout } from '../../ledger/project.ts';
import { nameBelow } from '../../paths.ts';
import type { Project } from '../project.ts';
import type { Size, Source, Status } from './source.ts';

const MAX_BYTES = 32 * 2 ** 20;
export const FOLDER = 'folder';
/** `:10`, `:10-20` or `#L10-L20`. */
const RANGE = /(?::|#(?=L))L?(\d+)(?:[-–]L?(\d+))?$/;

/** Undefined if there is no such file, or `mayRead` says no to where it really is. */
export function citeFile(
  given: string,
  project: Project,
  digest: Digest,
  mayRead = (_path: string): boolean => true,
): Source | undefined {
  const find = (name: string): string | undefined =>
    [project.folder, project.root]
      .map((base) => resolve(base, name))
      .find((path) => statOf(path) && mayRead(realpathSync(path)));
  const whole = find(given);
  const range = whole ? null : RANGE.exec(given);
  const path = range ? find(given.slice(0, range.index)) : whole;
  if (!path) return undefined;
  const name = nameIn(project, path);
  if (statOf(path)?.isDirectory()) return { kind: 'file', ref: name, hash: FOLDER };
  const text = read(path);
  if (!range) return { kind: 'file', ref: name, hash: digest(text) };

  const lines = linesOf(text);
  const from = Number(range[1]);
  const to = Number(range[2] ?? range[1]);
  if (from < 1 || to < from || to > lines.length) {
    const cause = `${name} has no lines ${from} to ${to}: it has ${lines.length}`;
    throw new ShadowError('INPUT_INVALID', cause, 'cite lines that it has, or the whole file');
  }
  const cited = lines.slice(from - 1, to).join('\n');
  const ref = `${name}:${from}${to > from ? `-${to}` : ''}`;
  const hash = digest(cited);
  const size = [to - from + 1, cited.length] as Size;
  return { kind: 'file', ref, hash, size, times: placesOf(lines, hash, size, digest).length };
}

/** Lines that have only moved are still fresh, but their double elsewhere in the file does not stand in for them. */
export function checkFile(source: Source, root: string, digest: Digest): Status {
  const { ref, hash, size, times = 1 } = source;
  const path = resolve(root, fileOf(source));
  if (!statOf(path)) return 'gone';
  if (hash === FOLDER) return 'fresh';
  let text: string;
  try {
    text = read(path);
  } catch {
    // It could be read when it was cited, so it is no longer what it was.
    return 'changed';
  }
  if (!size) return digest(text) === hash ? 'fresh' : 'changed';

  const places = placesOf(linesOf(text), hash, size, digest);
  return places.length >= times || places.includes(Number(RANGE.exec(ref)?.[1])) ? 'fresh' : 'changed';
}

export const fileOf = ({ ref, file, size }: Source): string => file ?? (size ? ref.replace(RANGE, '') : ref);

/** The hash of what was cited, under another key. Undefined if the file no longer holds it. */
export function rehash(source: Source, root: string, digest: Digest, other: Digest): string | undefined {
  if (checkFile(source, root, digest) !== 'fresh') return undefined;
  const { hash, size } = source;
  const text = read(resolve(root, fileOf(source)));
  if (!size) return other(text);
  const lines = linesOf(text);
  const [first = 1] = placesOf(lines, hash, size, digest);
  return other(lines.slice(first - 1, first - 1 + size[0]).join('\n'));
}

/** The first line of each range that has this hash. */
function placesOf(lines: string[], hash: Source['hash'], [count, bytes]: Size, digest: Digest): number[] {
  const places: number[] = [];
  let length = -1;
  for (const [last, line] of lines.entries()) {
    length += line.length + 1 - ((lines[last - count]?.length ?? -1) + 1);
    if (length !== bytes || last + 1 < count) continue;
    if (digest(lines.slice(last + 1 - count, last + 1).join('\n')) === hash) places.push(last + 2 - count);
  }
  return places;
}

/** One character for each byte, so that any file can be hashed. */
function read(path: string): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error('it is not a regular file');
    if (stats.size > MAX_BYTES) throw new Error(`a source may have at most ${MAX_BYTES / 2 ** 20} MB`);
    return readFileSync(path, 'latin1')
      .replace(/^\xef\xbb\xbf/, '')
      .replaceAll('\r\n', '\n');
  } catch (cause) {
    throw unreadable(path, cause);
  }
}

const linesOf = (text: string): string[] => text.replace(/\n$/, '').split('\n');

/** Relative where it can be, so that every worktree and clone checks its own copy. */
function nameIn(project: Project, path: string): string {
  const holder = findCheckout(dirname(path));
  const { root } = holder.gitFolder && holder.gitFolder === project.gitFolder ? holder : project;
  return nameBelow(root, path) ?? nameBelow(realpathSync(root), realpathSync(path)) ?? path;
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    // Text that cannot be a path names no file.
    return undefined;
  }
}
