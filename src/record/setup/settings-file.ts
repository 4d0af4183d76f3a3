// One of a host's files: read exactly, edited in memory, and written back with its mode and links intact.
import { accessSync, chmodSync, constants, existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, ShadowError } from '../../error.ts';
import { readInput, replaceFile, unwritable } from '../../files.ts';
import type { Change } from './contract.ts';
import type { Editor, Presence, Undo } from './editor.ts';
import { JsonEditor } from './json-editor.ts';
import type { Launchers } from './launchers.ts';
import { blockEditor, fileEditor } from './text-editors.ts';

const MAX_MEGABYTES = 64;

export class SettingsFile {
  /** Undefined if there was no file. */
  readonly original: string | undefined;
  text: string;
  #isExecutable = false;

  constructor(
    /** From `followLinks`. */
    readonly path: string,
    private readonly launchers: Launchers,
    readonly undo: Undo = {},
  ) {
    this.original = readSettings(path);
    this.text = this.original ?? '';
    if (this.original === undefined) this.undo = { isNew: true };
  }

  get isChanged(): boolean {
    return this.text !== (this.original ?? '');
  }

  get isToBeDeleted(): boolean {
    return this.text === '' && this.undo.isNew === true;
  }

  presence(change: Change): Presence {
    return this.#edit(change, (editor) => editor.presence(this.text, change));
  }

  /** Returns whether the change was there before. */
  add(change: Change): Presence {
    const presence = this.presence(change);
    if (presence === 'whole' || presence === 'taken') return presence;
    this.text = this.#edit(change, (editor) => editor.add(this.text, change, this.undo));
    this.#isExecutable ||= change.kind === 'file' && change.isExecutable === true;
    return presence;
  }

  remove(change: Change): void {
    this.text = this.#edit(change, (editor) => editor.remove(this.text, change, this.undo));
  }

  /** The folders that writing will make, innermost first. */
  absentFolders(): string[] {
    const folders = [];
    for (let folder = dirname(this.path); !existsSync(folder); folder = dirname(folder)) folders.push(folder);
    return folders;
  }

  /** A rename would replace a read-only file, which the user meant to keep as it is. */
  checkWritable(): void {
    try {
      accessSync(dirname(this.absentFolders().at(-1) ?? this.path), constants.W_OK);
      if (this.original !== undefined) accessSync(this.path, constants.W_OK);
    } catch (cause) {
      throw unwritable(this.path, cause);
    }
  }

  /** False, with nothing written, if someone has changed the file since it was read. */
  write(): boolean {
    if (readSettings(this.path) !== this.original) return false;
    try {
      if (this.isToBeDeleted) rmSync(this.path);
      else this.#replace();
      return true;
    } catch (cause) {
      throw cause instanceof ShadowError ? cause : unwritable(this.path, cause);
    }
  }

  #replace(): void {
    const old = statSync(this.path, { throwIfNoEntry: false })?.mode ?? 0o600;
    const mode = (old & 0o777) | (this.#isExecutable ? 0o100 : 0);
    mkdirSync(dirname(this.path), { recursive: true });
    replaceFile(this.path, this.text, mode);
    // The umask has narrowed the mode.
    chmodSync(this.path, mode);
  }

  #edit<Result>(change: Change, work: (editor: Editor<Change>) => Result): Result {
    const json = new JsonEditor(this.launchers);
    try {
      return work({ entry: json, member: json, block: blockEditor, file: fileEditor }[change.kind]);
    } catch (cause) {
      throw invalid(change.file, cause instanceof RangeError ? 'it is nested too deeply' : messageOf(cause));
    }
  }
}

/** Keeps a byte-order mark, and refuses bytes that could not be written back as they were. */
export function readSettings(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const stats = statSync(path);
  if (!stats.isFile()) throw invalid(path, 'it is not a regular file');
  if (stats.size > MAX_MEGABYTES * 2 ** 20) throw invalid(path, `it is larger than ${MAX_MEGABYTES} MB`);
  const bytes = readInput(path);
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw invalid(path, 'it is not saved as UTF-8');
  }
}

function invalid(path: string, cause: string): ShadowError {
  return new ShadowError(
    'SETTINGS_INVALID',
    `${path}: ${cause}`,
    'correct the file, which Shadow has left as it was, and try again',
  );
}
