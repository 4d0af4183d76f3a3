// A database that goes back in time forgets revocations, so it holds every token. A replica that was watching knows
// them: it repeats them, and after a failover lets the other tokens go on.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Sql } from '../ledger/postgres/database.ts';
import { INCARNATION } from '../ledger/postgres/schema.ts';
import { resumeTokens } from './tokens.ts';

const LOOK_MS = 1000;
/** Longer than a failover takes. What a replica saw before that is too old to go by. */
const FRESH_MS = 120_000;

interface Seen {
  incarnation: string;
  revoked: string[];
}

/** `report` is told the id of each token that is revoked. Resolves once `signal` has aborted. */
export async function watchRevocations(
  sql: Sql,
  signal: AbortSignal,
  report: (id: string) => void,
): Promise<void> {
  let last: (Seen & { at: number }) | undefined;
  async function look(): Promise<void> {
    const [now] = (await sql.query<Seen>(
      `SELECT ${INCARNATION} AS incarnation,
         ARRAY(SELECT id FROM tokens WHERE revoked_at IS NOT NULL AND expires_at > now()) AS revoked`,
    )) as [Seen];
    if (last && last.incarnation !== now.incarnation) {
      await sql.query(
        'UPDATE tokens SET revoked_at = now() WHERE id = ANY($1) AND revoked_at IS NULL',
        last.revoked,
      );
      const isFailover = lessTimeline(last) === lessTimeline(now) && Date.now() - last.at < FRESH_MS;
      if (isFailover) await resumeTokens(sql, last.incarnation);
    }
    const known = new Set(last?.revoked);
    for (const id of now.revoked) if (last && !known.has(id)) report(id);
    // A standby that lags may have fewer.
    last = { ...now, revoked: [...new Set([...known, ...now.revoked])], at: Date.now() };
  }
  while (!signal.aborted) {
    await look().catch(() => 'the database is away, which readiness reports');
    await sleep(LOOK_MS, undefined, { signal }).catch(() => 'aborted');
  }
}

function lessTimeline({ incarnation }: Seen): string {
  return incarnation.replace(/ \d+$/, '');
}
