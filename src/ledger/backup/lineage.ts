// A restore starts a new log that begins with the events of an old one. This tells how far two logs agree.
import type { Checkpoint } from '../../evidence/checkpoint.ts';
import type { Actor } from '../../evidence/format.ts';
import type { JsonObject } from '../../json.ts';
import type { Appender } from '../appender.ts';
import type { Ledger } from '../ledger.ts';
import { appendOwn, eventsOfKind } from '../own-streams.ts';

/** By origin, how many of that log's first events a ledger holds. */
export type Lineage = Record<string, number>;

export const RESTORE = 'restore.begin';

/** The first event under a new origin. `from` is the last checkpoint under the old one. */
export function citeRestored(writer: Appender, from: Checkpoint, actor: Actor, more?: JsonObject): void {
  appendOwn(writer, 'restores', { type: RESTORE, actor, extensions: { from: { ...from }, ...more } });
}

/** Call it inside a transaction. */
export function lineageOf(ledger: Ledger): Lineage {
  const cited = [...eventsOfKind(ledger, 'restore')].map(
    ({ extensions }) => (JSON.parse(extensions) as { from: Checkpoint }).from,
  );
  return Object.fromEntries([...cited, ledger.tip().checkpoint].map(({ origin, size }) => [origin, size]));
}

/** How many first events both have in common. */
export function sharedSize(one: Lineage, other: Lineage): number {
  return Math.max(0, ...Object.entries(one).map(([origin, size]) => Math.min(size, other[origin] ?? 0)));
}
