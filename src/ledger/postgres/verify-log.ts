// Checks one stored log against its signed checkpoint, from its events, in one pass.
import type { Checkpoint } from '../../evidence/checkpoint.ts';
import { Edge, hashLeaf } from '../../evidence/merkle.ts';
import type { Progress } from '../indexes.ts';
import { StreamCheck } from '../stream-check.ts';
import { changedStream } from '../streams.ts';
import { Tampering } from '../tampering.ts';
import { LOWEST_STORED_LEVEL } from '../tree.ts';
import type { Database, Sql } from './database.ts';
import { signedBy } from './log-keys.ts';
import { type Log, logById } from './logs.ts';
import { leavesOf, selectStreams } from './read.ts';
import { type Node, storedNodes } from './tree.ts';

/** Nodes that are compared at once. */
const STEP = 500;

/** Throws a Tampering at the first thing that is not what the log's key signed. Pushes go on meanwhile. */
export function verifyLog(
  database: Database,
  id: number,
  progress?: Progress,
): Promise<Checkpoint & { streams: number }> {
  return database.snapshot(async (sql) => {
    const log = await logById(sql, id);
    const checkpoint = checkpointOf(log);
    const streams = await selectStreams(sql, 'WHERE log = $1', id);
    const checks = new Map(streams.map((stream) => [stream.id, new StreamCheck(stream)]));
    const edge = await walk(sql, log, checks, progress);
    for (const { id, name, header, length, head } of streams) {
      const check = checks.get(id) as StreamCheck;
      if (check.length < length) throw check.missing();
      if (check.length > length || check.head !== head || JSON.parse(header).session_id !== name)
        throw changedStream(name);
    }
    if (
      edge.size !== checkpoint.size ||
      edge.root() !== checkpoint.root ||
      `${edge.peaks}` !== `${log.edge}`
    ) {
      throw new Tampering(
        'tree_mismatch',
        'the events are not those that the checkpoint signs, in that order',
      );
    }
    const beyond = await sql.query('SELECT FROM events WHERE log = $1 AND leaf >= $2 LIMIT 1', id, edge.size);
    if (beyond.length > 0)
      throw new Tampering('event_unsigned', 'it holds events that its checkpoint does not cover');
    return { ...checkpoint, streams: streams.length };
  });
}

function checkpointOf(log: Log): Checkpoint {
  if (log.checkpoint === null && log.size === 0)
    return { origin: log.origin, size: 0, root: new Edge().root() };
  try {
    return signedBy(log, log.checkpoint ?? '');
  } catch (cause) {
    throw new Tampering('checkpoint_invalid', "its checkpoint is not signed by the log's key", { cause });
  }
}

async function walk(
  sql: Sql,
  log: Log,
  checks: Map<number, StreamCheck>,
  progress?: Progress,
): Promise<Edge> {
  const edge = new Edge();
  const nodes: Node[] = [];
  const compareNodes = async (): Promise<void> => {
    const stored = await storedNodes(sql, log.id, nodes);
    if (nodes.splice(0).some(([level, position, hash]) => stored(level, position) !== hash)) {
      throw new Tampering('tree_mismatch', `the tree differs from the events before entry ${edge.size}`);
    }
    progress?.(`Verified ${edge.size} of ${log.size} events of ${log.name}`);
  };
  for await (const event of leavesOf(sql, log)) {
    const check = checks.get(event.stream);
    if (!check) throw new Tampering('stream_changed', `the session of entry ${event.leaf} was removed`);
    check.follow(event);
    if (event.leaf !== edge.size) throw new Tampering('event_missing', `entry ${edge.size} is gone`);
    edge.push(hashLeaf(event.hash), (...node) => node[0] >= LOWEST_STORED_LEVEL && nodes.push(node));
    if (nodes.length >= STEP) await compareNodes();
  }
  await compareNodes();
  return edge;
}
