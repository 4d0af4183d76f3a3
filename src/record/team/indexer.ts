// Every replica indexes for search in the background. Pushes come first: it gives way while they keep the replica busy.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../../ledger/postgres/database.ts';
import { indexPassages } from './passages.ts';

const REST_MS = 1000;
const LOOK_MS = 50;
/** However busy the replica is, it waits no longer than this many times what its last step took. */
const MOST_WAIT = 50;

/** Resolves once `signal` has aborted and the step under way is done. */
export async function keepIndexed(
  database: Database,
  signal: AbortSignal,
  onError: (error: unknown) => void,
): Promise<void> {
  const rest = (ms: number): Promise<unknown> => sleep(ms, undefined, { signal }).catch(() => 'aborted');
  while (!signal.aborted) {
    const started = Date.now();
    const count = await indexPassages(database).catch(onError);
    const due = Date.now() + MOST_WAIT * (Date.now() - started);
    if (!count) await rest(REST_MS);
    while (!signal.aborted && Date.now() < due && (await database.isBusy())) await rest(LOOK_MS);
  }
}
