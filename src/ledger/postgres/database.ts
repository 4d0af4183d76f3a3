// The team's PostgreSQL: a pool of connections, and transactions over it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Pool, PoolClient } from 'pg';
import { ShadowError } from '../../error.ts';
import { explain } from './errors.ts';
import type { TeamIndex } from './indexes.ts';
import { migrate } from './schema.ts';

/** `$1`, `$2`… stand for the values. A `bigint` arrives as a number, a `bytea` as hex and a time as ISO text. */
export interface Sql {
  query<Row = unknown>(text: string, ...values: unknown[]): Promise<Row[]>;
}

export interface Transaction extends Sql {
  readonly indexes: readonly TeamIndex[];
}

const CONNECTIONS = 10;
const STATEMENT_MS = 60_000;

/** Whatever the database's own defaults, a commit is on disk, and a replica that died lets go of its locks. */
const SETTINGS = `
  SET synchronous_commit = on; SET default_transaction_isolation = 'read committed'; SET bytea_output = hex;
  SET idle_in_transaction_session_timeout = '15s'; SET lock_timeout = '20s'; SET statement_timeout = ${STATEMENT_MS};
  SET DateStyle = ISO; SET jit = off; SET random_page_cost = 1.1`;

export class Database implements Sql {
  #writers = 0;

  private constructor(
    private readonly pool: Pool,
    readonly indexes: readonly TeamIndex[],
  ) {}

  /** Brings the schema up to date. */
  static async open(url: string, indexes: readonly TeamIndex[]): Promise<Database> {
    const { ClosingClient, Pool, types } = await import('./pg-driver.ts');
    const { INT8, NUMERIC, BYTEA, TIMESTAMPTZ } = types.builtins;
    const parsers: Record<number, (text: string) => unknown> = {
      [INT8]: Number,
      [NUMERIC]: Number,
      [BYTEA]: (text) => text.slice(2),
      [TIMESTAMPTZ]: (text) => types.getTypeParser(TIMESTAMPTZ)(text).toISOString(),
    };
    const pool = new Pool({
      Client: ClosingClient,
      connectionString: url,
      application_name: 'shadow',
      max: CONNECTIONS,
      keepAlive: true,
      connectionTimeoutMillis: 10_000,
      query_timeout: STATEMENT_MS + 5000,
      types: { getTypeParser: (type: number) => parsers[type] ?? types.getTypeParser(type) },
      onConnect: (client) => client.query(SETTINGS),
    });
    // A lost connection also fails its next query, which is where it is reported.
    pool.on('error', () => undefined).on('connect', (client) => client.on('error', () => undefined));
    const database = new Database(pool, indexes);
    try {
      await database.transaction(migrate);
      return database;
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  query<Row = unknown>(text: string, ...values: unknown[]): Promise<Row[]> {
    return rowsOf(this.pool, text, values);
  }

  /** All or nothing, and on disk on return. If it throws DATABASE_UNAVAILABLE, it may still have been committed. */
  transaction<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    this.#writers++;
    return this.#within('BEGIN', work).finally(() => this.#writers--);
  }

  /** Sees one moment of the database, whatever others write meanwhile. */
  snapshot<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    return this.#within('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY', work);
  }

  /** Whether writes are under way, for a task that can wait. It looks more than once, since even a full queue of pushes leaves gaps. */
  async isBusy(): Promise<boolean> {
    for (let looks = 0; looks < 3; looks++) {
      if (this.#writers > 0) return true;
      await sleep(2);
    }
    return false;
  }

  close(): Promise<void> {
    return this.pool.end();
  }

  async #within<Result>(begin: string, work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    const client = await this.pool.connect().catch(explain);
    const query: Sql['query'] = (text, ...values) => rowsOf(client, text, values);
    let isBroken = false;
    try {
      await query(begin);
      const result = await work({ query, indexes: this.indexes });
      // After an error that `work` swallowed, PostgreSQL answers COMMIT by rolling back.
      const { command } = await client.query('COMMIT').catch(explain);
      if (command !== 'COMMIT') throw new Error('a transaction went on after a failed statement');
      return result;
    } catch (error) {
      isBroken = error instanceof ShadowError && error.code === 'DATABASE_UNAVAILABLE';
      if (!isBroken) await query('ROLLBACK').catch(() => (isBroken = true));
      throw error;
    } finally {
      client.release(isBroken);
    }
  }
}

async function rowsOf<Row>(source: Pool | PoolClient, text: string, values: unknown[]): Promise<Row[]> {
  return (await source.query(text, values).catch(explain)).rows;
}
