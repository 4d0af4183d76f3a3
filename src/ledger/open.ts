// Opens the database file, making it on first use.
import { randomBytes } from 'node:crypto';
import { existsSync, statSync, writeFileSync } from 'node:fs';
import { signCheckpoint } from '../evidence/checkpoint.ts';
import { Edge } from '../evidence/merkle.ts';
import type { Signer } from '../evidence/public-key.ts';
import { createOnce } from './keys/files.ts';
import { MIGRATIONS, migrate, tooNew, versionOf } from './schema.ts';
import { type Database, damaged, openDatabase, type Statement } from './sqlite.ts';

// The last lets a bulk import write each page of the key index once, as does the cache that `Ledger.write` asks for.
const SETTINGS = 'PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA wal_autocheckpoint = 10000';

/** How to open a database. */
export interface Source {
  location: string | URL;
  /** To run before the first read. */
  setting?: string;
  /** If nothing locks writers out: the file's stamp, which must be the same after each read. */
  stamp?: string;
}

export interface Connection {
  db: Database;
  source: Source;
  statements: Map<string, Statement>;
}

export function openLedgerFile(path: string, signer: Signer, timeout: number): Connection {
  if (!existsSync(path)) {
    if (logSize(path) > 0 && !existsSync(path)) throw damaged(path, 'only its write-ahead log is left');
    createOnce(path, (draft) => create(draft, signer));
  }
  return connect(path, { location: path }, timeout);
}

export function connect(path: string, source: Source, timeout: number): Connection {
  const db = openDatabase(source.location, { timeout, readOnly: source.location !== path });
  try {
    // These come before any statement is prepared, so that if they fail, closing really lets go of the file.
    db.exec(`${source.setting ?? ''} ${SETTINGS}`);
    const version = versionOf(db);
    // A ledger appears whole or not at all, so an empty file is one that was cut short.
    if (version === 0) throw damaged(path, 'it is empty, or not a ledger');
    if (version > MIGRATIONS.length) throw tooNew(path, version);
    if (version < MIGRATIONS.length) migrate(db, path);
    return { db, source, statements: new Map() };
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
