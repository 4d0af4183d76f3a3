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
  /** Those that were seen revoked, and are not now. */
  lost: string[];
}

const LOOK = `SELECT ${INCARNATION} AS incarnation,
  ARRAY(SELECT id FROM tokens WHERE revoked_at IS NOT NULL AND expires_at > now()) AS revoked,
  ARRAY(SELECT id FROM tokens WHERE revoked_at IS NULL AND id = ANY($1)) AS lost`;
const REPEAT = 'UPDATE tokens SET revoked_at = now() WHERE revoked_at IS NULL AND id = ANY($1)';

/** `report` is told the id of each token that is revoked. Resolves once `signal` has aborted. */
export async function watchRevocations(
  sql: Sql,
  signal: AbortSignal,
  report: (id: string) => void,
): Promise<void> {
  // It never shrinks, since the table is empty for most of a restore.
  const known = new Set<string>();
  let last: (Seen & { at: number }) | undefined;
  async function look(): Promise<void> {
    const [now] = (await sql.query<Seen>(LOOK, [...known])) as [Seen];
    if (now.lost.length > 0) await sql.query(REPEAT, now.lost);
    if (last && isFailover(last, now)) await resumeTokens(sql, last.incarnation);
    for (const id of now.revoked) {
      if (last && !known.has(id)) report(id);
      known.add(id);
    }
    last = { ...now, at: Date.now() };
  }
  while (!signal.aborted) {
    await look().catch(() => 'the database is away, which readiness reports');
    await sleep(LOOK_MS, undefined, { signal }).catch(() => 'aborted');
  }
}

function isFailover({ incarnation: before, at }: Seen & { at: number }, { incarnation }: Seen): boolean {
  const lessTimeline = (text: string): string => text.replace(/ \d+$/, '');
  return (
    before !== incarnation && lessTimeline(before) === lessTimeline(incarnation) && Date.now() - at < FRESH_MS
  );
}
