import { decisionsIndex } from '../credit/team/decisions-index.ts';
import { Database } from '../ledger/postgres/database.ts';
import type { TeamIndex } from '../ledger/postgres/indexes.ts';
import { arrivalsIndex } from '../overview/team/arrivals.ts';
import { usageIndex } from '../record/team/cost.ts';
import { passagesIndex } from '../record/team/passages.ts';
import { sessionsIndex } from '../record/team/sessions-index.ts';
import { sharesFeed } from '../team/memory/feed.ts';

/** Every feature's tables in the team's database. */
const TEAM_INDEXES: readonly TeamIndex[] = [
  sessionsIndex,
  usageIndex,
  passagesIndex,
  decisionsIndex,
  arrivalsIndex,
  sharesFeed,
];

export function openTeamDatabase(url: string): Promise<Database> {
  return Database.open(url, TEAM_INDEXES);
}
