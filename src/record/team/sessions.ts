// Lists the team's sessions, each with its summary.
import { ShadowError } from '../../error.ts';
import type { Scope } from '../../ledger/postgres/scope.ts';
import { labelOf } from '../../ledger/postgres/values.ts';
import type { SessionFilter, SessionSummary } from '../sessions.ts';

const MOST_LISTED = 10_000;

/** A whole id: the session's own, its log, and a mark that goes wherever the id does. */
export const QUALIFIED = /^(.+)@(\d{1,9})(-conflicting)?$/s;

/** The id by which a caller can find the session of `row`, a row of `session_streams`. */
export function idOf(row: string): string {
  const namesake = (condition: string): string =>
    `EXISTS (SELECT FROM session_streams WHERE session = ${row}.session AND ${condition} OFFSET 0)`;
  return `${row}.session || CASE
    WHEN ${namesake(`log = ${row}.log AND conflicts`)} THEN '@' || ${row}.log || '-conflicting'
    WHEN ${row}.session ~ '${QUALIFIED.source}' OR ${namesake(`log != ${row}.log AND events > 0 AND conflicts IS NOT TRUE`)}
    THEN '@' || ${row}.log ELSE '' END`;
}

/** Every clone of a project goes by the folder in which it was first seen. */
export const folderOf = (project: string): string => `(
  SELECT folder FROM session_streams AS known WHERE known.project = ${project} AND folder IS NOT NULL
  ORDER BY known.project, stream LIMIT 1)`;

/** For each `session` and `log` that `heads` selects, from the rows of `part`. */
const summaries = (heads: string): string => `
  SELECT ${idOf('head')} AS id, (SELECT name FROM logs WHERE id = head.log) AS machine, whole.*,
    ${folderOf('whole."projectId"')} AS project
  FROM (${heads}) AS head, LATERAL (
    SELECT min(host) AS host, min(project) AS "projectId", min(started_at) AS "startedAt", max(last_at) AS "lastEventAt",
      CASE WHEN max(ended_at) >= max(active_at) THEN nullif(max(ended_at), '') END AS "endedAt",
      sum(events) AS events, sum(prompts) AS prompts, sum(tool_calls) AS "toolCalls",
      sum(failed_calls) AS "failedToolCalls", json_agg(files ORDER BY stream) AS "filesChanged",
      json_build_object('input', sum(input), 'output', sum(output), 'cacheRead', sum(cache_read),
        'cacheWrite', sum(cache_write)) AS tokens
    FROM part WHERE (session, log) = (head.session, head.log)
  ) AS whole`;

// A session that only repeats another log's has no events of its own, and is listed only when asked for by id.
// `OFFSET 0` keeps the planner to one lookup for each row that is listed.
const LIST = `
  WITH part AS NOT MATERIALIZED (
    SELECT * FROM session_streams
    WHERE CASE WHEN $1::text IS NULL THEN events > 0 ELSE session = $1 AND log = $2 END
      AND ($3::text IS NULL OR host = $3) AND ($4::text[] IS NULL OR project = ANY($4)))
  ${summaries(`
    SELECT session, log, started_at FROM part AS first WHERE NOT EXISTS (
      SELECT FROM part WHERE (session, log) = (first.session, first.log)
        AND (started_at, stream) < (first.started_at, first.stream) OFFSET 0)
    ORDER BY started_at DESC, session, log LIMIT $5`)}
  ORDER BY head.started_at DESC, head.session, head.log`;

/** Newest first. `id` is whole, and goes with its `log`. */
export async function listSessions(
  scope: Scope,
  filter: SessionFilter & { log?: number },
): Promise<SessionSummary[]> {
  const { id, log, host, projects, limit = Infinity } = filter;
  const values = [id, log, labelOf(host || null), projects?.map(labelOf), Math.min(limit, MOST_LISTED + 1)];
  const rows = await scope.query<SessionSummary>(LIST, ...values);
  if (rows.length > MOST_LISTED) {
    const cause = `a team server lists at most ${MOST_LISTED} sessions at once`;
    throw new ShadowError('LIMIT_EXCEEDED', cause, 'give a limit, a host or a project');
  }
  return rows.map(flattened);
}

export async function summariesOf(
  scope: Scope,
  heads: { session: string; log: number }[],
): Promise<SessionSummary[]> {
  const rows = await scope.query<SessionSummary>(
    `WITH part AS NOT MATERIALIZED (SELECT * FROM session_streams)
     ${summaries('SELECT * FROM unnest($1::text[], $2::int[]) WITH ORDINALITY AS given (session, log, place)')} ORDER BY place`,
    ...[heads.map(({ session }) => session), heads.map(({ log }) => log)],
  );
  return rows.map(flattened);
}

function flattened(row: SessionSummary): SessionSummary {
  return { ...row, filesChanged: [...new Set(row.filesChanged.flat())] };
}
