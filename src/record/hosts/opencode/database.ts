// Reads opencode.db, never writing to it. The host may be running.
import { messageOf, ShadowError } from '../../../error.ts';
import { type JsonObject, parseObject } from '../../../json.ts';
import { type Database, openDatabase } from '../../../ledger/sqlite.ts';

export interface StoredMessage {
  session: JsonObject;
  info: JsonObject;
  parts: JsonObject[];
}

type SessionRow = {
  id: string;
  parentID: string | null;
  directory: string;
  version: string;
  created: number;
};
type Row = { id: string; data: string };

const TABLES = "SELECT name FROM sqlite_schema WHERE name IN ('session', 'message', 'part')";
/** Oldest first, so that a parent comes before its children. */
const SESSIONS = `SELECT id, parent_id AS parentID, directory, version, time_created AS created
  FROM session ORDER BY time_created, id`;
const MESSAGES = 'SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id';
const LAST_MESSAGE = 'SELECT time_created AS at FROM message ORDER BY rowid DESC LIMIT 1';
const PARTS = 'SELECT id, data FROM part WHERE message_id = ? ORDER BY id';

export function holdsSessions(path: string): boolean {
  return [...reading(path, (database) => database.prepare(TABLES).all())].length === 3;
}

/** In Unix milliseconds, or 0. */
export function lastMessageAt(path: string): number {
  const [row] = [...reading(path, (database) => database.prepare<{ at: number }>(LAST_MESSAGE).all())];
  return row?.at ?? 0;
}

/** One message at a time, in the shape of an export's. */
export function readDatabase(path: string): Iterable<StoredMessage> {
  return reading(path, function* (database) {
    const messages = database.prepare<Row>(MESSAGES);
    const parts = database.prepare<Row>(PARTS);
    for (const { created, ...columns } of database.prepare<SessionRow>(SESSIONS).all()) {
      const session = { ...columns, time: { created } };
      for (const row of messages.iterate(session.id)) {
        const own = parts.all(row.id).map((part) => ({ ...parse(part), messageID: row.id }));
        yield { session, info: parse(row), parts: own };
      }
    }
  });
}

function parse({ id, data }: Row): JsonObject {
  const value = parseObject(data);
  if (!value) throw new Error(`the row ${id} is not a JSON object`);
  return { ...value, id };
}

function* reading<Item>(path: string, read: (database: Database) => Iterable<Item>): Generator<Item> {
  let database: Database | undefined;
  try {
    database = openDatabase(path, { timeout: 5000, readOnly: true });
    yield* read(database);
  } catch (cause) {
    const hint = "if this is OpenCode's database, import the output of `opencode export` instead";
    throw new ShadowError('INPUT_UNREADABLE', `cannot import ${path}: ${messageOf(cause)}`, hint, { cause });
  } finally {
    database?.close();
  }
}
