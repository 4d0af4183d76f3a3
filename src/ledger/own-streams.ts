// Streams that Shadow's features write, as against agent sessions. They are named `shadow/…`, and their
// events have dotted types, whose first part is the event's kind: `memory.remember` is of kind `memory`.
import type { Actor } from '../evidence/format.ts';
import type { Json, JsonObject } from '../json.ts';
import { VERSION } from '../version.ts';
import type { Appender } from './appender.ts';
import { commit, commitCanonical } from './capture.ts';
import { type StoredEvent, selectEvents } from './events.ts';
import type { Ledger } from './ledger.ts';
import { OF_KIND } from './schema.ts';
import { newHeader, OWN_PREFIX } from './streams.ts';

export interface OwnEvent {
  type: `${string}.${string}`;
  actor: Actor;
  /** All free text, plain and already redacted (`loadRedactor`). */
  data?: Json;
  /** In place of `data`, for a caller that already has its canonical text. */
  canonical?: string;
  /** Ids, states and keyed hashes: what must outlive erasure. A stream holds each `key` once. */
  extensions?: JsonObject;
  at?: string;
}

/** Appends to `shadow/<name>`. Returns the event's leaf, or undefined if its key was there already. */
export function appendOwn(writer: Appender, name: string, event: OwnEvent): number | undefined {
  const { type, actor, data = {}, canonical, extensions = {}, at = new Date().toISOString() } = event;
  const stream =
    writer.stream(OWN_PREFIX + name) ??
    writer.create(newHeader(OWN_PREFIX + name, { name: 'shadow', version: VERSION }, at));
  const { text: payload, hash: payloadHash } = canonical ? commitCanonical(canonical) : commit(data);
  return writer.append(stream, { type, actor, at, payload, payloadHash, extensions })
    ? writer.size - 1
    : undefined;
}

/** Those with `from` <= leaf < `to`, in order. Other events in the range cost nothing. */
export function eventsOfKind(
  ledger: Ledger,
  kind: string,
  from = 0,
  to = Number.MAX_SAFE_INTEGER,
): Generator<StoredEvent> {
  return selectEvents(ledger, `WHERE ${OF_KIND} AND leaf >= ? AND leaf < ? ORDER BY leaf`, kind, from, to);
}
