// Audits the chains of decisions that the team's server made, one for each project.
import type { Sql } from '../../ledger/postgres/database.ts';
import { SERVER } from '../../ledger/postgres/logs.ts';
import { proveEvent } from '../../ledger/postgres/prove.ts';
import { eventsOf, selectStreams, type TeamStream } from '../../ledger/postgres/read.ts';
import type { Scope } from '../../ledger/postgres/scope.ts';
import { StreamCheck } from '../../ledger/stream-check.ts';
import { changedStream, OWN_PREFIX, type Stream } from '../../ledger/streams.ts';
import { type Audit, Auditor, type Trust } from '../audit.ts';
import { entryOf } from '../decisions.ts';
import { DECISIONS } from '../streams.ts';

/** The projects that have a chain. */
export async function chainsIn(scope: Scope): Promise<(string | null)[]> {
  const clauses =
    'WHERE name = $1 AND log IN (SELECT id FROM logs WHERE owner = $2) ORDER BY project NULLS FIRST';
  return (await selectStreams(scope, clauses, OWN_PREFIX + DECISIONS, SERVER)).map(({ project }) => project);
}

/** `stream` is as the server's log gives it, which has checked where it ends. It throws if an event was edited. */
export async function auditChain(
  sql: Sql,
  stream: Stream | undefined,
  trust: Trust,
  head?: string,
): Promise<Audit> {
  const auditor = new Auditor(trust, head);
  if (!stream) return auditor.result();
  const check = new StreamCheck(stream);
  for await (const event of eventsOf(sql, stream)) {
    check.follow(event);
    auditor.follow(entryOf(event));
  }
  if (check.head !== stream.head) throw changedStream(stream.name);
  const [stored] = await selectStreams(sql, 'WHERE id = $1', stream.id);
  await proveEvent(sql, stored as TeamStream, stream.length - 1);
  return auditor.result();
}
