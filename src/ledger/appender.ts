// All that a job may ask of the log it writes to. Rules written against this run on SQLite and on PostgreSQL.
// A job may run more than once, so it changes only the log, and lets every error that a lookup throws pass.
import type { LogAnchor } from '../evidence/anchors.ts';
import type { Header } from '../evidence/format.ts';
import type { Signer } from '../evidence/public-key.ts';
import type { JsonObject } from '../json.ts';
import type { StoredEvent } from './events.ts';
import type { Stream } from './streams.ts';

/** An event that is redacted, salted and hashed (capture.ts), and lacks only its place. */
export interface Entry {
  type: string;
  actor: string;
  at: string;
  /** Null keeps only the hash, and needs `withheld` among the extensions. */
  payload: string | null;
  payloadHash: string;
  /** Ids, states and numbers, never free text. A stream holds each `key` once. */
  extensions: JsonObject;
}

export interface Lookups {
  stream(name: string): Stream | undefined;
  /** Those with `from` <= seq < `to`, in order; by default all. */
  events(stream: Stream, from?: number, to?: number): Iterable<StoredEvent>;
  /** Those of the first `count` events, in order; by default of all. */
  extensions(stream: Stream, count?: number): Iterable<string>;
  /** Those of the event that has this `key`. */
  extensionsByKey(stream: Stream, key: string): string | undefined;
  cursor(name: string): string | undefined;
}

export type Inclusion = Pick<LogAnchor, 'checkpoint' | 'proof'>;

export interface Appender extends Lookups {
  readonly signer: Signer;
  /** The number of events in the log, those of this transaction included. */
  readonly size: number;
  /** Append to it in the same transaction: only an event brings a header under the checkpoint. */
  create(header: Header): Stream;
  /** False if the stream already has an event with this entry's key. */
  append(stream: Stream, entry: Entry): boolean;
  setCursor(name: string, value: string): void;
  /** Signs the log as it now is, and proves the event that was just appended. Neither may leave before the commit. */
  proveLast(): Inclusion;
}
