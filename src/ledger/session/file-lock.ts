// Node has no flock, and a plain lock file outlives a killed holder. The system frees SQLite's lock.
import { ShadowError } from '../../error.ts';
import { type Database, explainSqlite, openDatabase } from '../sqlite.ts';

const WAIT_MS = 30_000;

/** Runs `work` while no other process or thread is in a `withLock` on the same path. */
export function withLock<T>(path: string, work: () => T): T {
  const lock = acquire(path, WAIT_MS);
  try {
    return work();
  } finally {
    lock.close();
  }
}

/** For work that awaits. Returns how to let go, or at once undefined if another holds it. */
export function tryLock(path: string): (() => void) | undefined {
  try {
    const lock = acquire(path, 0);
    let isHeld = true;
    return () => {
      if (isHeld) lock.close();
      isHeld = false;
    };
  } catch (error) {
    if (error instanceof ShadowError && error.code === 'LEDGER_BUSY') return undefined;
    throw error;
  }
}

function acquire(path: string, timeout: number): Database {
  let database: Database | undefined;
  try {
    database = openDatabase(path, { timeout });
    // Nothing is ever committed, so the file stays empty and needs no journal beside it.
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return database;
  } catch (error) {
    database?.close();
    throw explainSqlite(error, path);
  }
}
