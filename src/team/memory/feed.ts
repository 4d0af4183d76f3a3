// The server's side of team memory: which of the machines' events are shares, in the order of their commits.
import { hashHeader } from '../../evidence/chain.ts';
import { signStatement } from '../../evidence/key-chain.ts';
import type { Signer } from '../../evidence/public-key.ts';
import { linkOf, type StoredEvent } from '../../ledger/events.ts';
import type { Sql } from '../../ledger/postgres/database.ts';
import type { TeamIndex } from '../../ledger/postgres/indexes.ts';
import { LOG_COLUMNS, type Log } from '../../ledger/postgres/logs.ts';
import { EVENT_COLUMNS, type TeamStream } from '../../ledger/postgres/read.ts';
import { type Projects, Scope } from '../../ledger/postgres/scope.ts';
import { proveLeaves } from '../../ledger/postgres/tree.ts';
import type { Page } from './page.ts';

const PAGE_EVENTS = 500;
const PAGE_BYTES = 3 * 2 ** 20;
/** Above any lesson. A larger event is not passed on, or one machine could stop every other's sync. */
const EVENT_BYTES = 2 ** 20;

export const sharesFeed: TeamIndex = {
  async add(transaction, runs) {
    for (const { stream, events } of runs) {
      const seqs = events.filter(({ seq }) => seq >= stream.repeated).map(({ seq }) => seq);
      await announce(transaction, stream, seqs);
    }
  },
  revise: announce,
};

/** The lock is held until the commit, so a reader who has seen a row has been able to see all before it. */
async function announce(sql: Sql, { id, name, project }: TeamStream, seqs: readonly number[]): Promise<void> {
  if (name !== `shadow/shared/${project}`) return;
  await sql.query("SELECT pg_advisory_xact_lock(hashtextextended('shadow shares', 0))");
  await sql.query(
    `INSERT INTO shares (stream, seq, project, bytes)
     SELECT * FROM (
       SELECT stream, seq, $3::text, octet_length(extensions) + coalesce(octet_length(payload), 0) AS bytes
       FROM events WHERE stream = $1 AND seq = ANY($2) AND type IN ('memory.share', 'memory.unshare')) AS told
     WHERE bytes <= ${EVENT_BYTES} ORDER BY seq`,
    ...[id, seqs, project],
  );
}

type Row = StoredEvent & {
  mark: string;
  log: number;
  erased: boolean;
  header: string;
  previous: string | null;
};

/**
 * Call it in a snapshot. `after` is random, and not a count: a database that was restored from a backup does not
 * know it, and starts again from the beginning.
 */
export async function pageAfter(sql: Sql, projects: Projects, after: string, signer: Signer): Promise<Page> {
  const rows = await new Scope(sql, projects).query<Row>(
    `WITH next AS (
       SELECT *, sum(bytes) OVER (ORDER BY no) - bytes AS before FROM (
         SELECT * FROM shares WHERE no > coalesce((SELECT no FROM shares WHERE mark = $1), 0)
         ORDER BY no LIMIT ${PAGE_EVENTS}) AS some_more)
     SELECT ${EVENT_COLUMNS}, mark, log, erased, (SELECT header FROM streams WHERE id = stream AND seq = 0) AS header,
       (SELECT hash FROM events AS prior WHERE prior.stream = next.stream AND prior.seq = next.seq - 1) AS previous
     FROM next JOIN events USING (stream, seq) WHERE before < ${PAGE_BYTES} ORDER BY no`,
    after,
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
    last: rows.at(-1)?.mark ?? null,
  };
}
