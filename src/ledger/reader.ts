import type { Lookups } from './appender.ts';
import { readCursor } from './cursors.ts';
import { type StoredEvent, selectEvents } from './events.ts';
import type { Ledger } from './ledger.ts';
import { findStream, type Stream } from './streams.ts';

/** A job's lookups, in SQLite. Use it inside `ledger.read`. */
export class Reader implements Lookups {
  constructor(readonly ledger: Ledger) {}

  stream(name: string): Stream | undefined {
    return findStream(this.ledger, name);
  }

  events({ id }: Stream, from = 0, to = Number.MAX_SAFE_INTEGER): Iterable<StoredEvent> {
    return selectEvents(this.ledger, 'WHERE stream = ? AND seq >= ? AND seq < ? ORDER BY seq', id, from, to);
  }

  *extensions({ id, length }: Stream, count = length): Iterable<string> {
    const query = 'SELECT extensions FROM events WHERE stream = ? AND seq < ? ORDER BY seq';
    for (const [extensions] of this.ledger.rows<[string]>(query, id, count)) yield extensions;
  }

  extensionsByKey({ id }: Stream, key: string): string | undefined {
    const query = "SELECT extensions FROM events WHERE stream = ? AND extensions ->> 'key' = ?";
    return this.ledger.sql<{ extensions: string }>(query).get(id, key)?.extensions;
  }

  cursor(name: string): string | undefined {
    return readCursor(this.ledger, name);
  }
}
