// The files that `import` and `verify` look at, given a file or a folder.
import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ShadowError } from '../error.ts';
import { unreadable } from '../files.ts';
import { ledgerPath } from '../ledger/keys/files.ts';

const SKIPPED_FOLDERS = ['node_modules', '.git'];

/** It must not be opened: closing any handle on the ledger would drop this process's locks on it. */
export const isOwnLedger = (path: string, home: string): boolean =>
  resolve(path).startsWith(ledgerPath(home));

/** The file itself, or those below the folder. Links to folders are not followed. */
export function filesAt(path: string, home: string): string[] {
  return walk(path).filter((file) => !isOwnLedger(file, home));
}

function walk(path: string): string[] {
  try {
    const stats = statSync(path);
    if (stats.isFile()) return [path];
    if (!stats.isDirectory()) throw new Error('it is neither a file nor a folder');
    const entries = readdirSync(path, { withFileTypes: true });
    const files = entries
      .map(({ name }) => join(path, name))
      .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
    const folders = entries.filter((entry) => entry.isDirectory() && !SKIPPED_FOLDERS.includes(entry.name));
    return [...files, ...folders.flatMap(({ name }) => walk(join(path, name)))];
  } catch (cause) {
    throw cause instanceof ShadowError ? cause : unreadable(path, cause);
  }
}
