// Reading a ledger whose disk is full or read-only. To read a WAL database SQLite writes an index beside it, unless
// it is told otherwise (sqlite.org/wal.html#readonly, and /uri.html).
import { existsSync, statfsSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { pathToFileURL } from 'node:url';
import { obstacleTo } from '../files.ts';
import { logSize, type Source } from './open.ts';
import { type Database, openDatabase, quoted } from './sqlite.ts';

/** Differs after every commit, and whenever the log is folded in. */
export function stampOf(path: string): string {
  const stats = (logSize(path) > 0 ? [path, `${path}-wal`] : [path]).map((file) =>
    statSync(file, { bigint: true, throwIfNoEntry: false }),
  );
  return stats.map((file) => `${file?.ino} ${file?.size} ${file?.mtimeNs}`).join();
}

export function readOnlySource(path: string): Source {
  const stamp = stampOf(path);
  const at = (query: string): URL => new URL(`?mode=ro&${query}`, pathToFileURL(path));
  // It is simplest, but would pass over what the log holds.
  if (logSize(path) === 0) return { location: at('immutable=1'), stamp };
  if (existsSync(`${path}-shm`)) return { location: at('readonly_shm=1') };
  // Exclusive mode keeps the log's index in memory, but a file that is read-only cannot be locked for it.
  const vfs = process.platform === 'win32' ? 'win32-none' : 'unix-none';
  return { location: at(`vfs=${vfs}`), setting: 'PRAGMA locking_mode = EXCLUSIVE;', stamp };
}

/** For a connection that was itself opened by a URL with a query, since only that takes URLs. */
export function attach({ location, setting = '' }: Source): string {
  return `${setting} ATTACH ${quoted(String(location))} AS source`;
}

/**
 * One moment of the ledger, which this process alone can see and change. It is a temporary file that has no name, so
 * none outlasts the process; or it is in memory, if there is no room for that.
 */
export function privateCopy(path: string, source: Source): Database {
  const room = obstacleTo(tmpdir()) ? undefined : statfsSync(tmpdir());
  const fits = room && room.bavail * room.bsize > 3 * (statSync(path).size + logSize(path));
  const db = openDatabase(fits ? 'file://' : 'file:///copy?mode=memory', { timeout: 10_000 });
  db.enableDefensive(false);
  try {
    db.exec(`PRAGMA temp_store = ${fits ? 'FILE' : 'MEMORY'}; ${attach(source)}; BEGIN`);
    const stored =
      "FROM source.sqlite_schema WHERE rootpage > 0 AND name NOT GLOB 'sqlite_*' ORDER BY type DESC";
    const parts = db
      .prepare<Record<'type' | 'name' | 'sql', string>>(`SELECT type, name, sql ${stored}`)
      .all();
    for (const { sql } of parts) db.prepare(sql).run();
    for (const { name } of parts.filter(({ type }) => type === 'table')) {
      const table = `"${name.replaceAll('"', '""')}"`;
      db.exec(`INSERT INTO main.${table} SELECT * FROM source.${table}`);
    }
    // A virtual table is only declared, since the tables behind it are there already.
    db.exec(`
      PRAGMA writable_schema = ON;
      INSERT INTO main.sqlite_schema SELECT * FROM source.sqlite_schema WHERE rootpage = 0;
      COMMIT; DETACH source; PRAGMA writable_schema = RESET`);
    db.enableDefensive(true);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}
