// The server's end of a sync: it takes events and payloads from the token that enrolled their log.
import { appendBatch } from '../../ledger/postgres/append.ts';
import { Departure, forked } from '../../ledger/postgres/batch.ts';
import type { Transaction } from '../../ledger/postgres/database.ts';
import { followRotations, signedBy } from '../../ledger/postgres/log-keys.ts';
import { findLog, type Log, lockLog } from '../../ledger/postgres/logs.ts';
import { addPayloads, type LatePayload } from '../../ledger/postgres/payloads.ts';
import { keepAccepted } from '../accepted.ts';
import { type Alarm, raise } from '../alarms.ts';
import type { Holder } from '../tokens.ts';
import { cosignNote, isConsistent, judgeSmaller, lastSeen, type Seen, type Witness } from '../witness.ts';
import { raiseForNewLog } from './new-log.ts';
import { MAX_LINES, type Push, type Receipt } from './protocol.ts';
import { notYours } from './welcome.ts';

/** Returns once the events are on disk. A push that is out of date changes nothing, and learns the server's position. */
export async function receive(witness: Witness, holder: Holder, push: Push): Promise<Receipt> {
  const { database, report } = witness;
  const offered = push.checkpoint;
  let before: { log: Log; seen: Seen } | undefined;
  try {
    const alarms: Alarm[] = [];
    const receipt = await database.transaction(async (transaction) => {
      const log = checkOwner(await lockLog(transaction, offered.slice(0, offered.indexOf('\n'))), holder);
      before = { log, seen: await lastSeen(transaction, log) };
      return extend(witness, transaction, holder, before, push, alarms);
    });
    for (const alarm of alarms) report(alarm);
    return receipt;
  } catch (error) {
    if (before && error instanceof Departure) {
      report(
        await raise(database, before.log, { ...error.finding, via: 'sync', seen: before.seen, offered }),
      );
    }
    throw error;
  }
}

async function extend(
  witness: Witness,
  transaction: Transaction,
  { projects }: Holder,
  { log, seen }: { log: Log; seen: Seen },
  push: Push,
  alarms: Alarm[],
): Promise<Receipt> {
  const offered = signedBy(followRotations(log, push.chain), push.checkpoint);
  const isCurrent = push.seen === seen.size;
  const position = { size: log.size, seen: seen.size };
  if (isCurrent && push.leaves.length === 0 && offered.size < seen.size) {
    throw new Departure(await judgeSmaller(transaction, log, offered, seen));
  }
  if (push.from > log.size) return position;
  if (offered.size > log.size && seen.size > log.size) {
    if (!isCurrent) return position;
    const [older, newer] = offered.size < seen.size ? [offered, seen] : [seen, offered];
    if (!isConsistent(older, push.proof, newer)) {
      throw forked(`it is not the log whose ${seen.size} events were cosigned`);
    }
  }
  const cosignature = offered.size >= seen.size ? cosignNote(push.checkpoint, witness.signer) : undefined;
  const { size } = await appendBatch(transaction, log, push, {
    cosign: () => cosignature ?? '',
    // A token puts nothing before the readers of a project that is not its own.
    projectOf: (named) => (projects === null || projects.includes(named ?? '') ? named : null),
    async onStored(grown, streams, conflicts) {
      await keepAccepted(transaction, witness, grown, streams);
      alarms.push(...(await raiseForNewLog(transaction, grown, push.leaves, conflicts)));
    },
  });
  return { size, seen: Math.max(size, seen.size), cosignature };
}

/** One page of the leaves whose payloads have not come. */
export async function listWanted(
  { database }: Witness,
  holder: Holder,
  origin: string,
  from: number,
): Promise<{ leaves: number[]; next: number | null }> {
  const log = checkOwner(await findLog(database, origin), holder);
  const next = from + MAX_LINES;
  const rows = await database.query<{ leaf: number }>(
    'SELECT leaf FROM events WHERE log = $1 AND leaf >= $2 AND leaf < $3 AND payload IS NULL AND NOT erased ORDER BY leaf',
    ...[log.id, from, next],
  );
  return { leaves: rows.map(({ leaf }) => leaf), next: next < log.size ? next : null };
}

export function receivePayloads(
  { database }: Witness,
  holder: Holder,
  { origin, payloads }: { origin: string; payloads: LatePayload[] },
): Promise<number> {
  return database.transaction(async (transaction) =>
    addPayloads(transaction, checkOwner(await lockLog(transaction, origin), holder), payloads),
  );
}

function checkOwner(log: Log | undefined, holder: Holder): Log {
  if (log?.owner === holder.id) return log;
  throw notYours();
}
