// Finds the team's events that hold every word of a query. A passage that is not indexed yet is read instead.
import { ShadowError } from '../../error.ts';
import type { StoredEvent } from '../../ledger/events.ts';
import { selectEvents } from '../../ledger/postgres/read.ts';
import type { Scope } from '../../ledger/postgres/scope.ts';
import { labelOf } from '../../ledger/postgres/values.ts';
import { type Demand, demandsOf } from '../../words.ts';
import { type Hit, hitOf, landmarksOf, type Search } from '../search/search.ts';
import { findSession } from './find.ts';
import { IN_PASSAGE, type Passage, timeOf } from './passages.ts';
import { idOf } from './sessions.ts';
import { ANYTHING, lexemeOf, meets, sieveOf } from './terms.ts';

const MOST_HITS = 1000;
/** Passages. A common word has its hits in the first few. */
const [FIRST_PAGE, LARGEST_PAGE] = [8, 1024];

// GIN finds the passages that have the words ($1). Only the newest of those are opened, to see whether one
// event has them all ($2). `OFFSET 0` keeps the steps in that order.
const CANDIDATES = `
  SELECT id, stream, first_seq, last_seq, last_at, CASE WHEN NOT terms @@ '${ANYTHING}' THEN ARRAY(
    SELECT first_seq + place - 1 FROM unnest(terms), unnest(positions) AS place WHERE lexeme = ANY($9)
    GROUP BY place HAVING array_to_tsvector(array_agg(lexeme)) @@ $1::tsquery) END AS seqs
  FROM (
    SELECT * FROM (
      SELECT * FROM passages WHERE (terms @@ $1::tsquery OR terms IS NULL) AND ($3::text IS NULL OR host = $3)
        AND ($4::text[] IS NULL OR project = ANY($4)) AND ($5::bigint[] IS NULL OR stream = ANY($5))
        AND ($6::float8 IS NULL OR (last_at, id) < ($6, $7)) OFFSET 0
    ) AS found ORDER BY last_at DESC, id DESC OFFSET 0
  ) AS newest WHERE terms IS NULL OR terms @@ $2::tsquery LIMIT $8`;

/** Newest first. It answers in full, or fails once `goOn` does. */
export async function searchEvents(scope: Scope, search: Search, goOn: () => Promise<void>): Promise<Hit[]> {
  const { query, limit } = search;
  if (limit > MOST_HITS) {
    throw new ShadowError(
      'LIMIT_EXCEEDED',
      `a team server gives at most ${MOST_HITS} hits`,
      'give a lower limit',
    );
  }
  const demands = demandsOf(query);
  let found: StoredEvent[] = [];
  for await (const passage of candidates(scope, demands, search)) {
    const last = found[limit - 1];
    if (last && timeOf(last.at) >= passage.last_at) break;
    await goOn();
    found = newest([...found, ...(await matchesIn(scope, passage, demands))], limit);
  }
  const origins = await scope.query<Pick<Hit, 'session' | 'host' | 'machine'> & { stream: number }>(
    `SELECT stream, ${idOf('hit')} AS session, host, (SELECT name FROM logs WHERE id = log) AS machine
     FROM session_streams AS hit WHERE stream = ANY($1)`,
    found.map(({ stream }) => stream),
  );
  const landmarks = landmarksOf(query);
  return found.flatMap((event) => {
    const origin = origins.find(({ stream }) => stream === event.stream);
    return origin ? hitOf(event, origin, landmarks) : [];
  });
}

async function* candidates(
  scope: Scope,
  demands: Demand[],
  { host, projects, session }: Search,
): AsyncGenerator<Passage> {
  const streams = session ? (await findSession(scope, session)).streams.map(({ id }) => id) : null;
  if (demands.length === 0) return;
  const terms = [spell(demands, '&'), spell(demands, '<0>')];
  const filters = [labelOf(host || null), projects?.map(labelOf), streams];
  const lexemes = demands.flat(2).map(lexemeOf);
  let last: Passage | undefined;
  for (let size = FIRST_PAGE; ; size = Math.min(2 * size, LARGEST_PAGE)) {
    const after = [last?.last_at, last?.id];
    const page: Passage[] = await scope.query(CANDIDATES, ...terms, ...filters, ...after, size, lexemes);
    yield* page;
    if (page.length < size) return;
    last = page.at(-1);
  }
}

function spell(demands: Demand[], and: string): string {
  const all = (terms: string[]): string => `(${terms.map(lexemeOf).join(and)})`;
  return `${demands.map((ways) => `(${ways.map(all).join('|')})`).join(and)} | ${ANYTHING}`;
}

/** Where the index has not named the events, PostgreSQL passes over most of those that lack the longest word. */
async function matchesIn(scope: Scope, passage: Passage, demands: Demand[]): Promise<StoredEvent[]> {
  const { stream, first_seq, last_seq, seqs } = passage;
  const [longest = []] = demands.toSorted((one, other) => String(other[0]).length - String(one[0]).length);
  const narrowed = seqs ? 'seq = ANY($4)' : '(payload COLLATE "C" ~* $4 OR extensions COLLATE "C" ~* $4)';
  const events = await selectEvents(
    scope,
    `WHERE ${IN_PASSAGE} AND ${narrowed}`,
    stream,
    first_seq,
    last_seq,
    seqs ?? sieveOf(longest),
  );
  return events.filter((event) => meets(event, demands));
}

/** An event that a restored log repeats counts once, in the log that had it first. */
function newest(events: StoredEvent[], limit: number): StoredEvent[] {
  const byAge = events.sort((one, other) => other.stream - one.stream);
  return [...new Map(byAge.map((event) => [event.hash, event])).values()]
    .sort((one, other) => timeOf(other.at) - timeOf(one.at) || other.leaf - one.leaf)
    .slice(0, limit);
}
