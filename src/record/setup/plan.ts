// Goes from one set of attachments to another. Every file is read, edited and checked before any is written.
import { existsSync, readdirSync, rmdirSync } from 'node:fs';
import { ShadowError } from '../../error.ts';
import { followLinks } from '../../files.ts';
import {
  type Attachment,
  type Attachments,
  isSameScope,
  readAttachments,
  writeAttachments,
} from './attachments.ts';
import type { Change, Machine } from './contract.ts';
import { SettingsFile } from './settings-file.ts';

export interface FileEdit {
  host: string;
  file: string;
  action: 'create' | 'edit' | 'delete';
  /** Our own changes. The user's settings are never shown: they may hold secrets. */
  added: Change[];
  removed: Change[];
}

export class SettingsPlan {
  readonly warnings: string[] = [];
  readonly #saved: Attachments;
  readonly #files = new Map<string, { file: SettingsFile; edit: Omit<FileEdit, 'action'> }>();
  #list: Attachment[];

  constructor(private readonly machine: Machine) {
    this.#saved = readAttachments(machine.shadowHome);
    this.#list = this.#saved.list;
  }

  get attached(): Attachment[] {
    return this.#list;
  }

  get edits(): FileEdit[] {
    return this.#changed().map(({ file, edit }) => {
      const action = file.original === undefined ? 'create' : 'edit';
      return { ...edit, action: file.isToBeDeleted ? 'delete' : action };
    });
  }

  attach(wanted: Attachment): void {
    const old = this.#list.find((other) => isSameScope(other, wanted));
    const attachment = { ...wanted, at: old?.at ?? new Date().toISOString() };
    this.#list = [...this.#list.filter((other) => other !== old), attachment];
    if (old) this.#removeUnused(old);
    for (const change of wanted.changes) {
      const { file, edit } = this.#open(wanted.host, change);
      const presence = file.add(change);
      if (presence === 'taken') this.warnings.push(takenBy(change));
      else if (presence !== 'whole') edit.added.push(change);
      if (presence === 'missing' && change.purpose === 'hooks') attachment.at = new Date().toISOString();
    }
  }

  detach(attachment: Attachment): void {
    this.#list = this.#list.filter((other) => !isSameScope(other, attachment));
    this.#removeUnused(attachment);
  }

  check(): void {
    for (const { file } of this.#changed()) file.checkWritable();
  }

  /** False if a host rewrote one of its files meanwhile. A new plan then picks up where this one stopped. */
  write(): boolean {
    const home = this.machine.shadowHome;
    const files = this.#changed().map(({ file }) => file);
    if (files.length + this.#list.length + this.#saved.list.length === 0) return true;
    const undo = { ...this.#saved.undo, ...Object.fromEntries(files.map((file) => [file.path, file.undo])) };
    const folders = [...new Set([...this.#saved.folders, ...files.flatMap((file) => file.absentFolders())])];
    // Saved first, so that after a crash every edit can still be undone.
    const fresh = this.#list.filter((next) => !this.#saved.list.some((old) => isSameScope(old, next)));
    writeAttachments(home, { list: [...this.#saved.list, ...fresh], undo, folders });
    if (!files.every((file) => file.write())) return false;
    for (const path of this.#abandoned()) delete undo[path];
    writeAttachments(home, { list: this.#list, undo, folders: removeEmpty(folders) });
    return true;
  }

  /** Files that call a launcher still, in a form that is not ours to remove. */
  leftovers(): string[] {
    const isLeft = (path: string): boolean =>
      this.machine.launchers.areCalledBy(this.#files.get(path)?.file.text ?? '');
    return this.#abandoned().filter(isLeft);
  }

  #removeUnused({ host, changes }: Attachment): void {
    const used = new Set(this.#list.flatMap((attachment) => attachment.changes.map(placeOf)));
    for (const change of changes.filter((old) => !used.has(placeOf(old))).reverse()) {
      const { file, edit } = this.#open(host, change);
      const before = file.text;
      file.remove(change);
      if (file.text !== before) edit.removed.unshift(change);
    }
  }

  #abandoned(): string[] {
    const used = new Set(this.#list.flatMap(({ changes }) => changes.map(({ file }) => file)));
    const paths = [...this.#files.keys()];
    return paths.filter((path) => ![...used].some((file) => followLinks(file) === path));
  }

  #open(host: string, change: Change): { file: SettingsFile; edit: Omit<FileEdit, 'action'> } {
    const path = followLinks(change.file);
    const opened = this.#files.get(path) ?? {
      file: new SettingsFile(path, this.machine.launchers, this.#saved.undo[path]),
      edit: { host, file: change.file, added: [], removed: [] },
    };
    this.#files.set(path, opened);
    return opened;
  }

  #changed(): { file: SettingsFile; edit: Omit<FileEdit, 'action'> }[] {
    return [...this.#files.values()].filter(({ file }) => file.isChanged);
  }
}

/** Plans again if a host rewrote a file in between, as Claude Code often does. */
export function carryOut(makePlan: () => SettingsPlan): SettingsPlan {
  for (let attempt = 0; attempt < 5; attempt++) {
    const plan = makePlan();
    if (plan.write()) return plan;
  }
  throw new ShadowError(
    'WRITE_FAILED',
    'a host keeps rewriting its settings',
    'close the host and try again',
  );
}

/** Changes with the same key are versions of one change. A block or a file has no path, so its text is its key. */
export function placeOf(change: Change): string {
  if (change.kind === 'block') return JSON.stringify([change.file, change.lines]);
  return JSON.stringify([change.file, change.kind === 'file' ? change.text : change.path]);
}

function takenBy(change: Change): string {
  const what = 'path' in change ? `"${change.path.join('.')}"` : `a setting for ${change.purpose}`;
  return `${change.file} already has ${what} that Shadow did not write, and it is left as it is`;
}

/** Returns the folders that remain. */
function removeEmpty(folders: string[]): string[] {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) {
    if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
  }
  return folders.filter((folder) => existsSync(folder));
}
