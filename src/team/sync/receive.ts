// The server's end of a sync.
import { ShadowError } from '../../error.ts';
import { isStatement, signStatement } from '../../evidence/key-chain.ts';
import { asCount, asObject, parseObject } from '../../json.ts';
import { RESTORE } from '../../ledger/backup/lineage.ts';
import { appendBatch } from '../../ledger/postgres/append.ts';
import type { Sql, Transaction } from '../../ledger/postgres/database.ts';
import { followRotations, signedBy } from '../../ledger/postgres/log-keys.ts';
import { enrolLog, findLog, type Log, lockLog } from '../../ledger/postgres/logs.ts';
import { addPayloads, type LatePayload } from '../../ledger/postgres/payloads.ts';
import { labelOf } from '../../ledger/postgres/values.ts';
import { type Alarm, type Finding, raise } from '../alarms.ts';
import type { Holder } from '../tokens.ts';
import {
  cosignNote,
  isConsistent,
  judgeSmaller,
  lastSeen,
  macOf,
  type Seen,
  type Witness,
} from '../witness.ts';
import { type Hello, MAX_LINES, type Push, type Receipt, tokenDigest, type Welcome } from './protocol.ts';

/** `token` is the one that `holder` sent. A log goes to a new token only on the word of its own key. */
export async function welcome(
  { database, signer }: Witness,
  holder: Holder,
  token: string,
  hello: Hello,
): Promise<Welcome> {
  const { statement, chain } = hello;
  if (!isStatement(statement) || statement.type !== 'enrol' || statement.token !== tokenDigest(token)) {
    throw new ShadowError(
      'REFUSED',
      'the machine did not prove that it holds its key',
      'enrol with `shadow sync enrol`',
    );
  }
  const { origin, by: key } = statement;
  const given = labelOf(hello.name);
  const name = given ?? holder.name ?? `token-${holder.id}`;
  const log =
    (await findLog(database, origin)) ??
    (await enrolLog(database, { origin, owner: holder.id, name, key, chain }));
  if (key !== followRotations(log, Array.isArray(chain) ? chain : []).key) throw notYours();
  if (log.owner !== holder.id || (given && given !== log.name)) {
    const rebind = 'UPDATE logs SET owner = $2, name = $3 WHERE id = $1';
    await database.query(rebind, log.id, holder.id, given ?? log.name);
  }
  return {
    statement: signStatement({ type: 'welcome' as const, hello: statement.signature }, signer),
    name: given ?? log.name,
    size: log.size,
    seen: (await lastSeen(database, log)).size,
  };
}

/** Returns once the events are on disk. A push that is out of date changes nothing, and learns the server's position. */
export async function receive(witness: Witness, holder: Holder, push: Push): Promise<Receipt> {
  const { database, report } = witness;
  const offered = push.checkpoint;
  let before: { log: Log; seen: Seen } | undefined;
  try {
    const { receipt, restore } = await database.transaction(async (transaction) => {
      const log = checkOwner(await lockLog(transaction, offered.slice(0, offered.indexOf('\n'))), holder);
      before = { log, seen: await lastSeen(transaction, log) };
      const receipt = await extend(witness, transaction, holder, before, push);
      return { receipt, restore: receipt.size > log.size && (await noteRestore(transaction, log, push)) };
    });
    if (restore) report(restore);
    return receipt;
  } catch (error) {
    if (before && error instanceof ShadowError && error.code === 'STORE_FORKED') {
      const finding: Finding =
        error instanceof Departure ? error.finding : { kind: 'fork', cause: error.message };
      report(await raise(database, before.log, { ...finding, via: 'sync', seen: before.seen, offered }));
    }
    throw error;
  }
}

class Departure extends ShadowError {
  constructor(readonly finding: Finding) {
    const hint =
      'run `shadow verify`; to go on from a copy of a ledger, use `shadow restore`, which starts a new log';
    super('STORE_FORKED', `the log does not extend what the server saw: ${finding.cause}`, hint);
  }
}

async function extend(
  witness: Witness,
  transaction: Transaction,
  { projects }: Holder,
  { log, seen }: { log: Log; seen: Seen },
  push: Push,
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
      throw new Departure({
        kind: 'fork',
        cause: `it is not the log whose ${seen.size} events were cosigned`,
      });
    }
  }
  const cosignature = offered.size >= seen.size ? cosignNote(push.checkpoint, witness.signer) : undefined;
  const grown = await appendBatch(transaction, log, push, {
    cosign: () => cosignature ?? '',
    // A token puts nothing before the readers of a project that is not its own.
    projectOf: (named) => (projects === null || projects.includes(named ?? '') ? named : null),
  });
  const { id, size } = grown;
  if (size > log.size)
    await transaction.query('UPDATE logs SET mac = $2 WHERE id = $1', id, macOf(witness, grown));
  return { size, seen: Math.max(size, seen.size), cosignature };
}

/** Raises an alarm if these events, just stored, tell of a restore that left out some of a log that the server holds. */
async function noteRestore(
  sql: Sql,
  { origin }: Log,
  { leaves, checkpoint }: Push,
): Promise<Alarm | undefined> {
  const restore = leaves.findLast(({ type }) => type === RESTORE);
  if (!restore) return undefined;
  const from = asObject(parseObject(restore.extensions)?.from);
  const [own, cited] = [await findLog(sql, origin), await findLog(sql, String(from.origin))];
  const kept = asCount(from.size);
  if (!cited || cited.size <= kept || (cited.firstHash !== own?.firstHash && cited.key !== own?.key))
    return undefined;
  const cause = `it was restored to ${kept} of its ${cited.size} events, and goes on as ${origin}`;
  return raise(sql, cited, {
    kind: 'restore',
    cause,
    via: 'sync',
    seen: await lastSeen(sql, cited),
    offered: checkpoint,
  });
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

function notYours(): ShadowError {
  return new ShadowError(
    'REFUSED',
    "the log is another machine's",
    'run `shadow sync` on the machine that has its key',
  );
}
