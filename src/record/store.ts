// What one machine's ledger and a team's database both answer. test/team/contract.test.ts holds them to it.
import type { DisclosureTerms } from '../evidence/format.ts';
import type { Ranges } from '../evidence/ranges.ts';
import type { CostQuery, CostReport } from './cost/cost.ts';
import type { Prices } from './cost/prices.ts';
import type { Hit, Search } from './search/search.ts';
import type { SessionFilter, SessionSummary, TimelineEvent } from './sessions.ts';

/** An `id` is a session's or one of its streams', or a unique prefix of either. */
export interface Store {
  /** The id of the project that a folder belongs to. */
  projectAt(folder: string): Promise<string>;
  /** Newest first. */
  list(filter: SessionFilter): Promise<SessionSummary[]>;
  /** Throws unless every event is what was hashed. */
  read(id: string): Promise<SessionSummary & { timeline: TimelineEvent[] }>;
  /** Newest first, among all that was acknowledged before the call. */
  search(search: Search): Promise<Hit[]>;
  cost(prices: Prices, query: CostQuery): Promise<CostReport>;
  /** That one event is under the latest checkpoint of its log. */
  prove(id: string, seq: number): Promise<EventProof>;
  erase(choice: ErasureChoice): Promise<Erased>;
}

export type EventProof = Omit<DisclosureTerms, 'session_id' | 'seq'> & { hash: string };

/** A payload is chosen if it meets all that are given. */
export interface ErasureChoice {
  id?: string;
  /** Event numbers in that session, such as `3,7-9`. */
  events?: string;
  match?: string;
  /** An ISO time. */
  before?: string;
  dryRun?: boolean;
}

export interface Erased {
  dryRun: boolean;
  payloads: number;
  sessions: { id: string; payloads: number; events: Ranges }[];
}
