// The server's side of team memory: the next page of shares, each with its proof.
import { hashHeader } from '../../evidence/chain.ts';
import { signStatement } from '../../evidence/key-chain.ts';
import type { Signer } from '../../evidence/public-key.ts';
import { linkOf, type StoredEvent } from '../../ledger/events.ts';
import type { Sql } from '../../ledger/postgres/database.ts';
import { LOG_COLUMNS, type Log } from '../../ledger/postgres/logs.ts';
import { EVENT_COLUMNS } from '../../ledger/postgres/read.ts';
import { type Projects, Scope } from '../../ledger/postgres/scope.ts';
import { proveLeaves } from '../../ledger/postgres/tree.ts';
import { storable } from '../../ledger/postgres/values.ts';
import type { Page } from './page.ts';

const PAGE_EVENTS = 500;
const PAGE_BYTES = 3 * 2 ** 20;
/** Above any lesson. A larger event is not passed on, or one machine could stop every other's sync. */
const EVENT_BYTES = 2 ** 20;

type Told = { mark: string; stream: number; seq: number };
type Row = StoredEvent & { log: number; erased: boolean; header: string; previous: string | null };

/**
 * Call it in a snapshot. `after` is random, and not a count: a database that was restored from a backup does not
 * know it, and starts again from the beginning.
 */
export async function pageAfter(sql: Sql, projects: Projects, after: string, signer: Signer): Promise<Page> {
  const next = await new Scope(sql, projects).query<Told>(
    `SELECT mark, stream, seq FROM shares WHERE no > coalesce((SELECT no FROM shares WHERE mark = $1), 0)
     ORDER BY no LIMIT ${PAGE_EVENTS}`,
    storable(after),
  );
  const told = await fitting(sql, next);
  const rows = await sql.query<Row>(
    `SELECT ${EVENT_COLUMNS}, log, erased, (SELECT header FROM streams WHERE id = stream AND seq = 0) AS header,
       (SELECT hash FROM events AS prior WHERE prior.stream = told.stream AND prior.seq = told.seq - 1) AS previous
     FROM ${TOLD} WHERE ${BYTES} <= ${EVENT_BYTES} ORDER BY place`,
    ...columnsOf(told),
  );
  const logs = await sql.query<Log>(
    `SELECT ${LOG_COLUMNS} FROM logs WHERE id = ANY($1)`,
    rows.map(({ log }) => log),
  );
  const events = new Map<Row, Page['events'][number]>();
  for (const [place, log] of logs.entries()) {
    const own = rows.filter((row) => row.log === log.id);
    const proofs = await proveLeaves(sql, log, own);
    for (const [i, row] of own.entries()) {
      const { leaf, extensions, payload, previous, header } = row;
      const link = linkOf(row, previous ?? hashHeader(JSON.parse(header)));
      events.set(row, { log: place, leaf, link, extensions, payload, proof: proofs[i] ?? [] });
    }
  }
  const hashes = rows.filter(({ erased }) => erased).map(({ hash }) => hash);
  return {
    logs: logs.map(({ name, key, chain, checkpoint }) => ({
      name,
      key,
      chain,
      checkpoint: checkpoint ?? '',
    })),
    events: rows.flatMap((row) => events.get(row) ?? []),
    erased: signStatement({ type: 'erase' as const, hashes }, signer),
    last: told.at(-1)?.mark ?? null,
    projects,
  };
}

const TOLD =
  'unnest($1::bigint[], $2::int[]) WITH ORDINALITY AS told (stream, seq, place) JOIN events USING (stream, seq)';
const BYTES = 'octet_length(extensions) + coalesce(octet_length(payload), 0)';

const columnsOf = (told: Told[]): number[][] => [
  told.map(({ stream }) => stream),
  told.map(({ seq }) => seq),
];

async function fitting(sql: Sql, told: Told[]): Promise<Told[]> {
  const totals = await sql.query<{ bytes: number }>(
    `SELECT sum(least(${BYTES}, ${EVENT_BYTES})) OVER (ORDER BY place) AS bytes FROM ${TOLD}`,
    ...columnsOf(told),
  );
  return told.slice(0, totals.filter(({ bytes }) => bytes <= PAGE_BYTES).length);
}
