// The ledger on this machine: one SQLite file, its keys, and transactions over it.
import { statSync } from 'node:fs';
import { ShadowError } from '../error.ts';
import { type Checkpoint, openCheckpoint, signCheckpoint } from '../evidence/checkpoint.ts';
import { Edge } from '../evidence/merkle.ts';
import type { Signer } from '../evidence/public-key.ts';
import {
  type Digest,
  finishRotation,
  keyVariable,
  laterSigners,
  ledgerPath,
  loadDigest,
  loadSigner,
} from './keys/files.ts';
import { type Connection, logSize, openLedgerFile, type Source } from './open.ts';
import { MIGRATIONS, tooNew } from './schema.ts';
import { damaged, explainSqlite, type SqlValue, type Statement } from './sqlite.ts';
import { Tampering } from './tampering.ts';
import { Writer } from './writer.ts';

/** The latest checkpoint, checked against the key and against the stored edge. */
export interface Tip {
  note: string;
  checkpoint: Checkpoint;
  edge: Edge;
}

export class Ledger {
  /** As of the last `tip` or `write`, since another process may rotate it. */
  signer: Signer;
  readonly digest: Digest;
  readonly path: string;
  /** The cursors that this transaction has read, since an import asks for the same ones on each line. */
  cursors: Map<string, string | undefined> | undefined;
  protected connection: Connection;
  readonly #opened: bigint | undefined;

  /** `timeout` is how many milliseconds to wait for another writer. `draft` is a file that a restore prepares. */
  constructor(
    readonly home: string,
    timeout = 10_000,
    draft?: Pick<Ledger, 'path' | 'signer' | 'digest'>,
    open = openLedgerFile,
  ) {
    this.path = draft?.path ?? ledgerPath(home);
    this.signer = draft?.signer ?? loadSigner(home);
    this.digest = draft?.digest ?? loadDigest(home);
    this.connection = this.explained(() => open(this.path, this.signer, timeout));
    this.#opened = this.#inode();
  }

  get source(): Source {
    return this.connection.source;
  }

  /** Whether reads come from a private copy, in which nothing lasts. See readable-ledger.ts. */
  get isCopy(): boolean {
    return false;
  }

  /** Where to write what can be derived again, now that a write has failed with `cause`. Here, nowhere. */
  standIn(cause: unknown): Ledger {
    throw cause;
  }

  /** Prepared once. Use it inside `read` or `write`, which turn SQLite's errors into ours. */
  sql<Row = unknown>(text: string): Statement<Row> {
    let statement = this.connection.statements.get(text);
    if (!statement) {
      statement = this.connection.db.prepare(text);
      this.connection.statements.set(text, statement);
    }
    return statement as Statement<Row>;
  }

  /** Rows as arrays, one at a time. The statement is out of the cache meanwhile, so the same query may nest. */
  *rows<Row extends unknown[]>(text: string, ...values: SqlValue[]): Generator<Row> {
    const statement = this.sql<Row>(text);
    const { statements } = this.connection;
    statements.delete(text);
    statement.setReturnArrays(true);
    try {
      yield* statement.iterate(...values);
    } finally {
      statement.setReturnArrays(false);
      statements.set(text, statement);
    }
  }

  exec(statements: string): void {
    this.connection.db.exec(statements);
  }

  /** Lets `work` write to the tables behind a virtual one, which SQLite otherwise keeps read-only. */
  withShadowTables(work: () => void): void {
    this.connection.db.enableDefensive(false);
    try {
      work();
    } finally {
      this.connection.db.enableDefensive(true);
    }
  }

  /** Sees one moment of the ledger, whatever others write meanwhile. */
  read<Result>(work: () => Result): Result {
    return this.connection.db.isTransaction ? work() : this.#transaction('BEGIN', work);
  }

  /** All or nothing. On return, what was appended is on disk under a signed checkpoint. */
  write<Result>(work: (writer: Writer) => Result): Result {
    return this.locked(() => {
      // Not on opening: a reader meets most pages once, and fresh memory to keep them in costs more than reading them.
      this.exec('PRAGMA cache_size = -24000');
      const writer = new Writer(this);
      const result = work(writer);
      writer.finish();
      return result;
    });
  }

  /** A write that checks nothing first, for replacing a ledger that may not verify. */
  locked<Result>(work: () => Result): Result {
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
    return { note, checkpoint, edge };
  }

  /** Folds the write-ahead log in, unless another process is using it, so that a copy of the one file is whole. */
  close(): void {
    try {
      if (logSize(this.path) > 0)
        this.connection.db.exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)');
    } catch {
      // What was committed is safe in the log, and the next write reports a full or damaged disk.
    }
    this.connection.db.close();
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
    return this.explained(() => {
      this.connection.db.exec(begin);
      this.cursors = new Map();
      try {
        const result = work();
        this.connection.db.exec('COMMIT');
        return result;
      } finally {
        this.cursors = undefined;
        if (this.connection.db.isTransaction) this.connection.db.exec('ROLLBACK');
      }
    });
  }

  protected explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      // Every row was stored as JSON.
      if (error instanceof SyntaxError) throw damaged(this.path, 'a row is not JSON', { cause: error });
      throw explainSqlite(error, this.path);
    }
  }
}
