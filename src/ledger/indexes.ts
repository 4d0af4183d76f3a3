// Indexes are tables that features derive from events. Each remembers how much of the ledger it covers, so a
// writer may leave it behind, and whoever reads it next brings it up to date.
import type { StoredEvent } from './events.ts';
import type { Ledger } from './ledger.ts';
import { MIGRATIONS, OF_KIND } from './schema.ts';
import { Tampering } from './tampering.ts';
import type { Writer } from './writer.ts';

export interface Index {
  readonly name: string;
  /** Raise it with any change to the tables or to `add`, and the index is rebuilt. */
  readonly version: number;
  /** By name, what follows it in CREATE TABLE, or `USING …` for a virtual table. */
  readonly tables: Record<string, string>;
  /** CREATE INDEX statements for those tables. */
  readonly lookups?: string;
  /** Whether `verify` derives it again and compares. Not needed where a reader checks each hit against its event. */
  readonly isAudited: boolean;
  /** If it is made from one kind of event alone (own-streams.ts), other events never put it behind. */
  readonly kind?: string;
  /** Takes in the events with `from` <= leaf < `to`. The result must not depend on where ranges are cut. */
  add(ledger: Ledger, from: number, to: number): void;
  /**
   * Told, a batch at a time, of events whose payloads have just been erased, with the text that they had. It must
   * leave the index as a rebuild would. Without it each erasure rebuilds the index, as a very large one does anyway.
   */
  forget?(ledger: Ledger, erased: StoredEvent[], batch: Batch): void;
}

/** Part of an erasure of all these `leaves`, in a ledger of `size` events. */
type Batch = { leaves: number[]; size: number; isLast: boolean };

export type Progress = (text: string) => void;

/** Events per transaction, so that a rebuild never keeps a hook waiting for long. */
const STEP = 5000;

/** Brings the indexes up to date with all that was committed before the call. */
export function refresh(ledger: Ledger, indexes: readonly Index[], progress?: Progress): void {
  for (const index of indexes) {
    const size = ledger.read(() => leafOf(ledger, index, 'max', 0) ?? -1) + 1;
    let covered = ledger.read(() => coverageOf(ledger, index));
    while (covered === undefined || covered < size) {
      const step = (target: Ledger): number => target.write((writer) => advance(writer, index));
      try {
        covered = step(ledger);
      } catch (error) {
        covered = step(ledger.standIn(error));
      }
      progress?.(`Indexing ${index.name}: ${covered} of ${size} events`);
    }
  }
}

/** The same within a write, so that a rule can rely on what the indexes say. */
export function refreshIn(writer: Writer, ...indexes: Index[]): void {
  for (const index of indexes) while (advance(writer, index) < writer.size);
}

/** The first or last leaf, from `from` on, that concerns the index. */
function leafOf(ledger: Ledger, { kind }: Index, which: 'min' | 'max', from: number): number | undefined {
  const query = `SELECT ${which}(leaf) AS leaf FROM events WHERE ${kind ? `${OF_KIND} AND` : ''} leaf >= ?`;
  return ledger.sql<{ leaf: number | null }>(query).get(...(kind ? [kind] : []), from)?.leaf ?? undefined;
}

/** One step, in the writer's own transaction. Returns how many events the index now covers. */
export function advance({ ledger, size }: Writer, index: Index): number {
  const from = coverageOf(ledger, index) ?? reset(ledger, index);
  if (size <= from) return from;
  const to = addSome(ledger, index, from, size);
  ledger.sql('UPDATE indexes SET size = ? WHERE name = ?').run(to, index.name);
  return to;
}

/** Adds some of the events below `end`, and returns where it stopped. */
function addSome(ledger: Ledger, index: Index, from: number, end: number): number {
  const to = Math.min(end, (leafOf(ledger, index, 'min', from) ?? end) + STEP);
  index.add(ledger, from, to);
  return to;
}

export function rebuild(ledger: Ledger, indexes: readonly Index[], progress?: Progress): void {
  ledger.write(() => indexes.map((index) => reset(ledger, index)));
  refresh(ledger, indexes, progress);
}

/** Derives the index again in temporary tables, which hide the real ones of the same name, and compares. */
export function audit(ledger: Ledger, index: Index, size: number): void {
  const covered = coverageOf(ledger, index);
  if (covered === undefined) return;
  const mismatch = new Tampering('index_mismatch', `the ${index.name} index disagrees with the events`);
  if (covered > size) throw mismatch;
  const names = Object.keys(index.tables);
  create(ledger, index, 'temp');
  try {
    for (let from = 0; from < covered; ) from = addSome(ledger, index, from, covered);
    const exceeds = (one: string, other: string): boolean =>
      ledger.sql(`SELECT * FROM ${one} EXCEPT SELECT * FROM ${other}`).get() !== undefined;
    if (
      names.some((name) => exceeds(`main.${name}`, `temp.${name}`) || exceeds(`temp.${name}`, `main.${name}`))
    ) {
      throw mismatch;
    }
  } finally {
    for (const name of names) ledger.exec(`DROP TABLE IF EXISTS temp.${name}`);
  }
}

/** How many events it covers. Undefined if it is not built, or is of another version. */
export function coverageOf(ledger: Ledger, { name, version }: Index): number | undefined {
  return ledger
    .sql<{ size: number }>('SELECT size FROM indexes WHERE name = ? AND version = ?')
    .get(name, version)?.size;
}

export function reset(ledger: Ledger, index: Index): 0 {
  for (const name of Object.keys(index.tables)) ledger.exec(`DROP TABLE IF EXISTS ${name}`);
  create(ledger, index, 'main');
  ledger.sql('INSERT OR REPLACE INTO indexes VALUES (?, ?, 0)').run(index.name, index.version);
  return 0;
}

/**
 * Another version of Shadow may keep indexes here that this one does not know. They would outlast an erasure or a
 * restore, so they go, and that version builds them again.
 */
export function dropUnknown(ledger: Ledger, indexes: readonly Index[]): void {
  const known = JSON.stringify(indexes.map(({ name, version }) => `${name} ${version}`));
  const others = "DELETE FROM indexes WHERE name || ' ' || version NOT IN (SELECT value FROM json_each(?))";
  if (ledger.sql(others).run(known).changes === 0) return;
  const kept = new Set([
    ...Array.from(MIGRATIONS.join('').matchAll(/CREATE TABLE (\w+)/g), ([, name]) => name),
    ...indexes.flatMap(({ tables }) => Object.keys(tables)),
  ]);
  const tables = ledger.sql<{ name: string }>(`
    SELECT name FROM pragma_table_list
    WHERE schema = 'main' AND type IN ('table', 'virtual') AND name NOT GLOB 'sqlite_*'`);
  for (const { name } of tables.all()) if (!kept.has(name)) ledger.exec(`DROP TABLE main."${name}"`);
}

function create(ledger: Ledger, { tables, lookups = '' }: Index, schema: 'main' | 'temp'): void {
  for (const [name, definition] of Object.entries(tables)) {
    const kind = definition.startsWith('USING') ? 'VIRTUAL TABLE' : 'TABLE';
    ledger.exec(`CREATE ${kind} ${schema}.${name} ${definition}`);
  }
  ledger.exec(lookups);
}
