// What the server saw of logs that went back or forked. Each alarm keeps the signed checkpoints that show it.
import type { Sql } from '../ledger/postgres/database.ts';
import type { Log } from '../ledger/postgres/logs.ts';
import { storable } from '../ledger/postgres/values.ts';

/** The last two are of a new log, which is kept beside the old one: it lacks events of that, or tells a session otherwise. */
export const ALARM_KINDS = ['fork', 'rollback', 'restore', 'conflict'] as const;

export interface Alarm {
  kind: (typeof ALARM_KINDS)[number];
  cause: string;
  origin: string;
  machine: string;
  /** `witness` needs no token, so whoever has a copy of a checkpoint can raise one that way. */
  via: 'sync' | 'witness';
  /** Signed checkpoints: the last that the server accepted, and the first that it was then offered. */
  seen: string | null;
  offered: string;
  /** How often it happened while the server was at `seen`. */
  times: number;
  firstAt: string;
  lastAt: string;
}

const COLUMNS = 'kind, cause, via, seen, offered, times, first_at AS "firstAt", last_at AS "lastAt"';
const MAX_LISTED = 1000;

export async function raise(
  sql: Sql,
  log: Log,
  alarm: Pick<Alarm, 'kind' | 'cause' | 'via' | 'offered'> & { seen: { size: number; note: string | null } },
): Promise<Alarm> {
  const { kind, cause, via, seen, offered } = alarm;
  const [row] = await sql.query<Alarm>(
    `INSERT INTO alarms (log, size, kind, via, cause, seen, offered) VALUES ($1, $2, $3, $4, $5, $6, $7)
     ON CONFLICT (log, size, kind, via) DO UPDATE SET times = alarms.times + 1, last_at = now() RETURNING ${COLUMNS}`,
    ...[log.id, seen.size, kind, via, storable(cause), seen.note, offered],
  );
  return { ...(row as Alarm), origin: log.origin, machine: log.name };
}

/** The latest first. */
export function listAlarms(sql: Sql): Promise<Alarm[]> {
  return sql.query(
    `SELECT origin, name AS machine, ${COLUMNS} FROM alarms JOIN logs ON logs.id = log
     ORDER BY last_at DESC LIMIT ${MAX_LISTED}`,
  );
}
