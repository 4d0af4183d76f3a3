// Turns a stream of any log into a bundle that the server seals. As on a machine, it is checked against the tree first.
import { type Options, type Parts, Survey, sectionsOf } from '../ledger/export.ts';
import type { Database, Sql } from '../ledger/postgres/database.ts';
import { refuseConflicting } from '../ledger/postgres/earlier-logs.ts';
import { keysOfLog } from '../ledger/postgres/log-keys.ts';
import { type Log, logById } from '../ledger/postgres/logs.ts';
import { eventsOf, selectStreams, type TeamStream } from '../ledger/postgres/read.ts';
import { proveLeaves } from '../ledger/postgres/tree.ts';
import { changedStream } from '../ledger/streams.ts';
import { acceptedCheckpoint, endsAsAccepted } from './accepted.ts';
import type { TeamKey } from './key.ts';

export interface TeamExport {
  stream: TeamStream;
  log: Log;
  parts: Parts;
}

/** The caller must already have found `stream` in its own scope. Its memory does not grow with the stream. */
export function sealStream(
  server: TeamKey & { database: Database },
  { id, name }: Pick<TeamStream, 'id' | 'name'>,
  options: Options,
): Promise<TeamExport> {
  return server.database.snapshot(async (sql) => {
    const [stream] = await selectStreams(sql, 'WHERE id = $1', id);
    if (!stream) throw changedStream(name);
    refuseConflicting(stream);
    const log = await logById(sql, stream.log);
    const isOwn = log.key === server.signer.publicKey;
    const checkpoint = acceptedCheckpoint(server, log);

    const survey = new Survey(stream, options);
    for await (const event of eventsOf(sql, stream)) survey.follow(event);
    const last = survey.last();
    const [proof = []] = await proveLeaves(sql, log, [last], checkpoint);
    if (!(await endsAsAccepted(sql, server, stream))) {
      const [later] = await sql.query<{ count: number }>(
        'SELECT count(*) FROM events WHERE log = $1 AND leaf >= $2',
        log.id,
        last.leaf,
      );
      survey.checkLater(later?.count, checkpoint.size);
    }
    const recorders = isOwn ? undefined : keysOfLog(log);
    const note = `${log.checkpoint}${log.cosignature ?? ''}`;
    return { stream, log, parts: survey.seal(server.signer, note, proof, recorders) };
  });
}

/** Holds no connection between pages, so a slow reader holds up no one. */
export async function* spellStream(sql: Sql, stream: TeamStream, parts: Parts): AsyncGenerator<string> {
  for (const section of sectionsOf(stream, parts)) {
    if (typeof section === 'string') yield section;
    else
      for await (const event of eventsOf(sql, { id: stream.id, length: parts.sealed.event.seq }))
        yield section(event);
  }
}
