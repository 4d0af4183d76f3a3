// Finds one of the team's sessions. Where two machines use one id, each goes by `ID@LOG`.
import { ShadowError } from '../../error.ts';
import { STREAM_COLUMNS, type TeamStream } from '../../ledger/postgres/read.ts';
import type { Scope } from '../../ledger/postgres/scope.ts';
import { storable } from '../../ledger/postgres/values.ts';
import { noSession, onlyMatch, type Session } from '../sessions.ts';
import { QUALIFIED } from './sessions.ts';

export interface TeamSession extends Session {
  log: number;
  streams: [TeamStream, ...TeamStream[]];
  /** The session that its first stream counts in. Null for one of Shadow's own streams. */
  countsIn: string | null;
}

/**
 * By its id or that of one of its streams, or a unique prefix of either. Of versions that conflict it gives the first,
 * unless the caller `mustChoose`.
 */
export async function findSession(
  scope: Scope,
  given: string,
  { mustChoose = false } = {},
): Promise<TeamSession> {
  const [, name, log] = QUALIFIED.exec(given) ?? [];
  const qualified = name === undefined ? [] : await streamsOf(scope, storable(name), Number(log));
  const id =
    qualified.length > 0 ? (name as string) : onlyMatch(given, await idsBeginning(scope, storable(given)));
  const found = qualified.length > 0 ? qualified : await streamsOf(scope, id);
  const unmarked = found.filter(({ conflicts }) => !conflicts);
  const versions = mustChoose || unmarked.length === 0 ? found : unmarked;
  const best = Math.max(...versions.map(({ rank }) => rank));
  const [log1, ...others] = new Set(versions.filter(({ rank }) => rank === best).map((stream) => stream.log));
  if (others.length > 0) {
    const ids = [log1, ...others].slice(0, 5).map((one) => `${id}@${one}`);
    throw new ShadowError(
      'AMBIGUOUS',
      `several machines have a session ${id}`,
      `give one of ${ids.join(', ')}`,
    );
  }
  const [first, ...later] = found.filter((stream) => stream.log === log1);
  if (!first) throw noSession(given);
  return { id, log: first.log, streams: [first, ...later], countsIn: first.session };
}

/** Never one of Shadow's own streams. */
export async function findAgentSession(
  scope: Scope,
  given: string,
): Promise<TeamSession & { countsIn: string }> {
  const session = await findSession(scope, given);
  if (session.countsIn === null) throw noSession(given);
  return { ...session, countsIn: session.countsIn };
}

async function idsBeginning(scope: Scope, prefix: string): Promise<string[]> {
  const some = (column: string, table: string): string => `(
    SELECT DISTINCT ${column} AS id FROM ${table} WHERE ${column} >= $1 AND ${column} < $1 || chr(1114111)
    ORDER BY 1 LIMIT 4)`;
  const query = `${some('session', 'session_streams')} UNION ${some('name', 'streams')} ORDER BY 1 LIMIT 4`;
  return (await scope.query<{ id: string }>(query, prefix)).map(({ id }) => id);
}

/** A session that is listed under the id outranks a stream of that name, and either outranks a mere repeat. */
function streamsOf(
  scope: Scope,
  id: string,
  log?: number,
): Promise<(TeamStream & { session: string | null; rank: number })[]> {
  return scope.query(
    `SELECT ${STREAM_COLUMNS}, session,
       2 * (length > repeated)::int + (session IS NOT DISTINCT FROM $1)::int AS rank
     FROM streams LEFT JOIN (SELECT stream, session FROM session_streams) AS summary ON stream = id
     WHERE id = ANY(ARRAY(SELECT stream FROM session_streams WHERE session = $1 UNION SELECT id FROM streams WHERE name = $1))
       AND ($2::int IS NULL OR log = $2)
     ORDER BY id`,
    ...[id, log],
  );
}
