// What has been appended since a reader last looked. A size is a place in the ledger that never moves.
import type { Ledger } from './ledger.ts';

export interface Changes {
  size: number;
  /** `session` for the events of agent sessions, and otherwise their kind, such as `board`. */
  kinds: string[];
}

/** An event's kind, as SQL. */
const KIND = "iif(instr(type, '.'), substr(type, 1, instr(type, '.') - 1), 'session')";

export function sizeOf(ledger: Ledger): number {
  const last = ledger.read(() =>
    ledger.sql<{ leaf: number | null }>('SELECT max(leaf) AS leaf FROM events').get(),
  );
  return (last?.leaf ?? -1) + 1;
}

export function changesSince(ledger: Ledger, size: number): Changes {
  return ledger.read(() => {
    const rows = ledger
      .sql<{ kind: string }>(`SELECT DISTINCT ${KIND} AS kind FROM events WHERE leaf >= ?`)
      .all(size);
    return { size: sizeOf(ledger), kinds: rows.map(({ kind }) => kind) };
  });
}
