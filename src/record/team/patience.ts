// How long a search may read what is not indexed yet, and how long its caller should then wait.
import { DetailedError } from '../../error.ts';
import type { Sql } from '../../ledger/postgres/database.ts';

/** Half of what proxies commonly wait. From `SLOW_MS` on, the pace of indexing is measured. */
const [SLOW_MS, PATIENCE_MS] = [5000, 30_000];
const UNKNOWN_SECONDS = 60;

/** Call the result between steps. `database` is the whole team's, since all projects share one queue. */
export function patienceOf(database: Sql): () => Promise<void> {
  const started = Date.now();
  let first: Backlog | undefined;
  return async () => {
    if (Date.now() - started <= SLOW_MS) return;
    first ??= await backlogIn(database);
    if (Date.now() - started > PATIENCE_MS) throw tooSoon(first, await backlogIn(database));
  };
}

interface Backlog {
  passages: number;
  at: number;
}

async function backlogIn(database: Sql): Promise<Backlog> {
  const [row] = await database.query<{ count: number }>('SELECT count(*) FROM passages WHERE terms IS NULL');
  return { passages: row?.count ?? 0, at: Date.now() };
}

function tooSoon(first: Backlog, last: Backlog): DetailedError {
  const done = first.passages - last.passages;
  const seconds = Math.max(2, Math.ceil((last.passages * (last.at - first.at)) / done / 1000));
  const wait = seconds > 90 ? `${Math.ceil(seconds / 60)} minutes` : `${seconds} seconds`;
  const when = done > 0 ? `in about ${wait}` : 'once the syncs under way have ended';
  return new DetailedError(
    'LEDGER_BUSY',
    'too many events are still waiting to be indexed for search',
    `try again ${when}, or give a project, a host or a session`,
    { retryAfter: done > 0 ? seconds : UNKNOWN_SECONDS },
  );
}
