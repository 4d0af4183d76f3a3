// What a team's operations run on, in place of this machine's ledger.
import { ShadowError } from '../../error.ts';
import type { Database } from '../../ledger/postgres/database.ts';
import { TeamStore } from '../../record/team/store.ts';
import { checkTeamKey, loadTeamKey, type TeamKey } from '../../team/key.ts';
import type { Holder } from '../../team/tokens.ts';
import type { Context } from '../context.ts';
import { openTeamDatabase } from '../team-database.ts';

/** What all of a process's requests share. */
export interface Replica extends TeamKey {
  database: Database;
}

/** A replica, as one caller has it. `database` is not narrowed to the holder's projects. */
export interface Team extends Replica {
  holder: Holder;
  /** The project that the request names, which is one of the holder's. */
  project?: string;
}

export function openDatabase(url: string): Promise<Database> {
  // The URL may hold a password, so no message repeats it.
  if (/^postgres(ql)?:\/\//.test(url)) return openTeamDatabase(url);
  const hint = 'write it as postgres://USER:PASSWORD@HOST:PORT/DATABASE';
  throw new ShadowError('USAGE', "the database's address is not a PostgreSQL URL", hint);
}

/** Close its `database` when done. */
export async function openReplica(url: string): Promise<Replica> {
  const key = loadTeamKey();
  const database = await openDatabase(url);
  try {
    await checkTeamKey(database, key.signer);
    return { ...key, database };
  } catch (error) {
    await database.close();
    throw error;
  }
}

/** The database, narrowed to the holder's projects. */
export function storeOf({ database, holder }: Pick<Team, 'database' | 'holder'>): TeamStore {
  return new TeamStore(database, holder.projects ?? 'all');
}

/** For an operation that only a team's server offers. */
export function teamOf({ team }: Context): Team {
  if (team) return team;
  throw new ShadowError('USAGE', "this works only on a team's server", 'give --database URL');
}
