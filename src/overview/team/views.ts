// The team's database as `Views`, for one caller's projects.
import type { StoredEvent } from '../../ledger/events.ts';
import { EVENT_COLUMNS } from '../../ledger/postgres/read.ts';
import type { Scope } from '../../ledger/postgres/scope.ts';
import { labelOf, storable } from '../../ledger/postgres/values.ts';
import { folderOf, idOf, summariesOf, toStored } from '../../record/index.ts';
import {
  type Activity,
  type ActivityFilter,
  asStored,
  MINUTES,
  type Pulse,
  perMinute,
  REACH,
} from '../activity.ts';
import { type Entry, type Origin, toEntry } from '../entries.ts';
import { type HostUse, quietSince, type SessionPage, type SessionQuery, toLine } from '../sessions.ts';
import type { Views } from '../views.ts';
import { arrivalsBefore, endOf } from './arrivals.ts';

/** Sessions are counted this far beyond the page, and filters are offered for this many of the latest. */
const [COUNTED, SURVEYED] = [1000, 20_000];

/** The events of the arrivals in $1, each with its place. */
const ARRIVED = `
  (SELECT first_place + seq - first_seq AS place, event.*
   FROM json_to_recordset($1) AS arrival (first_place bigint, first_stream bigint, first_seq int, count int), LATERAL (
     SELECT * FROM events WHERE stream = first_stream AND seq >= first_seq AND seq < first_seq + count OFFSET 0) AS event
  ) AS arrived`;

export function teamViews(scope: Scope): Views {
  return {
    async activity(filter) {
      const { found, ...page } = await findEvents(scope, filter);
      return { ...page, entries: found.map(({ entry }) => entry) };
    },
    async event(place) {
      const [only] = (await findEvents(scope, { before: place + 1, limit: 1 })).found;
      return only?.entry.place === place ? { ...only.entry, recorded: toStored(only.event) } : undefined;
    },
    pulse: (now) => pulseOf(scope, now),
    sessionPage: (query) => pageOfSessions(scope, query),
    async origins() {
      const latest = `(SELECT * FROM session_streams ORDER BY last_at DESC LIMIT ${SURVEYED}) AS latest`;
      return {
        hosts: await scope.query<HostUse>(`
          SELECT host, count(DISTINCT (session, log)) AS sessions, sum(events) AS events, max(last_at) AS "lastEventAt"
          FROM ${latest} WHERE host IS NOT NULL GROUP BY host ORDER BY 4 DESC`),
        projects: await scope.query(`
          SELECT project AS id, coalesce(${folderOf('latest.project')}, project) AS folder
          FROM ${latest} WHERE project IS NOT NULL GROUP BY project ORDER BY max(last_at) DESC`),
      };
    },
  };
}

async function arrived(
  scope: Scope,
  reach: Parameters<typeof arrivalsBefore>[1],
): Promise<[string, number | null]> {
  const { arrivals, rest } = await arrivalsBefore(scope, reach);
  const rows = arrivals.map(({ place, stream, first_seq, events }) => ({
    first_place: place,
    first_stream: stream,
    first_seq,
    count: events,
  }));
  return [JSON.stringify(rows), rest];
}

