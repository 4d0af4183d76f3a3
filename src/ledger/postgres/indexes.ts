// Tables that features derive from the team's events, in the transaction that stores or changes those.
import type { JsonObject } from '../../json.ts';
import type { StoredEvent } from '../events.ts';
import type { Transaction } from './database.ts';
import type { TeamStream } from './read.ts';

/** With its extensions parsed, once for all indexes. */
export interface ParsedEvent extends StoredEvent {
  facts: JsonObject;
}

/** What one batch adds to one stream. Events with `seq < stream.repeated` are already counted, in another log. */
export interface Run {
  stream: TeamStream;
  events: ParsedEvent[];
}

export interface TeamIndex {
  add(transaction: Transaction, runs: readonly Run[]): Promise<void>;
  /** The payloads of these events have just been erased, or have just arrived. */
  revise?(transaction: Transaction, stream: TeamStream, seqs: readonly number[]): Promise<void>;
}
