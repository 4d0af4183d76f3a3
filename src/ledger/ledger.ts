// The ledger on this machine: one SQLite file, its keys, and transactions over it.
import { statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { ShadowError } from '../error.ts';
import { type Checkpoint, openCheckpoint, signCheckpoint } from '../evidence/checkpoint.ts';
import { Edge } from '../evidence/merkle.ts';
import type { Signer } from '../evidence/public-key.ts';
import { isUnwritable, obstacleTo, unwritable } from '../files.ts';
import {
  type Digest,
  finishRotation,
  keyVariable,
  laterSigners,
  ledgerPath,
  loadDigest,
  loadSigner,
} from './keys/files.ts';
import { type Connection, openLedgerFile } from './open.ts';
import { logSize, privateCopy, type Source, stampOf } from './read-only.ts';
import { MIGRATIONS, tooNew } from './schema.ts';
import { type Database, damaged, explainSqlite, type SqlValue, type Statement } from './sqlite.ts';
import { Tampering } from './tampering.ts';
import { Writer } from './writer.ts';

/** The latest checkpoint, checked against the key and against the stored edge. */
export interface Tip {
  note: string;
  checkpoint: Checkpoint;
  edge: Edge;
}

const neverClosed: Database[] = [];

export class Ledger {
  /** As of the last `tip` or `write`, since another process may rotate it. */
  signer: Signer;
  readonly digest: Digest;
  readonly path: string;
  /** The cursors that this transaction has read, since an import asks for the same ones on each line. */
  cursors: Map<string, string | undefined> | undefined;
  #mayCopy = false;
  #file: Connection;
  /** While there is one, it answers all reads. `note` and `stamp` are the file's, as it was copied. */
  #copy: { ledger: Ledger; note: string; stamp: string; cause: unknown } | undefined;
  readonly #opened: bigint | undefined;

  /** `timeout` is how many milliseconds to wait for another writer. `draft` is a file that a restore prepares. */
  constructor(
    readonly home: string,
    private readonly timeout = 10_000,
    draft?: Pick<Ledger, 'path' | 'signer' | 'digest'>,
    /** The database, if this is a private copy. */
    private readonly copied?: Database,
  ) {
    this.path = draft?.path ?? ledgerPath(home);
    this.signer = draft?.signer ?? loadSigner(home);
    this.digest = draft?.digest ?? loadDigest(home);
    this.#file = copied
      ? { db: copied, source: { location: '' }, statements: new Map(), isReadOnly: false }
      : this.#open();
    this.#opened = this.#inode();
  }

  /** Lets reads go on where nothing can be written, at a cost in memory and time that a hook cannot afford. */
  forReading(): this {
    this.#mayCopy = true;
    if (obstacleTo(tmpdir())) this.exec('PRAGMA temp_store = MEMORY');
    return this;
  }

  get source(): Source {
    return this.#file.source;
  }

  /** Whether reads come from a private copy, in which nothing lasts. */
  get isCopy(): boolean {
    return (this.#copy ?? this.copied) !== undefined;
  }

  get #db(): Database {
    return (this.#copy?.ledger ?? this).#file.db;
  }

  get #statements(): Map<string, Statement> {
    return (this.#copy?.ledger ?? this).#file.statements;
  }

  /**
   * Where to write what can be derived again, now that a write has failed with `cause`: a private copy, if the disk is
   * why. Reads then come from there.
   */
  standIn(cause: unknown): Ledger {
    if (!this.#mayCopy || !isUnwritable(cause)) throw cause;
    if (!this.#copy) {
      const stamp = stampOf(this.path);
      const db = this.read(() => privateCopy(this.path, this.source));
      const ledger = new Ledger(this.home, 0, this, db);
      this.#copy = { ledger, note: ledger.read(() => ledger.tip()).note, stamp, cause };
    }
    return this.#copy.ledger;
  }

  /** Lets go of a copy of a file that has since changed. */
  renew(): void {
    if (this.#copy && this.#copy.stamp !== stampOf(this.path)) this.#dropCopy();
  }

  /** Prepared once. Use it inside `read` or `write`, which turn SQLite's errors into ours. */
  sql<Row = unknown>(text: string): Statement<Row> {
    let statement = this.#statements.get(text);
    if (!statement) {
      statement = this.#db.prepare(text);
      this.#statements.set(text, statement);
    }
    return statement as Statement<Row>;
  }

  /** Rows as arrays, one at a time. The statement is out of the cache meanwhile, so the same query may nest. */
  *rows<Row extends unknown[]>(text: string, ...values: SqlValue[]): Generator<Row> {
    const statement = this.sql<Row>(text);
    this.#statements.delete(text);
    statement.setReturnArrays(true);
    try {
      yield* statement.iterate(...values);
    } finally {
      statement.setReturnArrays(false);
      this.#statements.set(text, statement);
    }
  }

  exec(statements: string): void {
    this.#db.exec(statements);
  }

  /** Lets `work` write to the tables behind a virtual one, which SQLite otherwise keeps read-only. */
  withShadowTables(work: () => void): void {
    this.#db.enableDefensive(false);
    try {
      work();
    } finally {
      this.#db.enableDefensive(true);
    }
  }

  /** Sees one moment of the ledger, whatever others write meanwhile. */
  read<Result>(work: () => Result): Result {
    if (this.#db.isTransaction) return work();
    if (this.#copy || this.source.stamp === undefined) return this.#transaction('BEGIN', work);
    const hasChanged = (): boolean => this.source.stamp !== stampOf(this.path);
    if (!hasChanged()) {
      try {
        const result = this.#transaction('BEGIN', work);
        if (!hasChanged()) return result;
      } catch (error) {
        if (!hasChanged()) throw error;
      }
      throw new ShadowError('LEDGER_BUSY', `${this.path} was written to while it was read`, 'try again');
    }
    this.#reopen();
    return this.read(work);
  }

  /** All or nothing. On return, what was appended is on disk under a signed checkpoint. */
  write<Result>(work: (writer: Writer) => Result): Result {
    return this.locked(() => {
      const writer = new Writer(this);
      const result = work(writer);
      writer.finish();
      return result;
    });
  }

  /** A write that checks nothing first, for replacing a ledger that may not verify. */
  locked<Result>(work: () => Result): Result {
    if (this.#copy || this.#file.isReadOnly) {
      if (obstacleTo(this.path)) throw unwritable(this.path, this.#copy?.cause);
      this.#dropCopy();
      if (this.#file.isReadOnly) this.#reopen();
    }
    return this.#transaction('BEGIN IMMEDIATE', () => {
      // A newer Shadow may have migrated the file since this process opened it.
      const version = this.sql<{ user_version: number }>('PRAGMA user_version').get()?.user_version ?? 0;
      if (version > MIGRATIONS.length) throw tooNew(this.path, version);
      if (this.#inode() !== this.#opened) {
        const cause = `${this.path} was replaced or removed since this process opened it`;
        throw new ShadowError('WRITE_FAILED', cause, 'restart the server, or the program that has it open');
      }
      return work();
    });
  }

  tip(): Tip {
    const row = this.sql<{ note: string; edge: string; last: number | null }>(
      'SELECT checkpoint AS note, edge, (SELECT max(leaf) FROM events) AS last FROM log',
    ).get();
    if (!row) throw new Tampering('checkpoint_invalid', 'its checkpoint is gone');
    const { note } = row;
    const [origin = '', size] = String(note).split('\n');
    const edge = new Edge(Number(size), String(row.edge).split(' ').filter(Boolean));
    if (!edge.isShaped()) throw this.#whyNot(note);
    const checkpoint = { origin, size: edge.size, root: edge.root() };
    // Ed25519 is deterministic, so only the edge that was signed gives the same note again. That costs a
    // third of verifying, and the result goes nowhere.
    if (signCheckpoint(checkpoint, this.signer) !== note) {
      const later = laterSigners(this.home).find((signer) => signCheckpoint(checkpoint, signer) === note);
      if (!later) throw this.#whyNot(note);
      finishRotation(this.home, later.publicKey);
      this.signer = later;
    }
    if ((row.last ?? -1) >= checkpoint.size) {
      throw new Tampering('event_unsigned', 'it holds events that its checkpoint does not cover');
    }
    const copy = this.#copy;
    if (!copy || copy.note === note) return { note, checkpoint, edge };
    return {
      checkpoint,
      edge,
      // The file may yet take other events, and our key must not be seen to sign two histories.
      get note(): never {
        throw copy.cause;
      },
    };
  }

  /** Folds the write-ahead log in, unless another process is using it, so that a copy of the one file is whole. */
  close(): void {
    this.#dropCopy();
    try {
      if (logSize(this.path) > 0) this.#db.exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)');
    } catch {
      // What was committed is safe in the log, and the next write reports a full or damaged disk.
    }
    this.#db.close();
  }

  #open(): Connection {
    return this.#explained(() => openLedgerFile(this.path, this.signer, this.timeout));
  }

  #reopen(): void {
    // Closing a file that SQLite opened without locks would, under POSIX, drop those that this process takes next.
    if (this.source.setting) neverClosed.push(this.#file.db);
    else this.#file.db.close();
    this.#file = this.#open();
  }

  #dropCopy(): void {
    this.#copy?.ledger.close();
    this.#copy = undefined;
  }

  /** SQLite would go on writing to a file that has lost its name, where no one would look again. */
  #inode(): bigint | undefined {
    return statSync(this.path, { bigint: true, throwIfNoEntry: false })?.ino;
  }

  #whyNot(note: string): ShadowError {
    try {
      openCheckpoint(note, this.signer.publicKey);
      return new Tampering('tree_mismatch', "the tree's edge is not the one that its checkpoint signs");
    } catch (cause) {
      const variable = keyVariable();
      if (variable) {
        const hint = 'give the key that signs this ledger, or use another SHADOW_HOME for this one';
        return new ShadowError('KEY_INVALID', `${this.path} is not signed by the key in ${variable}`, hint);
      }
      return new Tampering('checkpoint_invalid', "its checkpoint is not signed by this machine's key", {
        cause,
      });
    }
  }

  #transaction<Result>(begin: string, work: () => Result): Result {
    return this.#explained(() => {
      this.#db.exec(begin);
      this.cursors = new Map();
      try {
        const result = work();
        this.#db.exec('COMMIT');
        return result;
      } finally {
        this.cursors = undefined;
        if (this.#db.isTransaction) this.#db.exec('ROLLBACK');
      }
    });
  }

  #explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      // Every row was stored as JSON.
      if (error instanceof SyntaxError) throw damaged(this.path, 'a row is not JSON', { cause: error });
      throw explainSqlite(error, this.path);
    }
  }
}
