// The team's database as a `Store`, opened for one caller's projects.
import { ShadowError } from '../../error.ts';
import type { StoredEvent } from '../../ledger/events.ts';
import type { Database } from '../../ledger/postgres/database.ts';
import { proveEvent } from '../../ledger/postgres/prove.ts';
import { eventsOf } from '../../ledger/postgres/read.ts';
import { type Projects, Scope } from '../../ledger/postgres/scope.ts';
import { storable } from '../../ledger/postgres/values.ts';
import type { EventProof } from '../../ledger/prove.ts';
import type { CostQuery, CostReport } from '../cost/cost.ts';
import type { Prices } from '../cost/prices.ts';
import type { Hit, Search } from '../search/search.ts';
import { checkedTimeline, type SessionFilter, type SessionSummary } from '../sessions.ts';
import type { Replay, SessionRecord, Store } from '../store.ts';
import { reportCost } from './cost.ts';
import { findAgentSession, type TeamSession } from './find.ts';
import { patienceOf } from './patience.ts';
import { replaySession } from './replay.ts';
import { searchEvents } from './search.ts';
import { listSessions } from './sessions.ts';

/** Characters. A session that is shown is in memory several times over, while a bundle is sent as it is read. */
const MOST_SHOWN = 64 * 1024 * 1024;
const LINK_LENGTH = 200;

export class TeamStore implements Store {
  /** For any query on the caller's behalf. */
  readonly scope: Scope;

  constructor(
    readonly database: Database,
    readonly projects: Projects,
  ) {
    this.scope = new Scope(database, projects);
  }

  /** Sees one moment of the caller's projects. */
  snapshot<Result>(work: (scope: Scope) => Promise<Result>): Promise<Result> {
    return this.database.snapshot((sql) => work(new Scope(sql, this.projects)));
  }

  /** The folder is one that a machine recorded, or the project's id. The server's own disk is not looked at. */
  async projectsAt(folder: string): Promise<string[]> {
    const query = 'SELECT DISTINCT project FROM session_streams WHERE folder = $1 AND project IS NOT NULL';
    const known = await this.scope.query<{ project: string }>(query, storable(folder));
    return [folder, ...known.map(({ project }) => project)];
  }

  list(filter: SessionFilter): Promise<SessionSummary[]> {
    return listSessions(this.scope, filter);
  }

  find(id: string): Promise<TeamSession> {
    return findAgentSession(this.scope, id);
  }

  read(given: string): Promise<SessionRecord> {
    return this.snapshot(async (scope) => {
      const { streams, log, countsIn } = await findAgentSession(scope, given);
      const parts = [];
      let length = 0;
      for (const stream of streams) {
        const events: StoredEvent[] = [];
        for await (const event of eventsOf(scope, stream)) {
          events.push(event);
          length += LINK_LENGTH + event.extensions.length + (event.payload?.length ?? 0);
          if (length > MOST_SHOWN) throw tooLargeToShow();
        }
        parts.push({ stream, events });
      }
      const timeline = checkedTimeline(parts);
      const [summary] = await listSessions(scope, { id: countsIn, log });
      return { ...(summary as SessionSummary), timeline };
    });
  }

  search(search: Search): Promise<Hit[]> {
    return searchEvents(this.scope, search, patienceOf(this.database));
  }

  cost(prices: Prices, query: CostQuery): Promise<CostReport> {
    return this.snapshot((scope) => reportCost(scope, prices, query));
  }

  replay<Result>(id: string, work: (replay: Replay) => Result, words?: string): Promise<Result> {
    return replaySession(this.scope, id, work, words);
  }

  async prove(id: string, seq: number): Promise<EventProof> {
    const { streams } = await findAgentSession(this.scope, id);
    return proveEvent(this.database, streams[0], seq);
  }
}

function tooLargeToShow(): ShadowError {
  return new ShadowError(
    'LIMIT_EXCEEDED',
    'the session is over 64 MiB, which a team server does not show whole',
    'ask for its bundle',
  );
}
