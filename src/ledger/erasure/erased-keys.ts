// A restore can lose an erased event, and its transcript then offers it as new, at another leaf.
// What stays the same is its `key`: a keyed hash of its session and its identity.
import type { Ranges } from '../../evidence/ranges.ts';
import type { Lookups } from '../appender.ts';
import { writeCursor } from '../cursors.ts';
import type { Ledger } from '../ledger.ts';

const KEY = "extensions ->> 'key'";
/** Elsewhere the writer chooses the key, and may use it again for other text. */
const IS_RECORDED = "NOT instr(type, '.') AND extensions ->> 'posted' IS NULL";
const GROUP = 'erased';

export function keysAt(ledger: Ledger, leaves: Ranges): string[] {
  const select = ledger.sql<{ key: string }>(
    `SELECT ${KEY} AS key FROM events WHERE leaf BETWEEN ? AND ? AND ${KEY} IS NOT NULL AND ${IS_RECORDED}`,
  );
  return leaves.flatMap((range) => select.all(...range).map(({ key }) => key));
}

/** The leaves of the events that have one of these keys, and still a payload. */
export function heldWithKeys(ledger: Ledger, keys: string[]): number[] {
  const query = `
    SELECT leaf FROM events JOIN payloads USING (leaf)
    WHERE ${KEY} IN (SELECT value FROM json_each(?)) AND ${IS_RECORDED}`;
  return Array.from(ledger.rows<[number]>(query, JSON.stringify(keys)), ([leaf]) => leaf);
}

export function markErased(ledger: Ledger, keys: string[]): void {
  if (keys.length > 0) writeCursor(ledger, GROUP, '');
  for (const key of keys) writeCursor(ledger, `${GROUP}/${key}`, '');
}

/** Undefined in a ledger with no marks, which is nearly every one, so that recording need not ask for each event. */
export function erasedMarks(log: Lookups): ((key: string) => boolean) | undefined {
  if (log.cursor(GROUP) === undefined) return undefined;
  return (key) => log.cursor(`${GROUP}/${key}`) !== undefined;
}
