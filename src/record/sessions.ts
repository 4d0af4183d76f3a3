// Lists and finds sessions. Call `refresh` with the sessions index first.
import { ShadowError } from '../error.ts';
import { jumpCounter } from '../evidence/clock.ts';
import type { Json, JsonObject } from '../json.ts';
import { erasedIn } from '../ledger/erasure/erasures.ts';
import { dataOf, eventsOf, type StoredEvent } from '../ledger/events.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { StreamCheck } from '../ledger/stream-check.ts';
import { findStream, type Stream } from '../ledger/streams.ts';
import { Tampering } from '../ledger/tampering.ts';
import { compareText } from '../order.ts';
import type { Tokens } from './drafts.ts';

export interface SessionSummary {
  id: string;
  /** On a team server, the name of the machine whose log holds it. */
  machine?: string;
  host: string;
  /** The project's folder. Null where none was recorded. */
  project: string | null;
  projectId: string | null;
  startedAt: string;
  lastEventAt: string;
  /** Null while it runs, and for one that was killed. */
  endedAt: string | null;
  events: number;
  prompts: number;
  toolCalls: number;
  failedToolCalls: number;
  /** By the host's edit tools, relative to the project. An edit made through the shell is not seen. */
  filesChanged: string[];
  tokens: Tokens;
}

export interface SessionFilter {
  id?: string;
  host?: string;
  /** The ids of one project. */
  projects?: string[];
  limit?: number;
}

/** Newest first. */
export function listSessions(ledger: Ledger, filter: SessionFilter): SessionSummary[] {
  return JSON.parse(new TextDecoder().decode(listSessionsAsJson(ledger, filter)));
}

const SUMMARY =
  '{"id":%s,"host":%s,"project":%s,"projectId":%s,"startedAt":%s,"lastEventAt":%s,"endedAt":%s,' +
  '"events":%d,"prompts":%d,"toolCalls":%d,"failedToolCalls":%d,"filesChanged":%s,' +
  '"tokens":{"input":%d,"output":%d,"cacheRead":%d,"cacheWrite":%d}}';

/** SQLite fills in the template, which is several times faster than reading rows. */
export function listSessionsAsJson(
  ledger: Ledger,
  { id, host, projects, limit = -1 }: SessionFilter,
): Uint8Array {
  const conditions = Object.entries({
    'session = ?': id,
    'host = ?': host,
    'project_id IN (SELECT value FROM json_each(?))': projects && JSON.stringify(projects),
  }).filter(([, value]) => value);
  const where = ['true', ...conditions.map(([condition]) => condition)].join(' AND ');
  const values = conditions.map(([, value]) => value as string);
  // A page is chosen first, so that only its sessions are summed up.
  const newest = `
    SELECT session FROM session_streams WHERE ${where} GROUP BY session ORDER BY min(started_at) DESC, session LIMIT ?`;
  const row = ledger
    .sql<{ list: Uint8Array }>(`
      SELECT CAST(concat('[', group_concat(format('${SUMMARY}',
        json_quote(session), json_quote(host), json_quote(folder), json_quote(project_id),
        json_quote(started_at), json_quote(last_at), json_quote(ended_at), events, prompts, tool_calls, failed_calls,
        iif(parts = 1,
          (SELECT json_group_array(path) FROM session_files WHERE stream = first),
          (SELECT json_group_array(DISTINCT path) FROM session_streams AS part JOIN session_files USING (stream)
           WHERE part.session = whole.session)),
        input, output, cache_read, cache_write)), ']') AS BLOB) AS list
      FROM (
        SELECT session, min(host) AS host, min(project_id) AS project_id, min(started_at) AS started_at,
          max(last_at) AS last_at, iif(max(ended_at) >= max(active_at), nullif(max(ended_at), ''), NULL) AS ended_at,
          count(*) AS parts, min(stream) AS first, sum(events) AS events, sum(prompts) AS prompts, sum(tool_calls) AS tool_calls,
          sum(failed_calls) AS failed_calls, total(input) AS input, total(output) AS output,
          total(cache_read) AS cache_read, total(cache_write) AS cache_write,
          (SELECT folder FROM project_folders AS known WHERE known.project_id = session_streams.project_id) AS folder
        FROM session_streams WHERE ${where} ${limit < 0 ? '' : `AND session IN (${newest})`}
        GROUP BY session ORDER BY 4 DESC, session
      ) AS whole`)
    .get(...values, ...(limit < 0 ? [] : [...values, limit]));
  return row?.list as Uint8Array;
}