async function findEvents(
  scope: Scope,
  { before, kind, host, text, limit }: ActivityFilter,
): Promise<Omit<Activity, 'entries'> & { found: { event: StoredEvent; entry: Entry }[] }> {
  const [size, isTrouble] = [await endOf(scope), kind === 'trouble'];
  const [arrivals, rest] = await arrived(scope, {
    end: Math.min(before ?? size, size),
    reach: host || text || isTrouble ? REACH : limit + 1,
    kind: isTrouble ? 'session' : kind && storable(kind),
  });
  // A payload's last 43 characters are its salt.
  const rows = await scope.query<
    StoredEvent & { place: number; erased: boolean; machine: string; origin: Origin | null }
  >(
    `SELECT ${EVENT_COLUMNS}, place, erased, (SELECT name FROM logs WHERE id = log) AS machine, (
       SELECT json_build_object('session', ${idOf('own')}, 'host', host, 'root', root)
       FROM session_streams AS own WHERE own.stream = page.stream) AS origin
     FROM (
       SELECT * FROM ${ARRIVED}
       WHERE (NOT $2 OR type = 'tool_error' OR strpos(extensions, '"flags":[{') > 0)
         AND ($3::text IS NULL OR $3 = (SELECT host FROM session_streams WHERE stream = arrived.stream))
         AND ($4::text IS NULL OR strpos(lower(concat_ws(' ', type, substring(extensions, '"(?:tool|row)":"([^"]*)'),
           left(substr(payload, 9), -43))), lower($4)) > 0)
       ORDER BY place DESC LIMIT $5) AS page
     ORDER BY place DESC`,
    ...[arrivals, isTrouble, labelOf(host), text ? asStored(text) : null, limit + 1],
  );
  const next = rows[limit]?.place;
  const found = rows.slice(0, limit).map(({ place, erased, machine, origin, ...event }) => ({
    event,
    entry: { ...toEntry(event, origin ?? undefined, !erased), place, machine },
  }));
  return { size, found, older: next === undefined ? rest : next + 1 };
}

async function pulseOf(scope: Scope, now: number): Promise<Pulse> {
  const [arrivals, rest] = await arrived(scope, { end: await endOf(scope), reach: REACH });
  const seconds = await scope.query<{ second: string; events: number; first: number }>(
    `SELECT left(at, 19) AS second, count(*) AS events, min(place) AS first FROM ${ARRIVED}
     WHERE at > $2 AND at < $3 GROUP BY 1`,
    ...[arrivals, new Date(now - MINUTES * 60_000).toISOString(), new Date(now + 60_000).toISOString()],
  );
  const ago = (second: string): number => Math.max(0, Math.floor((now - Date.parse(`${second}Z`)) / 60_000));
  return {
    perMinute: perMinute(seconds.map(({ second, events }) => ({ ago: ago(second), events }))),
    isPartial: seconds.some(({ first }) => first === rest),
  };
}

const ONLY = {
  running: `last_at > $4 AND (
    SELECT max(ended_at) < greatest(max(active_at), max(started_at)) FROM part
    WHERE (session, log) = (latest.session, latest.log))`,
  failed: '(session, log) IN (SELECT session, log FROM part WHERE failed_calls > 0)',
};

async function pageOfSessions(scope: Scope, query: SessionQuery): Promise<SessionPage> {
  const { host, projectId, log, only, offset, limit } = query;
  const most = offset + limit + COUNTED;
  const heads = await scope.query<{ session: string; log: number }>(
    `WITH part AS NOT MATERIALIZED (
       SELECT * FROM session_streams WHERE events > 0 AND ($1::text IS NULL OR host = $1)
         AND ($2::text IS NULL OR project = $2) AND ($3::bigint IS NULL OR stream IN (SELECT id FROM streams WHERE log = $3)))
     SELECT session, log FROM part AS latest WHERE $4::text IS NOT NULL AND ${only ? ONLY[only] : 'true'} AND NOT EXISTS (
       SELECT FROM part WHERE (session, log) = (latest.session, latest.log)
         AND (last_at, stream) > (latest.last_at, latest.stream) OFFSET 0)
     ORDER BY last_at DESC, session LIMIT $5`,
    ...[labelOf(host), labelOf(projectId), log, quietSince(), most + 1],
  );
  const page = heads.slice(offset, offset + limit);
  const prompts = await scope.query<{ payload: string | null }>(
    `SELECT (
       SELECT payload FROM session_streams AS own JOIN events USING (stream)
       WHERE (own.session, own.log) = (head.session, head.log) AND seq < 200 AND type = 'prompt' AND actor != 'agent'
         AND payload IS NOT NULL ORDER BY stream, seq LIMIT 1) AS payload
     FROM unnest($1::text[], $2::int[]) WITH ORDINALITY AS head (session, log, place) ORDER BY place`,
    ...[page.map((head) => head.session), page.map((head) => head.log)],
  );
  const summaries = await summariesOf(scope, page);
  return {
    total: Math.min(most, heads.length),
    ...(heads.length > most && { isPartial: true }),
    sessions: summaries.map((summary, i) => toLine(summary, prompts[i]?.payload ?? null)),
  };
}
