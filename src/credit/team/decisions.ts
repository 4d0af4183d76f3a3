// Reads the decisions that the team's server made.
import { ShadowError } from '../../error.ts';
import { type Ranges, toRanges } from '../../evidence/ranges.ts';
import type { StoredEvent } from '../../ledger/events.ts';
import type { Sql } from '../../ledger/postgres/database.ts';
import { proveEvent } from '../../ledger/postgres/prove.ts';
import { STREAM_COLUMNS, selectEvents, selectStreams, type TeamStream } from '../../ledger/postgres/read.ts';
import type { Scope } from '../../ledger/postgres/scope.ts';
import { changedStream } from '../../ledger/streams.ts';
import {
  entryOf,
  type Filter,
  noSuchDecision,
  noVerdicts,
  numberIn,
  type Page,
  summaryOf,
} from '../decisions.ts';
import type { Verdict } from '../engine/decide.ts';
import { loanHashOf } from './decisions-index.ts';

interface Row {
  id: number;
  stream: number;
  seq: number;
  project: string | null;
}

export async function listDecisions(scope: Scope, { verdict, loanId, before, limit }: Filter): Promise<Page> {
  const end = before === undefined ? null : (await rowOf(scope, before)).id;
  const rows = await scope.query<Row>(
    `SELECT id, stream, seq, project FROM decisions
     WHERE ($1::text IS NULL OR verdict = $1) AND ($2::text IS NULL OR loan = $2) AND ($3::bigint IS NULL OR id < $3)
     ORDER BY id DESC LIMIT $4`,
    ...[verdict, loanId === undefined ? null : loanHashOf(loanId), end, limit + 1],
  );
  const shown = rows.slice(0, limit);
  const events = await selectEvents(
    scope,
    'JOIN unnest($1::bigint[], $2::int[]) WITH ORDINALITY AS shown (stream, seq, place) USING (stream, seq) ORDER BY place',
    ...[shown.map(({ stream }) => stream), shown.map(({ seq }) => seq)],
  );
  const projects = new Map(shown.map(({ stream, project }) => [stream, project]));
  const decisions = events.map((event) => ({
    ...summaryOf(entryOf(event)),
    project: projects.get(event.stream),
  }));
  const verdicts = noVerdicts();
  const counts = 'SELECT verdict, count(*) FROM decisions GROUP BY 1';
  for (const row of await scope.query<{ verdict: Verdict; count: number }>(counts))
    verdicts[row.verdict] = row.count;
  return { decisions, next: rows.length > limit ? (decisions.at(-1)?.id ?? null) : null, verdicts };
}

/** As on one machine. `sql` is not narrowed, since a proof reads its neighbours' hashes. */
export async function findDecision(
  scope: Scope,
  sql: Sql,
  id: string,
): Promise<{ event: StoredEvent; project: string | null }> {
  const { seq, project, ...row } = await rowOf(scope, id);
  const [stream] = await selectStreams(scope, 'WHERE id = $1', row.stream);
  const [event] = await selectEvents(scope, 'WHERE stream = $1 AND seq = $2', row.stream, seq);
  if (!stream || !event) throw changedStream(id);
  await proveEvent(sql, stream, seq);
  return { event, project };
}

/** One entry for each chain that has any. */
export async function decisionsOfLoan(
  scope: Scope,
  id: string,
): Promise<{ streams: TeamStream[]; seqs: Ranges }[]> {
  const chains = await scope.query<TeamStream & { seqs: number[] }>(
    `SELECT ${STREAM_COLUMNS}, seqs FROM streams JOIN (
       SELECT stream, array_agg(seq ORDER BY seq) AS seqs FROM decisions WHERE loan = $1 GROUP BY 1) AS found ON stream = id`,
    loanHashOf(id),
  );
  return chains.map(({ seqs, ...stream }) => ({ streams: [stream], seqs: toRanges(seqs) }));
}

/** By its own id, a loan's id (the latest) or the start of its own, in that order. */
async function rowOf(scope: Scope, given: string): Promise<Row> {
  const number = numberIn(given);
  const [found, other] = await scope.query<Row & { rank: number }>(
    `SELECT * FROM (
       SELECT DISTINCT ON (stream) id, stream, seq, project, CASE WHEN name = $1 THEN 0 WHEN loan = $3 THEN 1 ELSE 2 END AS rank
       FROM decisions WHERE loan = $3 OR seq = $2::bigint - 1 AND starts_with(name, $1) ORDER BY stream, rank, id DESC
     ) AS best ORDER BY rank LIMIT 2`,
    ...[number === undefined ? null : given, number, loanHashOf(given)],
  );
  if (!found) throw noSuchDecision(given);
  if (other?.rank !== found.rank) return found;
  const hint = "give the decision's whole id, or name one project in Shadow-Project";
  throw new ShadowError('AMBIGUOUS', `several projects have a decision or a loan "${given}"`, hint);
}