export interface Session {
  id: string;
  /** One, but for a session of several traces. */
  streams: [Stream, ...Stream[]];
}

/** By its id or that of one of its streams, or a unique prefix of either. */
export function findSession(ledger: Ledger, given: string): Session {
  const matches = ledger
    .sql<{ id: string }>(`
      SELECT session AS id FROM session_streams WHERE session >= ?1 AND session < ?1 || char(1114111)
      UNION SELECT name FROM streams WHERE name >= ?1 AND name < ?1 || char(1114111) ORDER BY 1 LIMIT 4`)
    .all(given)
    .map(({ id }) => id);
  const id = onlyMatch(given, matches);
  const names = ledger
    .sql<{ name: string }>(`
      SELECT name FROM streams WHERE id IN (SELECT stream FROM session_streams WHERE session = ?1) OR name = ?1
      ORDER BY id`)
    .all(id);
  const [first, ...others] = names.flatMap(({ name }) => findStream(ledger, name) ?? []);
  if (!first) throw new Tampering('stream_changed', `the session ${id} was removed`, { stream: id });
  return { id, streams: [first, ...others] };
}

/** `matches` are the first four ids that begin with `given`, in order. */
export function onlyMatch(given: string, matches: string[]): string {
  const [id] = matches;
  if (id === undefined) throw noSession(given);
  if (id === given || matches.length === 1) return id;
  const some = matches.slice(0, 3).join(', ') + (matches.length > 3 ? ' and more' : '');
  throw new ShadowError('AMBIGUOUS', `"${given}" begins several ids: ${some}`, 'type more of the id');
}

export function noSession(given: string): ShadowError {
  return new ShadowError('NOT_FOUND', `no session's id begins with "${given}"`, 'run `shadow sessions`');
}

/** Never one of Shadow's own streams, such as that of the tokens. */
export function findAgentSession(ledger: Ledger, given: string): Session {
  const session = findSession(ledger, given);
  if (sessionOf(ledger, session.streams[0].id) !== undefined) return session;
  throw noSession(given);
}

/** The session that a stream counts in. */
export function sessionOf(ledger: Ledger, stream: number): string | undefined {
  return ledger.sql<{ session: string }>('SELECT session FROM session_streams WHERE stream = ?').get(stream)
    ?.session;
}

export interface TimelineEvent {
  seq: number;
  at: string;
  type: string;
  actor: string;
  extensions: JsonObject;
  /** Null where only the hash was kept. */
  data: Json;
}

export function timelineOf(ledger: Ledger, { streams }: Session): TimelineEvent[] {
  const parts = streams.map((stream) => ({ stream, events: eventsOf(ledger, stream) }));
  return checkedTimeline(parts, erasedIn(ledger));
}

/** In the order in which things happened, which is not quite the order in which they arrived. */
export function checkedTimeline(
  parts: { stream: Stream; events: Iterable<StoredEvent> }[],
  isErased?: (leaf: number) => boolean,
): TimelineEvent[] {
  const timeline: [jumps: number, TimelineEvent][] = [];
  for (const { stream, events } of parts) {
    const check = new StreamCheck(stream, isErased);
    const jumpsBefore = jumpCounter();
    for (const event of events) {
      check.follow(event);
      const { seq, at, type, actor } = event;
      const extensions = JSON.parse(event.extensions);
      timeline.push([
        jumpsBefore(extensions.clockJump),
        { seq, at, type, actor, extensions, data: dataOf(event) },
      ]);
    }
    if (check.length < stream.length) throw check.missing();
  }
  return timeline
    .sort((one, other) => one[0] - other[0] || compareText(one[1].at, other[1].at))
    .map(([, event]) => event);
}
