// A ledger that can still be read where nothing can be written. That may cost more memory and time than a hook can afford.
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { ShadowError } from '../error.ts';
import { isUnwritable, obstacleTo, unwritable } from '../files.ts';
import { Ledger, type Tip } from './ledger.ts';
import { type Connection, connect, openLedgerFile, type Source } from './open.ts';
import { privateCopy, readOnlySource, stampOf } from './read-only.ts';
import { type Database, explainSqlite } from './sqlite.ts';

const openAnyway: typeof openLedgerFile = (path, signer, timeout) => {
  try {
    return openLedgerFile(path, signer, timeout);
  } catch (error) {
    if (!isUnwritable(explainSqlite(error, path)) || !obstacleTo(path) || !existsSync(path)) throw error;
    return connect(path, readOnlySource(path), timeout);
  }
};

class Copy extends Ledger {
  override get isCopy(): boolean {
    return true;
  }
}

const neverClosed: Database[] = [];

export class ReadableLedger extends Ledger {
  #file: Connection = this.connection;
  /** While there is one, it answers all reads. `note` and `stamp` are the file's, as it was copied. */
  #copy: { ledger: Copy; note: string; stamp: string; cause: unknown } | undefined;

  constructor(
    home: string,
    private readonly timeout = 10_000,
  ) {
    super(home, timeout, undefined, openAnyway);
    if (obstacleTo(tmpdir())) this.exec('PRAGMA temp_store = MEMORY');
  }

  override get source(): Source {
    return this.#file.source;
  }

  override get isCopy(): boolean {
    return this.#copy !== undefined;
  }

  /** A private copy, if the disk is why the write failed. Reads then come from there. */
  override standIn(cause: unknown): Ledger {
    if (!isUnwritable(cause)) throw cause;
    if (!this.#copy) {
      const stamp = stampOf(this.path);
      const db = this.read(() => privateCopy(this.path, this.source));
      const connection = { db, source: { location: '' }, statements: new Map() };
      const ledger = new Copy(this.home, 0, this, () => connection);
      this.#copy = { ledger, note: ledger.read(() => ledger.tip()).note, stamp, cause };
      this.connection = connection;
    }
    return this.#copy.ledger;
  }

  /** Lets go of a copy of a file that has since changed. */
  renew(): void {
    if (this.#copy && this.#copy.stamp !== stampOf(this.path)) this.#dropCopy();
  }

  override read<Result>(work: () => Result): Result {
    const { db, source } = this.connection;
    if (db.isTransaction || source.stamp === undefined) return super.read(work);
    const hasChanged = (): boolean => source.stamp !== stampOf(this.path);
    if (hasChanged()) {
      this.#reopen();
      return this.read(work);
    }
    try {
      const result = super.read(work);
      if (!hasChanged()) return result;
    } catch (error) {
      if (!hasChanged()) throw error;
    }
    throw new ShadowError('LEDGER_BUSY', `${this.path} was written to while it was read`, 'try again');
  }

  override locked<Result>(work: () => Result): Result {
    const isReadOnly = this.source.location !== this.path;
    if (this.#copy || isReadOnly) {
      if (obstacleTo(this.path)) throw unwritable(this.path, this.#copy?.cause);
      this.#dropCopy();
      if (isReadOnly) this.#reopen();
    }
    return super.locked(work);
  }

  override tip(): Tip {
    const [tip, copy] = [super.tip(), this.#copy];
    if (!copy || copy.note === tip.note) return tip;
    return {
      ...tip,
      // The file may yet take other events, and our key must not be seen to sign two histories.
      get note(): never {
        throw copy.cause;
      },
    };
  }

  override close(): void {
    this.#dropCopy();
    super.close();
  }

  #reopen(): void {
    // Closing a file that SQLite opened without locks would, under POSIX, drop those that this process takes next.
    if (this.source.setting) neverClosed.push(this.#file.db);
    else this.#file.db.close();
    this.#file = this.explained(() => openAnyway(this.path, this.signer, this.timeout));
    this.connection = this.#file;
  }

  #dropCopy(): void {
    this.#copy?.ledger.close();
    this.#copy = undefined;
    this.connection = this.#file;
  }
}
