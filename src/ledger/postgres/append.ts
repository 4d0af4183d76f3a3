// The one way in which events reach the team's database: all is verified, and then all is stored or nothing.
import { DetailedError } from '../../error.ts';
import { Edge, hashLeaf } from '../../evidence/merkle.ts';
import { LOWEST_STORED_LEVEL } from '../tree.ts';
import { type Batch, beginStream, follow, forked, type Leaf, malformed, namesIn } from './batch.ts';
import type { Transaction } from './database.ts';
import { type Conflict, markConflicts, markRepeats } from './earlier-logs.ts';
import { applyErasures } from './erase.ts';
import type { ParsedEvent, Run } from './indexes.ts';
import { followRotations, keepRevocations, openCheckpointFor } from './log-keys.ts';
import type { Log } from './logs.ts';
import { streamsNamed, type TeamStream } from './read.ts';
import { type Node, rootAt } from './tree.ts';
import { packed } from './values.ts';

export interface AppendOptions {
  /** A new stream's project, given the one that its first event names. */
  projectOf?(named: string | null, stream: string): string | null;
  /** Signature lines to keep with the checkpoint, which by then is known to extend the last. */
  cosign?(note: string): string;
  /** Told of the log and the streams that grew, once they are stored. */
  onStored?(log: Log, streams: TeamStream[], conflicts: Conflict[]): Promise<void>;
}

/**
 * `locked` is from `lockLog`, in this transaction. Returns the log as it then is; a repeat changes nothing.
 * Throws CONFLICT, with the log's `size`, at a gap; STORE_FORKED at another history; REFUSED at another key.
 */
export async function appendBatch(
  transaction: Transaction,
  locked: Log,
  batch: Batch,
  options: AppendOptions = {},
): Promise<Log> {
  const { from, checkpoint: note } = batch;
  const log = followRotations(locked, batch.chain);
  const { size, root } = await openCheckpointFor(transaction, log, note);
  if (!(from >= 0) || from + batch.leaves.length !== size) {
    throw malformed('the checkpoint does not end where the batch does');
  }
  if (from > log.size) {
    const cause = `the batch begins at entry ${from}, but the server has only ${log.size}`;
    throw new DetailedError('CONFLICT', cause, 'send from there', { size: log.size });
  }
  if (size <= log.size) {
    if ((await rootAt(transaction, log.id, size)) === root) return locked;
    throw forked(`its first ${size} events are others`);
  }

  const edge = new Edge(log.size, [...log.edge]);
  const { runs, events, nodes } = await chain(
    transaction,
    log,
    batch.leaves.slice(log.size - from),
    edge,
    options,
  );
  if (edge.root() !== root) throw forked(`these events after its ${log.size} do not give the signed root`);

  const grown: Log = {
    ...log,
    size,
    edge: edge.peaks,
    checkpoint: note,
    cosignature: options.cosign?.(note) ?? null,
    firstHash: log.firstHash ?? (events[0] as ParsedEvent).hash,
  };
  const erased = await markRepeats(transaction, grown, runs);
  const conflicts = await markConflicts(transaction, grown, runs);
  await storeStreams(transaction, runs);
  await storeEvents(transaction, log.id, events, erased);
  await storeTree(transaction, grown, nodes);
  for (const index of transaction.indexes) await index.add(transaction, runs);
  await keepRevocations(transaction, grown, events);
  await applyErasures(transaction, grown, events);
  await options.onStored?.(
    grown,
    runs.map(({ stream }) => stream),
    conflicts,
  );
  return grown;
}

async function chain(
  transaction: Transaction,
  log: Log,
  leaves: readonly Leaf[],
  edge: Edge,
  { projectOf = (named) => named }: AppendOptions,
): Promise<{ runs: Run[]; events: ParsedEvent[]; nodes: Node[] }> {
  const known = await streamsNamed(transaction, log.id, namesIn(leaves));
  const runs = new Map<string, Run>(known.map((stream) => [stream.name, { stream, events: [] }]));
  const nodes: Node[] = [];
  const keepNode = (level: number, position: number, hash: string): void => {
    if (level >= LOWEST_STORED_LEVEL) nodes.push([level, position, hash]);
  };
  const events = leaves.map((leaf) => {
    let run = runs.get(leaf.stream);
    if (!run) {
      const stream = beginStream(log.id, leaf);
      run = { stream: { ...stream, project: projectOf(stream.project, stream.name) }, events: [] };
      runs.set(leaf.stream, run);
    }
    const event = follow(run.stream, leaf, edge.size);
    run.events.push(event);
    edge.push(hashLeaf(event.hash), keepNode);
    return event;
  });
  return { runs: [...runs.values()], events, nodes };
}

