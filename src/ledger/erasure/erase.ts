// Removes payloads for good. The events stay, and an event of its own says which payloads went.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Ranges, toRanges } from '../../evidence/ranges.ts';
import type { JsonObject } from '../../json.ts';
import { type Lineage, lineageOf } from '../backup/lineage.ts';
import { selectEvents } from '../events.ts';
import { dropUnknown, type Index, type Progress, refresh, refreshIn, reset } from '../indexes.ts';
import { replacedFolder } from '../keys/files.ts';
import type { Ledger } from '../ledger.ts';
import { addNote } from '../notes.ts';
import { appendOwn } from '../own-streams.ts';
import type { Writer } from '../writer.ts';
import { keysAt } from './erased-keys.ts';
import { ERASURES } from './erasures.ts';
import { sweep } from './sweep.ts';

/** Payloads held in memory at once. */
const STEP = 2000;
/** Of the ledger. Past this share, rebuilding the indexes is cheaper than telling them of each event. */
const LARGE_SHARE = 0.1;

export interface Erasure {
  leaves: readonly number[];
  /** Every index there is: any of them may hold the text. */
  indexes: readonly Index[];
  /** Why, as ids and states. It goes in the erasure event's extensions. */
  because?: JsonObject;
  progress?: Progress;
}

/** Kept beside the ledger too, since a restore must know of an erasure even when the ledger is lost. */
export interface ErasureNote {
  logs: Lineage;
  leaves: Ranges;
  /** See erased-keys.ts. */
  keys?: string[];
}

export const erasuresPath = (home: string): string => join(home, 'erasures.jsonl');

/** All or nothing. Returns how many payloads there were. Throws if a copy may be left, and can then be repeated. */
export function erasePayloads(ledger: Ledger, { leaves, indexes, because, progress }: Erasure): number {
  ledger.write(() => dropUnknown(ledger, indexes));
  refresh(ledger, indexes, progress);
  const count = ledger.write((writer) => {
    dropUnknown(ledger, indexes);
    refreshIn(writer, ...indexes);
    const erased: number[] = [];
    const sorted = [...new Set(leaves)].sort((a, b) => a - b);
    const isRebuildCheaper = sorted.length > Math.max(2 * STEP, writer.size * LARGE_SHARE);
    const forgetting = isRebuildCheaper ? [] : indexes.filter(({ forget }) => forget);
    for (let at = 0; at < sorted.length; at += STEP) {
      const chosen = JSON.stringify(sorted.slice(at, at + STEP));
      const where = 'WHERE leaf IN (SELECT value FROM json_each(?))';
      const events = [...selectEvents(ledger, `${where} AND text IS NOT NULL ORDER BY leaf`, chosen)];
      ledger.sql(`DELETE FROM payloads ${where}`).run(chosen);
      const batch = { leaves: sorted, size: writer.size, isLast: at + STEP >= sorted.length };
      for (const index of forgetting) index.forget?.(ledger, events, batch);
      erased.push(...events.map(({ leaf }) => leaf));
    }
    if (erased.length === 0) return 0;
    for (const index of indexes) if (!forgetting.includes(index)) reset(ledger, index);
    addNote(erasuresPath(ledger.home), {
      logs: lineageOf(ledger),
      leaves: toRanges(erased),
      keys: keysAt(ledger, toRanges(erased)),
    } satisfies ErasureNote);
    recordErasure(writer, toRanges(erased), because);
    return erased.length;
  });
  refresh(ledger, indexes, progress);
  sweep(ledger);
  return count;
}

/** They may hold the text too, but also events that are nowhere else. So only a person who was shown them removes them. */
export function removeReplacedLedgers(home: string): void {
  rmSync(replacedFolder(home), { recursive: true, force: true });
}

export function recordErasure(writer: Writer, leaves: Ranges, because?: JsonObject): void {
  appendOwn(writer, ERASURES, { type: 'ledger.erase', actor: 'user', extensions: { ...because, leaves } });
}
