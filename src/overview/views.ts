// The dashboard's reads that one machine's ledger and a team's database both answer, beside those of `Store`.
// test/team/contract.test.ts holds them to it.
import type { Stored } from '../record/index.ts';
import type { Activity, ActivityFilter, Pulse } from './activity.ts';
import type { Entry } from './entries.ts';
import type { HostUse, SessionPage, SessionQuery } from './sessions.ts';

export interface Views {
  activity(filter: ActivityFilter): Promise<Activity>;
  /** By its entry's `place`, or where there is none its `leaf`. */
  event(place: number): Promise<(Entry & { recorded: Stored }) | undefined>;
  pulse(now: number): Promise<Pulse>;
  /** The latest active first. */
  sessionPage(query: SessionQuery): Promise<SessionPage>;
  origins(): Promise<{ hosts: HostUse[]; projects: { id: string; folder: string }[] }>;
}
