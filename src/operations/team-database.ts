import { Database } from '../ledger/postgres/database.ts';
import type { TeamIndex } from '../ledger/postgres/indexes.ts';

/** Every feature's tables in the team's database. */
const TEAM_INDEXES: readonly TeamIndex[] = [];

export function openTeamDatabase(url: string): Promise<Database> {
  return Database.open(url, TEAM_INDEXES);
}
