// Puts the events of all of a team's logs in one order, that of their arrival, with a row for many events.
import type { Changes } from '../../ledger/changes.ts';
import type { Sql } from '../../ledger/postgres/database.ts';
import type { TeamIndex } from '../../ledger/postgres/indexes.ts';
import { OWN_PREFIX } from '../../ledger/streams.ts';

/** An event's place is its row's number times this, plus its place in the row. */
const SPAN = 1000;

export interface Arrival {
  no: number;
  stream: number;
  first_seq: number;
  events: number;
}

export const arrivalsIndex: TeamIndex = {
  async add(transaction, runs) {
    const rows = runs.flatMap(({ stream: { id, name, project, repeated }, events }) => {
      const fresh = events.filter(({ seq }) => seq >= repeated);
      return fresh
        .filter((_, i) => i % SPAN === 0)
        .map(({ seq, type }, i) => {
          const kind = name.startsWith(OWN_PREFIX) ? type.split('.')[0] : 'session';
          const count = Math.min(SPAN, fresh.length - i * SPAN);
          return {
            stream: id,
            first_seq: seq,
            events: count,
            project,
            kind,
            last: fresh[i * SPAN + count - 1]?.leaf ?? 0,
          };
        });
    });
    await transaction.query(
      `INSERT INTO arrivals (stream, first_seq, events, project, kind)
       SELECT stream, first_seq, events, project, kind FROM json_populate_recordset(NULL::arrivals, $1)`,
      JSON.stringify(rows.sort((one, other) => one.last - other.last)),
    );
  },
};

/** The place after the last event. */
export async function endOf(scope: Sql): Promise<number> {
  const [last] = await scope.query<Arrival>('SELECT * FROM arrivals ORDER BY no DESC LIMIT 1');
  return last ? last.no * SPAN + last.events : 0;
}

export async function changesSince(scope: Sql, end: number | undefined): Promise<Changes> {
  const size = await endOf(scope);
  if (end === undefined || end === size) return { size, kinds: [] };
  const rows = await scope.query<{ kind: string }>(
    'SELECT DISTINCT kind FROM (SELECT kind FROM arrivals WHERE no >= $1 ORDER BY no DESC LIMIT 10000) AS latest',
    Math.ceil(end / SPAN),
  );
  return { size, kinds: rows.map(({ kind }) => kind) };
}

/** The latest `reach` events before a place, the latest first. `rest` is where they begin, if others come earlier. */
export async function arrivalsBefore(
  scope: Sql,
  { end, reach, kind }: { end: number; reach: number; kind?: string },
): Promise<{ arrivals: (Arrival & { place: number })[]; rest: number | null }> {
  const rows = await scope.query<Arrival>(
    `SELECT no, stream, first_seq, events FROM arrivals WHERE no < $1 AND ($2::text IS NULL OR kind = $2)
     ORDER BY no DESC LIMIT $3`,
    ...[Math.ceil(end / SPAN), kind, Math.min(reach, 2000) + 1],
  );
  const arrivals: (Arrival & { place: number })[] = [];
  let [left, hasMore] = [reach, false];
  for (const row of rows) {
    const held = Math.min(row.events, end - row.no * SPAN);
    const events = arrivals.length < 2000 ? Math.min(held, left) : 0;
    const skipped = held - events;
    if (events > 0)
      arrivals.push({ ...row, first_seq: row.first_seq + skipped, events, place: row.no * SPAN + skipped });
    left -= events;
    hasMore ||= skipped > 0;
  }
  return { arrivals, rest: hasMore ? (arrivals.at(-1)?.place ?? null) : null };
}
