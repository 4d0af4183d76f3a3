// A machine may go on as a new log. Where that leaves out or contradicts what its earlier log holds, admins are told.
import { asCount, asObject, parseObject } from '../../json.ts';
import { RESTORE } from '../../ledger/backup/lineage.ts';
import type { Leaf } from '../../ledger/postgres/batch.ts';
import type { Sql } from '../../ledger/postgres/database.ts';
import type { Conflict } from '../../ledger/postgres/earlier-logs.ts';
import { findLog, type Log, logById } from '../../ledger/postgres/logs.ts';
import { rootAt } from '../../ledger/postgres/tree.ts';
import { type Alarm, raise } from '../alarms.ts';
import { lastSeen } from '../witness.ts';

/** `own` has just grown by `leaves`. Each alarm is of the earlier log. */
export async function raiseForNewLog(
  sql: Sql,
  own: Log,
  leaves: readonly Leaf[],
  [conflict]: Conflict[],
): Promise<Alarm[]> {
  const alarms: Alarm[] = [];
  async function raiseOn(earlier: Log, kind: Alarm['kind'], cause: string): Promise<void> {
    const [seen, offered] = [await lastSeen(sql, earlier), own.checkpoint ?? ''];
    alarms.push(await raise(sql, earlier, { kind, cause, via: 'sync', seen, offered }));
  }

  if (conflict) {
    const cause = `${own.origin} has another version of its session ${conflict.session}`;
    await raiseOn(await logById(sql, conflict.log), 'conflict', cause);
  }
  const restore = leaves.findLast(({ type }) => type === RESTORE);
  const from = asObject(restore && parseObject(restore.extensions)?.from);
  const cited = restore && (await findLog(sql, String(from.origin)));
  if (cited && (cited.firstHash === own.firstHash || cited.key === own.key)) {
    const loss = await lossIn(sql, own, cited, Math.min(asCount(from.size), own.size));
    if (loss) await raiseOn(cited, 'restore', `it was restored to ${loss}, and goes on as ${own.origin}`);
  }
  return alarms;
}

/** The first `kept` events of `own` are meant to repeat `cited`. */
async function lossIn(sql: Sql, own: Log, cited: Log, kept: number): Promise<string | undefined> {
  const common = Math.min(kept, cited.size);
  if ((await rootAt(sql, own.id, common)) !== (await rootAt(sql, cited.id, common))) {
    return `another history of its first ${common} events`;
  }
  return kept < cited.size ? `${kept} of its ${cited.size} events` : undefined;
}
