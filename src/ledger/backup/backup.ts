// A backup is one SQLite file: a moment of the ledger, and a table that holds what else a restore needs.
import {
  closeSync,
  existsSync,
  fsyncSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf, ShadowError } from '../../error.ts';
import { type Checkpoint, openCheckpointOf } from '../../evidence/checkpoint.ts';
import { checkKeyChain, type KeyLink, keysOf } from '../../evidence/key-chain.ts';
import type { PublicKey } from '../../evidence/public-key.ts';
import { draftFor, readText, syncFolder, unreadable, unwritable } from '../../files.ts';
import { digestKeyPath, loadSigner, signingKeyPath } from '../keys/files.ts';
import type { Ledger } from '../ledger.ts';
import { attach } from '../read-only.ts';
import { MIGRATIONS, tooNew, versionOf } from '../schema.ts';
import { type Database, explainSqlite, openDatabase, quoted } from '../sqlite.ts';
import { Tampering } from '../tampering.ts';

/** All but the indexes, which a restore builds anew. So damage to those does not stop a backup. */
export const TABLES = ['log', 'streams', 'events', 'payloads', 'nodes', 'cursors'];

/** The files that say what must not be recorded. Without them, a new machine would import all of that. */
export const CHOICES = ['config.json', 'pauses.json'];

export interface BackupTerms {
  at: string;
  publicKey: PublicKey;
  chain: readonly KeyLink[];
  /** It signs nothing. Without it, no stream could be continued and no repeat recognised. */
  digestKey: string;
  /** Only if asked for. */
  privateKey?: string;
  /** The text of each of `CHOICES` that there was. */
  choices?: Record<string, string>;
}

/** Takes no lock, so writers go on. The file appears whole or not at all. */
export function writeBackup(ledger: Ledger, path: string, withKey = false): void {
  // Backups are often named by their date, so their drafts share a name by which the next finds what a kill left.
  const draft = draftFor(join(dirname(path), 'shadow-backup'));
  try {
    writeFileSync(draft, '', { mode: 0o600 });
    // A connection of its own lets a restore call this while it holds the lock.
    ledger.read(() =>
      using(draft, (db) =>
        db.exec(`
        ${attach(ledger.source)}; BEGIN;
        ${TABLES.map((table) => `CREATE TABLE main.${table} AS SELECT * FROM source.${table};`).join('')}
        PRAGMA user_version = ${MIGRATIONS.length}; COMMIT`),
      ),
    );
    // Read after the copy, so that the chain covers a rotation made meanwhile.
    const { publicKey, chain = [] } = loadSigner(ledger.home);
    const terms: BackupTerms = {
      at: new Date().toISOString(),
      publicKey,
      chain,
      digestKey: readText(digestKeyPath(ledger.home)).trim(),
      privateKey: withKey ? readText(signingKeyPath(ledger.home)) : undefined,
      choices: Object.fromEntries(
        CHOICES.filter((name) => existsSync(join(ledger.home, name))).map((name) => [
          name,
          readText(join(ledger.home, name)),
        ]),
      ),
    };
    using(draft, (db) => db.exec(`CREATE TABLE backup AS SELECT ${quoted(JSON.stringify(terms))} AS terms`));
    sync(draft);
    renameSync(draft, path);
    syncFolder(dirname(path));
  } catch (cause) {
    if (existsSync(draft)) rmSync(draft);
    const explained = explainSqlite(cause, ledger.path);
    throw explained instanceof ShadowError && explained.code !== 'WRITE_FAILED'
      ? explained
      : unwritable(path, cause);
  }
}

/** Checks its checkpoint against the keys that it names. Whether those are trusted is for the caller to say. */
export function readBackup(path: string): BackupTerms & { checkpoint: Checkpoint } {
  try {
    if (!statSync(path).isFile()) throw new Error('it is not a file');
  } catch (cause) {
    throw unreadable(path, cause);
  }
  const db = openDatabase(path, { timeout: 0, readOnly: true });
  try {
    if (versionOf(db) > MIGRATIONS.length) throw tooNew(path, versionOf(db));
    const row = db
      .prepare<{ terms: string; note: string }>('SELECT terms, checkpoint AS note FROM backup, log')
      .get();
    const terms = JSON.parse(String(row?.terms)) as BackupTerms;
    checkKeyChain(terms.chain, terms.publicKey);
    return { ...terms, checkpoint: openCheckpointOf(String(row?.note), keysOf(terms), terms.chain) };
  } catch (cause) {
    if (cause instanceof ShadowError && cause.code === 'LEDGER_TOO_NEW') throw cause;
    throw notABackup(path, cause);
  } finally {
    db.close();
  }
}

export function isBackup(path: string): boolean {
  try {
    return readBackup(path) !== undefined;
  } catch {
    // That is the answer.
    return false;
  }
}

export function notABackup(path: string, cause: unknown): ShadowError {
  const finding = cause instanceof Tampering ? cause.finding : messageOf(cause);
  const hint = 'give a file that `shadow backup` wrote';
  return new ShadowError('INPUT_INVALID', `${path} is not a whole backup: ${finding}`, hint, { cause });
}

/** `work` prepares no statement, so that closing really lets go of the file. */
function using(path: string, work: (db: Database) => void): void {
  const db = openDatabase(new URL('?mode=rw', pathToFileURL(path)), { timeout: 10_000 });
  try {
    work(db);
  } finally {
    db.close();
  }
}

function sync(path: string): void {
  const file = openSync(path, 'r+');
  try {
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}
