// The server as a C2SP witness (c2sp.org/tlog-witness): it cosigns only what extends the last checkpoint that it saw.
import { sha256 } from '#crypto';
import { ShadowError } from '../error.ts';
import { isHash } from '../evidence/anchors.ts';
import { type Checkpoint, parseCheckpoint } from '../evidence/checkpoint.ts';
import { fromBase64, toHex } from '../evidence/encoding.ts';
import { checkConsistency, Edge, type TreeHead } from '../evidence/merkle.ts';
import { cosign, splitNote } from '../evidence/note.ts';
import type { Signer } from '../evidence/public-key.ts';
import type { Departure } from '../ledger/postgres/batch.ts';
import type { Database, Sql } from '../ledger/postgres/database.ts';
import { openCheckpointFor } from '../ledger/postgres/log-keys.ts';
import { findLog, type Log, lockLog } from '../ledger/postgres/logs.ts';
import { rootAt } from '../ledger/postgres/tree.ts';
import { type Alarm, raise } from './alarms.ts';
import type { TeamKey } from './key.ts';
import { teamWitness } from './sync/protocol.ts';

export interface Witness extends TeamKey {
  database: Database;
  /** Told of each alarm, once it is stored. */
  report(alarm: Alarm): void;
}

/** The last checkpoint that was cosigned, whether its events came with it or not. */
export interface Seen extends TreeHead {
  note: string | null;
}

/** What `add-checkpoint` answers. */
export type Verdict = { status: 200 | 400 | 409 | 422; body: string };

type Finding = Departure['finding'];

const REQUEST = /^old (0|[1-9]\d{0,14})\n((?:[A-Za-z0-9+/]{43}=\n){0,63})\n/;

/** Only while the log is locked does it stay true. */
export async function lastSeen(sql: Sql, log: Log): Promise<Seen> {
  const [ahead] = await sql.query<{ note: string }>(
    'SELECT checkpoint AS note FROM witnessed WHERE log = $1 AND size > $2',
    ...[log.id, log.size],
  );
  if (ahead) return { ...parseCheckpoint(ahead.note), note: ahead.note };
  return { size: log.size, root: new Edge(log.size, log.edge).root(), note: log.checkpoint };
}

/** It may leave the process only after the commit that stores the note. */
export function cosignNote(note: string, signer: Signer): string {
  const now = Math.floor(Date.now() / 1000);
  return cosign(splitNote(note).text, teamWitness(signer.publicKey).name, signer, now);
}

export function isConsistent(old: TreeHead, proof: string[], tree: TreeHead): boolean {
  if (old.size > 0) return proof.every(isHash) && checkConsistency(old, proof, tree);
  return proof.length === 0 && (tree.size > 0 || tree.root === sha256(''));
}

/** Of a checkpoint that is smaller than the last: a fork if the stored tree contradicts it, and otherwise a rollback. */
export async function judgeSmaller(sql: Sql, log: Log, offered: Checkpoint, seen: Seen): Promise<Finding> {
  const fork = await contradiction(sql, log, offered, seen);
  return fork ?? { kind: 'rollback', cause: `it has ${offered.size} events, but had ${seen.size}` };
}

async function contradiction(
  sql: Sql,
  log: Log,
  { size, root }: Checkpoint,
  seen: Seen,
): Promise<Finding | undefined> {
  const known = size === seen.size ? seen.root : size <= log.size && (await rootAt(sql, log.id, size));
  return known && known !== root ? { kind: 'fork', cause: `its first ${size} events are others` } : undefined;
}

/** Throws NOT_FOUND at an unknown origin, and REFUSED unless the log's key signed. No token is needed. */
export async function addCheckpoint(witness: Witness, request: string): Promise<Verdict> {
  const { database, signer } = witness;
  const { old, proof, note } = parseRequest(request);
  const { origin } = parseCheckpoint(note);
  // Whoever cannot sign never takes the log's lock.
  const known = await findLog(database, origin);
  if (!known || known.key === signer.publicKey) {
    throw new ShadowError('NOT_FOUND', 'the witness knows no log of that origin', 'enrol the machine first');
  }
  await openCheckpointFor(database, known, note);

  const { verdict, finding, seen } = await database.transaction(async (transaction) => {
    const log = await lockLog(transaction, origin);
    const offered = await openCheckpointFor(transaction, log, note);
    const seen = await lastSeen(transaction, log);
    const refusal = await refuse(transaction, log, seen, { old, proof, offered });
    if (refusal) return { ...refusal, seen };
    await transaction.query(
      `INSERT INTO witnessed VALUES ($1, $2, $3)
       ON CONFLICT (log) DO UPDATE SET size = excluded.size, checkpoint = excluded.checkpoint`,
      ...[log.id, offered.size, note],
    );
    return { verdict: { status: 200, body: cosignNote(note, signer) } as const, finding: undefined, seen };
  });
  if (finding)
    witness.report(await raise(database, known, { ...finding, via: 'witness', seen, offered: note }));
  return verdict;
}

/** In the order of the specification. */
async function refuse(
  sql: Sql,
  log: Log,
  seen: Seen,
  { old, proof, offered }: { old: number; proof: string[]; offered: Checkpoint },
): Promise<{ verdict: Verdict; finding?: Finding } | undefined> {
  const fork = await contradiction(sql, log, offered, seen);
  if (old > offered.size) {
    // A request that was merely late would name an earlier size.
    const finding = old === seen.size ? await judgeSmaller(sql, log, offered, seen) : fork;
    return { verdict: { status: 400, body: "the old size is above the checkpoint's\n" }, finding };
  }
  if (old !== seen.size) return { verdict: { status: 409, body: `${seen.size}\n` }, finding: fork };
  if (isConsistent(seen, proof, offered)) return undefined;
  const cause = `nothing shows that its ${offered.size} events begin with the ${seen.size} before`;
  const isDoubtful = old > 0 && offered.size > old;
  return {
    verdict: { status: 422, body: `${cause}\n` },
    finding: isDoubtful ? { kind: 'fork', cause } : fork,
  };
}

function parseRequest(request: string): { old: number; proof: string[]; note: string } {
  const [head, old, lines = ''] = REQUEST.exec(request) ?? [];
  const proof = lines.split('\n').slice(0, -1).map(fromBase64);
  if (head === undefined || proof.includes(undefined)) {
    const hint = 'send `old SIZE`, up to 63 hashes, an empty line and the checkpoint';
    throw new ShadowError('INPUT_INVALID', 'the request is malformed', hint);
  }
  return { old: Number(old), proof: (proof as Uint8Array[]).map(toHex), note: request.slice(head.length) };
}
