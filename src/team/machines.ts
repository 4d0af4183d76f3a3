// The logs that a caller may know of: those with a stream in its projects.
import { fingerprint, type PublicKey } from '../evidence/public-key.ts';
import type { Scope } from '../ledger/postgres/scope.ts';
import type { Alarm } from './alarms.ts';

export interface Machine {
  log: number;
  name: string;
  origin: string;
  /** The fingerprint of its key. */
  signer: string;
  /** The server's own log. */
  isServer: boolean;
  size: number;
  /** When events last came. */
  syncedAt: string | null;
  /** The server has cosigned the checkpoint of that size. */
  isCosigned: boolean;
  /** The latest first. A `cause` may name any project's session, so it is null for a token that has only some. */
  alarms: (Pick<Alarm, 'kind' | 'via' | 'times' | 'lastAt'> & { cause: string | null })[];
}

export interface Machines {
  total: number;
  /** How many have an alarm. They come first, and then the latest to sync. */
  alarmed: number;
  machines: Machine[];
}

export async function listMachines(
  scope: Scope,
  serverKey: PublicKey,
  { offset, limit }: { offset: number; limit: number },
): Promise<Machines> {
  const isWhole = scope.projects === 'all';
  const visible = `WITH visible AS (
    SELECT *, id IN (SELECT log FROM alarms) AS is_alarmed FROM logs
    WHERE ${isWhole} OR EXISTS (SELECT FROM streams WHERE log = logs.id))`;
  const [counts] = await scope.query<Omit<Machines, 'machines'>>(
    `${visible} SELECT count(*) AS total, count(*) FILTER (WHERE is_alarmed) AS alarmed FROM visible`,
  );
  const rows = await scope.query<Omit<Machine, 'signer' | 'isServer'> & { key: PublicKey }>(
    `${visible} SELECT id AS log, name, origin, key, size, appended_at AS "syncedAt",
       coalesce(cosignature, '') != '' AS "isCosigned", (
         SELECT coalesce(json_agg(latest), '[]') FROM (
           SELECT kind, via, times, last_at AS "lastAt", CASE WHEN ${isWhole} THEN cause END AS cause
           FROM alarms WHERE log = visible.id ORDER BY last_at DESC LIMIT 5) AS latest) AS alarms
     FROM visible ORDER BY is_alarmed DESC, appended_at DESC NULLS LAST, id OFFSET $1 LIMIT $2`,
    ...[offset, limit],
  );
  const machines = rows.map(({ key, ...row }) => ({
    ...row,
    signer: fingerprint(key),
    isServer: key === serverKey,
  }));
  return { total: 0, alarmed: 0, ...counts, machines };
}
