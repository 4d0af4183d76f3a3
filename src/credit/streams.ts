// Credit's three streams, and checked ways to read them.
import type { Lookups } from '../ledger/appender.ts';
import { erasedIn } from '../ledger/erasure/erasures.ts';
import { eventsOf, type StoredEvent } from '../ledger/events.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { StreamCheck } from '../ledger/stream-check.ts';
import { changedStream, findStream, OWN_PREFIX, type Stream } from '../ledger/streams.ts';

export const DECISIONS = 'credit/decisions';
export const POLICIES = 'credit/policies';
export const NOTICES = 'credit/notices';

export function streamOf(ledger: Ledger, name: string): Stream | undefined {
  return findStream(ledger, OWN_PREFIX + name);
}

export function checkedEvents(ledger: Ledger, stream: Stream | undefined): Iterable<StoredEvent> {
  return stream ? checked(eventsOf(ledger, stream), stream, erasedIn(ledger)) : [];
}

/** Throws, at the latest after the last event, if any was changed. It also works in the middle of a write. */
export function* checked(
  events: Iterable<StoredEvent>,
  stream: Stream,
  isErased: (leaf: number) => boolean,
): Generator<StoredEvent> {
  const check = new StreamCheck(stream, isErased);
  for (const event of events) {
    check.follow(event);
    yield event;
  }
  if (check.head !== stream.head) throw changedStream(stream.name);
}

/** Checked against the stream's head, so that nothing is ever chained to an edited event. */
export function lastEvent(log: Lookups, stream: Stream): StoredEvent {
  const [last, before] = [...log.events(stream, Math.max(stream.length - 2, 0))].reverse();
  const check = new StreamCheck(stream, () => true);
  if (before) [check.length, check.head] = [before.seq + 1, before.hash];
  if (last) check.follow(last);
  if (!last || check.head !== stream.head) throw changedStream(stream.name);
  return last;
}