async function storeStreams(transaction: Transaction, runs: Run[]): Promise<void> {
  const rows = runs.map(({ stream, events }) => {
    let oldest: string | undefined;
    for (const { at, payload } of events) if (payload !== null && !(oldest && oldest < at)) oldest = at;
    return { ...stream, oldest };
  });
  const stored = await transaction.query<{ id: number; name: string }>(
    `INSERT INTO streams (log, name, header, project, length, head, repeated, conflicts, oldest)
     SELECT log, name, header, project, length, head, repeated, conflicts, oldest
     FROM json_populate_recordset(NULL::streams, $1)
     ON CONFLICT (name, log) DO UPDATE SET length = excluded.length, head = excluded.head,
       repeated = excluded.repeated, conflicts = excluded.conflicts, oldest = least(streams.oldest, excluded.oldest)
     RETURNING id, name`,
    JSON.stringify(rows),
  );
  const ids = new Map(stored.map(({ id, name }) => [name, id]));
  for (const run of runs) {
    run.stream = { ...run.stream, id: ids.get(run.stream.name) as number };
    for (const event of run.events) event.stream = run.stream.id;
  }
}

async function storeEvents(
  transaction: Transaction,
  log: number,
  events: ParsedEvent[],
  erased: Set<number>,
): Promise<void> {
  const numbers = (name: 'leaf' | 'stream' | 'seq'): string => `{${events.map((event) => event[name])}}`;
  const flags = (holds: (event: ParsedEvent) => boolean): string => `{${events.map(holds)}}`;
  const texts = (name: 'type' | 'at' | 'actor' | 'extensions' | 'payload'): Buffer =>
    packed(events.map((event) => event[name]));
  const hashes = (name: 'payloadHash' | 'hash'): Buffer =>
    packed(
      events.map((event) => event[name]),
      'hex',
    );
  // In the select list, `unnest` hands on one row at a time; after FROM it would first copy them all.
  await transaction.query(
    `INSERT INTO events (log, leaf, stream, seq, erased, unsent, type, at, actor, extensions, payload, payload_hash, hash)
     SELECT $1, unnest($2::bigint[]), unnest($3::bigint[]), unnest($4::int[]), unnest($5::boolean[]),
       unnest($6::boolean[]), unnest($7::text[]), unnest($8::text[]), unnest($9::text[]), unnest($10::text[]),
       unnest($11::text[]), unnest($12::bytea[]), unnest($13::bytea[])`,
    ...[log, numbers('leaf'), numbers('stream'), numbers('seq')],
    ...[flags(({ leaf }) => erased.has(leaf)), flags(({ payload }) => payload === null)],
    ...[texts('type'), texts('at'), texts('actor'), texts('extensions'), texts('payload')],
    ...[hashes('payloadHash'), hashes('hash')],
  );
}

async function storeTree(transaction: Transaction, log: Log, nodes: Node[]): Promise<void> {
  await transaction.query(
    `WITH added AS (
       INSERT INTO nodes (log, level, position, hash)
       SELECT $1, unnest($2::int[]), unnest($3::bigint[]), unnest($4::bytea[]))
     UPDATE logs SET key = $5, chain = $6, size = $7, edge = $8, checkpoint = $9, cosignature = $10,
       first_hash = $11, appended_at = now() WHERE id = $1`,
    ...[log.id, nodes.map(([level]) => level), nodes.map(([, position]) => position)],
    packed(
      nodes.map(([, , hash = '']) => hash),
      'hex',
    ),
    ...[
      log.key,
      JSON.stringify(log.chain),
      log.size,
      log.edge,
      log.checkpoint,
      log.cosignature,
      log.firstHash,
    ],
  );
}
