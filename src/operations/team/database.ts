import { decisionsIndex } from '../../credit/team/decisions-index.ts';
import { ShadowError } from '../../error.ts';
import { Database } from '../../ledger/postgres/database.ts';
import type { TeamIndex } from '../../ledger/postgres/indexes.ts';
import { arrivalsIndex } from '../../overview/team/arrivals.ts';
import { usageIndex } from '../../record/team/cost.ts';
import { passagesIndex } from '../../record/team/passages.ts';
import { sessionsIndex } from '../../record/team/sessions-index.ts';
import { sharesIndex } from '../../team/memory/shares-index.ts';

/** Every feature's tables in the team's database. */
const TEAM_INDEXES: readonly TeamIndex[] = [
  sessionsIndex,
  usageIndex,
  passagesIndex,
  decisionsIndex,
  arrivalsIndex,
  sharesIndex,
];

/** With a bare / ? or # in a password, part of that would pass for the host. */
const POSTGRES_URL =
  /^postgres(ql)?:\/\/([^/?#]*@)?(\[[\w:.]+\]|[\w.%-]*)(:\d{1,5})?(\/[^?#@]*)?(\?\w+=[^#]*)?$/;

/** The URL may hold a password, so no message repeats it. */
export function openTeamDatabase(url: string): Promise<Database> {
  if (POSTGRES_URL.test(url)) return Database.open(url, TEAM_INDEXES);
  const hint = 'write it as postgres://USER:PASSWORD@HOST:PORT/DATABASE, with the password percent-encoded';
  throw new ShadowError('USAGE', "the database's address is not a PostgreSQL URL", hint);
}
