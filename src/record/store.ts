// What one machine's ledger and a team's database both answer. Appending, exporting and erasing choose their store in
// their operations. test/team/contract.test.ts holds both stores to all of it.
import type { EventProof } from '../ledger/prove.ts';
import type { CostQuery, CostReport } from './cost/cost.ts';
import type { Prices } from './cost/prices.ts';
import type { Reel } from './replay/reel.ts';
import type { Hit, Search } from './search/search.ts';
import type { Session, SessionFilter, SessionSummary, TimelineEvent } from './sessions.ts';

export type SessionRecord = SessionSummary & { timeline: TimelineEvent[] };

export interface Replay {
  reel: Reel;
  /** The ids of its streams. */
  traces: string[];
  machine?: string;
}

/** An `id` is an agent session's or one of its streams', or a unique prefix of either. */
export interface Store {
  /** The ids of the project that a folder belongs to. */
  projectsAt(folder: string): Promise<string[]>;
  /** Newest first. */
  list(filter: SessionFilter): Promise<SessionSummary[]>;
  find(id: string): Promise<Session>;
  /** Throws unless every event is what was hashed. */
  read(id: string): Promise<SessionRecord>;
  /** Newest first, among all that was acknowledged before the call. */
  search(search: Search): Promise<Hit[]>;
  cost(prices: Prices, query: CostQuery): Promise<CostReport>;
  /** `work` may be run again, and may look in the reel only for `words`. */
  replay<Result>(id: string, work: (replay: Replay) => Result, words?: string): Promise<Result>;
  /** That an event of the session's first stream is under the latest checkpoint of its log. */
  prove(id: string, seq: number): Promise<EventProof>;
}
