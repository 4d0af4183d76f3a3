// What a team's operations run on, in place of this machine's ledger.
import { Policies } from '../../credit/policies.ts';
import { ShadowError } from '../../error.ts';
import { shadowHome } from '../../home.ts';
import type { Database } from '../../ledger/postgres/database.ts';
import { Policy } from '../../record/policy.ts';
import { Recorder, type Scribe } from '../../record/recorder.ts';
import { TeamStore } from '../../record/team/store.ts';
import { shared } from '../../team/in-groups.ts';
import { adoptTeamKey, loadTeamKey, type TeamKey } from '../../team/key.ts';
import { OwnLogs } from '../../team/own-log/own-logs.ts';
import type { Holder } from '../../team/tokens.ts';
import type { Context } from '../context.ts';
import { openTeamDatabase } from './database.ts';
import { readBy } from './project.ts';

/** What all of a process's requests share. */
export interface Replica extends TeamKey {
  database: Database;
  logs: OwnLogs;
  /** With the settings that `config.json` held when the replica started. */
  scribe: Scribe;
  /** The team's credit policies, as they are now. */
  policies(): Promise<Policies>;
}

/** A replica, as one caller has it. `database` is not narrowed to the holder's projects. */
export interface Team extends Replica {
  holder: Holder;
  /** The project that the request names, which is one of the holder's. */
  project?: string;
}

/** Close its `database` when done. */
export async function openReplica(url: string): Promise<Replica> {
  const key = loadTeamKey();
  const scribe = new Recorder(key, await Policy.forTeam(shadowHome(), key.digest));
  const database = await openTeamDatabase(url);
  try {
    await adoptTeamKey(database, key.signer);
    const logs = new OwnLogs(database, key);
    return { ...key, database, logs, scribe, policies: shared(() => logs.read(null, Policies.in)) };
  } catch (error) {
    await database.close();
    throw error;
  }
}

/** The database, narrowed to the holder's projects, or to the one that the request names. */
export function storeOf(team: Pick<Team, 'database' | 'holder' | 'project'>): TeamStore {
  return new TeamStore(team.database, readBy(team));
}

/** For an operation that only a team's server offers. */
export function teamOf({ team }: Context): Team {
  if (team) return team;
  throw new ShadowError('USAGE', "this works only on a team's server", 'give --database URL');
}
