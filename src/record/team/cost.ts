// The team's tokens by quarter of an hour, and their sums by the server's local day.
import type { Sql } from '../../ledger/postgres/database.ts';
import type { ParsedEvent, Run, TeamIndex } from '../../ledger/postgres/indexes.ts';
import type { Scope } from '../../ledger/postgres/scope.ts';
import { labelOf } from '../../ledger/postgres/values.ts';
import { addUp, type CostQuery, type CostReport, localDay, type Usage } from '../cost/cost.ts';
import type { Prices } from '../cost/prices.ts';
import { LARGE_REQUESTS, QUARTER_MS } from '../cost/usage-index.ts';
import { folderOf } from './sessions.ts';
import { hostOf, sessionRuns, tokensOf } from './sessions-index.ts';

const LAST_TIME = Date.UTC(9999, 0);
/** In quarters of an hour. */
const HALF_DAY = 48;

export const usageIndex: TeamIndex = {
  async add(transaction, runs) {
    const counted = await countedBefore(transaction, runs);
    const rows = sessionRuns(runs).flatMap(({ stream, events }) => {
      const sums = new Map<string, Omit<Usage, 'id' | 'day'>>();
      const origin = { stream: stream.id, project: stream.project, host: hostOf(stream) };
      for (const event of events) {
        const tokens = event.seq >= stream.repeated && !counted.has(event) && tokensOf(event);
        if (!tokens) continue;
        const read = tokens.input + tokens.cacheRead + tokens.cacheWrite;
        if (read + tokens.output === 0) continue;
        const quarter = Math.floor(Math.min(Math.max(Date.parse(event.at) || 0, 0), LAST_TIME) / QUARTER_MS);
        const group = {
          quarter,
          model: labelOf(event.facts.model) ?? '',
          over: LARGE_REQUESTS.find((size) => read > size) ?? 0,
        };
        const key = `${quarter} ${group.over} ${group.model}`;
        const sum = sums.get(key);
        if (sum)
          for (const kind of ['input', 'output', 'cacheRead', 'cacheWrite'] as const)
            sum[kind] += tokens[kind];
        else sums.set(key, { ...origin, ...group, ...tokens });
      }
      return [...sums.values()];
    });
    if (rows.length === 0) return;
    await transaction.query(
      `INSERT INTO token_usage AS old SELECT * FROM json_to_recordset($1) AS (
         quarter int, stream bigint, model text, over int, project text, host text,
         input float8, output float8, "cacheRead" float8, "cacheWrite" float8)
       ON CONFLICT (quarter, stream, model, over) DO UPDATE SET
         input = old.input + excluded.input, output = old.output + excluded.output,
         cache_read = old.cache_read + excluded.cache_read, cache_write = old.cache_write + excluded.cache_write`,
      JSON.stringify(rows),
    );
  },
};

/** A restored machine reads a transcript again into other events, with the keys that they had in the first version. */
async function countedBefore(sql: Sql, runs: readonly Run[]): Promise<Set<ParsedEvent>> {
  const counted = new Set<ParsedEvent>();
  for (const { stream, events } of runs.filter((run) => run.stream.conflicts)) {
    const byKey = new Map(events.filter(tokensOf).map((event) => [labelOf(event.facts.key), event]));
    const found = await sql.query<{ key: string }>(
      `SELECT key FROM events, substring(extensions FROM '"key":"([^"]*)"') AS key
       WHERE stream IN (SELECT id FROM streams WHERE name = $1 AND id != $2) AND key = ANY($3)`,
      ...[stream.name, stream.id, [...byKey.keys()]],
    );
    for (const { key } of found) counted.add(byKey.get(key) as ParsedEvent);
  }
  return counted;
}

/** Give it a snapshot. */
export async function reportCost(scope: Scope, prices: Prices, query: CostQuery): Promise<CostReport> {
  const { by, since, until, projects, host } = query;
  const quarterAt = (time: string): number => new Date(time).getTime() / QUARTER_MS;
  const where = `quarter >= $1::bigint AND quarter <= $2::bigint
    AND ($3::text[] IS NULL OR project = ANY($3)) AND ($4::text IS NULL OR host = $4)`;
  const from = since ? Math.floor(quarterAt(`${since}T00:00`)) : 0;
  const to = Math.floor(until ? quarterAt(`${until}T23:59`) : LAST_TIME / QUARTER_MS);
  const values = [from, to, projects?.map(labelOf), labelOf(host)];

  // Days begin where this process says, which PostgreSQL's own table of time zones might not.
  // One look in the index for each half day of use finds them all.
  const used = await scope.query<{ first: number }>(
    `SELECT * FROM (
       WITH RECURSIVE used (first) AS (
         SELECT min(quarter) FROM token_usage WHERE ${where} UNION ALL
         SELECT (SELECT min(quarter) FROM token_usage WHERE ${where} AND quarter >= first + ${HALF_DAY})
         FROM used WHERE first IS NOT NULL)
       SELECT * FROM used WHERE first IS NOT NULL) AS used ORDER BY 1`,
    ...values,
  );
  const starts = new Map<string, number>();
  for (const quarter of used.flatMap(({ first }) => [first, first + HALF_DAY - 1])) {
    const time = new Date(quarter * QUARTER_MS);
    starts.set(localDay(time), Math.ceil(time.setHours(0, 0, 0, 0) / QUARTER_MS));
  }
  const days = new Map([...starts.keys()].map((day): [string, Usage[]] => [day, []]));
  const usages = await scope.query<Usage>(
    `SELECT ($6::text[])[width_bucket(quarter, $5::int[])] AS day,
       ${by.includes('project') ? 'project' : 'NULL::text'} AS id,
       ${by.includes('host') ? 'host' : 'NULL::text'} AS host, model, over, sum(input) AS input, sum(output) AS output,
       sum(cache_read) AS "cacheRead", sum(cache_write) AS "cacheWrite"
     FROM token_usage WHERE ${where} GROUP BY 1, 2, 3, 4, 5`,
    ...[...values, [...starts.values()], [...starts.keys()]],
  );
  for (const usage of usages) days.get(usage.day)?.push(usage);
  const folders = await scope.query<{ id: string; folder: string | null }>(
    `SELECT id, ${folderOf('id')} AS folder FROM unnest($1::text[]) AS id`,
    [...new Set(usages.map(({ id }) => id))],
  );
  return addUp(days.values(), folders, prices, by);
}
