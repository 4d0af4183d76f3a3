// Every replica indexes for search in the background. Pushes come first: it gives way while they keep the replica busy.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../../ledger/postgres/database.ts';
import { indexPassages } from './passages.ts';

const REST_MS = 1000;
/** However busy the replica is, it takes a step after looking this many times. */
const [LOOKS, LOOK_MS] = [40, 50];

/** Resolves once `signal` has aborted and the step under way is done. */
export async function keepIndexed(
  database: Database,
  signal: AbortSignal,
  onError: (error: unknown) => void,
): Promise<void> {
  const rest = (ms: number): Promise<unknown> => sleep(ms, undefined, { signal }).catch(() => 'aborted');
  while (!signal.aborted) {
    if (!(await indexPassages(database).catch(onError))) await rest(REST_MS);
    for (let looks = 0; looks < LOOKS && database.isBusy; looks++) await rest(LOOK_MS);
  }
}
