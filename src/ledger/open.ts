// Opens the database file, making it on first use.
import { randomBytes } from 'node:crypto';
import { existsSync, statSync, writeFileSync } from 'node:fs';
import { signCheckpoint } from '../evidence/checkpoint.ts';
import { Edge } from '../evidence/merkle.ts';
import type { Signer } from '../evidence/public-key.ts';
import { createOnce } from './keys/files.ts';
import { MIGRATIONS, migrate, tooNew, versionOf } from './schema.ts';
import { type Database, damaged, openDatabase } from './sqlite.ts';

// The last two let a bulk import write each page of the key index once, rather than over and over.
const SETTINGS = `
  PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;
  PRAGMA cache_size = -24000; PRAGMA wal_autocheckpoint = 10000`;

export function openLedgerFile(path: string, signer: Signer, timeout: number): Database {
  if (!existsSync(path)) {
    if (logSize(path) > 0 && !existsSync(path)) throw damaged(path, 'only its write-ahead log is left');
    createOnce(path, (draft) => create(draft, signer));
  }
  const db = openDatabase(path, { timeout });
  try {
    const version = versionOf(db);
    // A ledger appears whole or not at all, so an empty file is one that was cut short.
    if (version === 0) throw damaged(path, 'it is empty, or not a ledger');
    if (version > MIGRATIONS.length) throw tooNew(path, version);
    db.exec(SETTINGS);
    if (version < MIGRATIONS.length) migrate(db, path);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** The bytes in the write-ahead log. */
export function logSize(path: string): number {
  return statSync(`${path}-wal`, { throwIfNoEntry: false })?.size ?? 0;
}

function create(path: string, signer: Signer): void {
  // SQLite gives the write-ahead log the mode of this file.
  writeFileSync(path, '', { mode: 0o600 });
  const db = openDatabase(path, { timeout: 0 });
  try {
    const origin = `shadow/${randomBytes(16).toString('hex')}`;
    const checkpoint = signCheckpoint({ origin, size: 0, root: new Edge().root() }, signer);
    // No statement is prepared, so that closing really lets go of the draft.
    db.exec(`
      BEGIN; ${MIGRATIONS.join(';')};
      INSERT INTO log VALUES (1, '${checkpoint}', '');
      PRAGMA user_version = ${MIGRATIONS.length}; COMMIT;
      PRAGMA journal_mode = WAL`);
  } finally {
    db.close();
  }
}
