// The part of the `node:sqlite` API that Shadow uses, from the built-in module or the pinned package.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, ShadowError } from '../error.ts';
import { unwritable } from '../files.ts';
import { compareVersions } from '../order.ts';

/** A string is cut at its first NUL, so bind only JSON text, or text known to have none. */
export type SqlValue = string | number | null | Uint8Array;

export interface Statement<Row = unknown> {
  run(...values: SqlValue[]): { changes: number; lastInsertRowid: number };
  get(...values: SqlValue[]): Row | undefined;
  all(...values: SqlValue[]): Row[];
  iterate(...values: SqlValue[]): IterableIterator<Row>;
  setReturnArrays(enabled: boolean): void;
}

export interface Database {
  readonly isTransaction: boolean;
  exec(sql: string): void;
  enableDefensive(active: boolean): void;
  prepare<Row = unknown>(sql: string): Statement<Row>;
  /** The package keeps the file open until every statement has been garbage collected. */
  close(): void;
}

interface Options {
  /** How long to wait for another process's lock, in milliseconds. */
  timeout: number;
  readOnly?: boolean;
}

type Driver = { DatabaseSync: new (path: string | URL, options: Options) => Database };

/** The name of the driver's binary in a runtime that was copied out of the package. */
export const DRIVER_COPY = 'sqlite.node';

let driver: Driver | undefined;

export function openDatabase(path: string | URL, options: Options): Database {
  driver ??= loadDriver();
  return new driver.DatabaseSync(path, options);
}

export const quoted = (text: string): string => `'${text.replaceAll("'", "''")}'`;

function loadDriver(): Driver {
  // Before Node 24 the built-in module warns on stderr; before SQLite 3.51.3 a WAL reset can corrupt a file.
  const { node, sqlite } = process.versions;
  if (sqlite && compareVersions(node, '24') >= 0 && compareVersions(sqlite, '3.51.3') >= 0) {
    return process.getBuiltinModule('node:sqlite') as Driver;
  }
  // The package's own wrapper would cost each hook 8 ms, so its binary is loaded directly.
  const module = { exports: {} };
  process.dlopen(module, driverPath());
  return module.exports as Driver;
}

export function driverPath(): string {
  const copy = join(import.meta.dirname, DRIVER_COPY);
  if (existsSync(copy)) return copy;
  const { createRequire } = process.getBuiltinModule('node:module');
  // `resolve` itself would load the ES module resolver, for 3 ms.
  const name = '@photostructure/sqlite';
  const folders = createRequire(copy)
    .resolve.paths(name)
    ?.map((folder) => join(folder, name));
  const installed = folders?.find((folder) => existsSync(folder)) ?? name;
  const libc = existsSync('/etc/alpine-release') ? 'musl' : 'glibc';
  const platform = `${process.platform}-${process.arch}`;
  return join(installed, 'prebuilds', platform, `@photostructure+sqlite.${libc}.node`);
}

/** Turns SQLite's primary result codes (sqlite.org/rescode.html) into a cause and a next step. */
export function explainSqlite(error: unknown, path: string): unknown {
  const errcode = resultCodeOf(error);
  if (errcode === undefined) return error;
  const options = { cause: error };
  switch (errcode & 255) {
    case 5:
    case 6:
    case 15:
      return new ShadowError('LEDGER_BUSY', `another process holds ${path}`, 'try again shortly', options);
    case 3:
    case 8:
    case 10:
    case 13:
    case 14:
      return unwritable(path, error);
    // A statement that fails by itself may be our fault, so the file must not be given up for that.
    case 1:
    case 19: {
      const hint =
        'run `shadow verify` and `shadow reindex`; if both pass, this is a fault in Shadow, and if not, run `shadow backup` and `shadow restore`';
      return new ShadowError(
        'LEDGER_DAMAGED',
        `a query of ${path} failed: ${messageOf(error)}`,
        hint,
        options,
      );
    }
    default:
      return damaged(path, messageOf(error), options);
  }
}

/** SQLite's own words for the result codes that reading can give. */
const RESULT_CODES: [RegExp, number][] = [
  [/is locked$/, 5],
  [/readonly database|disk I\/O error|disk is full|unable to open/, 10],
  [/disk image is malformed|corrupt|not a database/, 11],
];

/** The package gives no code with an error from `all` or `iterate`. */
function resultCodeOf(error: unknown): number | undefined {
  const { code, errcode } = (error ?? {}) as { code?: string; errcode?: number };
  if (errcode !== undefined || code !== 'ERR_SQLITE_ERROR') return errcode;
  return RESULT_CODES.find(([words]) => words.test(messageOf(error)))?.[1] ?? 1;
}

/** A backup takes only the events, so one can be made of a ledger whose indexes alone are damaged. */
export function damaged(path: string, cause: string, options?: ErrorOptions): ShadowError {
  const hint =
    'try `shadow backup`, which works if the events are whole, then `shadow restore` with that or an older backup; or move the file and its -wal file away to start a new ledger';
  return new ShadowError('LEDGER_DAMAGED', `${path} is damaged: ${cause}`, hint, options);
}
