// Sessions a page at a time, and the hosts that they came from. Call `refresh` with the sessions index first.
import { asObject } from '../json.ts';
import { dataOf } from '../ledger/events.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { listSessions, type SessionSummary } from '../record/index.ts';
import { shorten } from './entries.ts';

/** A session that has not ended counts as running for this long after its last event. */
const QUIET_MS = 10 * 60_000;

export interface SessionLine extends Omit<SessionSummary, 'filesChanged'> {
  /** Its first prompt. */
  title: string | null;
  files: number;
  isRunning: boolean;
}

export interface SessionQuery {
  host?: string;
  projectId?: string;
  /** On a team's server: the number of a machine's log. */
  log?: number;
  only?: 'running' | 'failed';
  offset: number;
  limit: number;
}

export interface SessionPage {
  total: number;
  /** There are more than were counted. */
  isPartial?: boolean;
  sessions: SessionLine[];
}

const HAVING = {
  running: 'max(last_at) > ?3 AND max(ended_at) < max(max(active_at), max(started_at))',
  failed: 'sum(failed_calls) > 0',
};

export const quietSince = (): string => new Date(Date.now() - QUIET_MS).toISOString();

/** The latest active first. */
export function pageOfSessions(ledger: Ledger, query: SessionQuery): SessionPage {
  const { host = null, projectId = null, only, offset, limit } = query;
  const matching = `
    SELECT session, max(last_at) AS last FROM session_streams
    WHERE (?1 IS NULL OR host = ?1) AND (?2 IS NULL OR project_id = ?2) AND ?3 IS NOT NULL
    GROUP BY session HAVING ${only ? HAVING[only] : 'true'}`;
  const values = [host, projectId, quietSince()];
  const page = ledger
    .sql<{ session: string }>(`${matching} ORDER BY last DESC, session LIMIT ?4 OFFSET ?5`)
    .all(...values, limit, offset);
  return {
    total:
      ledger.sql<{ total: number }>(`SELECT count(*) AS total FROM (${matching})`).get(...values)?.total ?? 0,
    sessions: page.flatMap(({ session }) => sessionLine(ledger, session) ?? []),
  };
}

export function sessionLine(ledger: Ledger, id: string): SessionLine | undefined {
  const [summary] = listSessions(ledger, { id });
  if (!summary) return undefined;
  const first = ledger
    .sql<{ payload: string }>(`
      SELECT text AS payload FROM session_streams CROSS JOIN events USING (stream) JOIN payloads USING (leaf)
      WHERE session = ? AND seq < 200 AND type = 'prompt' AND actor != 'agent' LIMIT 1`)
    .get(id);
  return toLine(summary, first?.payload ?? null);
}

/** `payload` is that of its first prompt. */
export function toLine(summary: SessionSummary, payload: string | null): SessionLine {
  const prompt = asObject(dataOf({ payload })).text;
  const { filesChanged, ...rest } = summary;
  return {
    ...rest,
    title: typeof prompt === 'string' ? shorten(prompt) : null,
    files: filesChanged.length,
    isRunning: summary.endedAt === null && summary.lastEventAt > quietSince(),
  };
}

export interface HostUse {
  host: string;
  sessions: number;
  events: number;
  lastEventAt: string;
}

export function hostsSeen(ledger: Ledger): HostUse[] {
  return ledger
    .sql<HostUse>(`
      SELECT host, count(DISTINCT session) AS sessions, sum(events) AS events, max(last_at) AS lastEventAt
      FROM session_streams GROUP BY host ORDER BY 4 DESC`)
    .all();
}

/** The latest worked in first. */
export function projectsSeen(ledger: Ledger): { id: string; folder: string }[] {
  return ledger
    .sql<{ id: string; folder: string }>(`
      SELECT project_id AS id, folder FROM session_streams JOIN project_folders USING (project_id)
      GROUP BY project_id ORDER BY max(last_at) DESC`)
    .all();
}
