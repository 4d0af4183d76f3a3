// Proofs from the stored tree of a log. They read its neighbours' hashes, so they take the database, not a `Scope`.
import { sha256 } from '#crypto';
import { type Checkpoint, parseCheckpoint } from '../../evidence/checkpoint.ts';
import { Edge, type NodeReader, proveInclusion, rootOf } from '../../evidence/merkle.ts';
import type { PublicKey } from '../../evidence/public-key.ts';
import { Tampering } from '../tampering.ts';
import { checkedProof, LOWEST_STORED_LEVEL, nodeReader } from '../tree.ts';
import type { Sql } from './database.ts';
import { signedBy } from './log-keys.ts';
import type { Log } from './logs.ts';

export type Node = [level: number, position: number, hash?: string];

/** Which nodes a proof needs depends only on sizes, so a dry run names them and one query fetches them. */
async function withNodes<Result>(sql: Sql, log: number, work: (read: NodeReader) => Result): Promise<Result> {
  const wanted: Node[] = [];
  work(
    nodeReader((level, position) => {
      wanted.push([level, position]);
      return '';
    }),
  );
  return work(nodeReader(await storedNodes(sql, log, wanted)));
}

/** At level 0, the events' hashes. */
export async function storedNodes(sql: Sql, log: number, wanted: readonly Node[]): Promise<NodeReader> {
  const rows = await sql.query<{ level: number; position: number; hash: string | null }>(
    `SELECT level, position, CASE WHEN level < ${LOWEST_STORED_LEVEL}
       THEN (SELECT hash FROM events WHERE log = $1 AND leaf = position)
       ELSE (SELECT hash FROM nodes WHERE (log, level, position) = ($1, wanted.level, wanted.position)) END AS hash
     FROM unnest($2::smallint[], $3::bigint[]) AS wanted (level, position)`,
    ...[log, wanted.map(([level]) => level), wanted.map(([, position]) => position)],
  );
  const hashes = new Map(rows.map(({ level, position, hash }) => [`${level} ${position}`, hash]));
  return (level, position) => hashes.get(`${level} ${position}`) ?? '';
}

export async function rootAt(sql: Sql, log: number, size: number): Promise<string> {
  return size === 0 ? sha256('') : withNodes(sql, log, (read) => rootOf(0, size, read));
}

/** One for each event, in one query. Throws unless each leads from the event's hash to the log's latest checkpoint. */
export async function proveLeaves(
  sql: Sql,
  log: Log,
  events: readonly { leaf: number; hash: string }[],
  checkpoint = parseCheckpoint(log.checkpoint ?? ''),
): Promise<string[][]> {
  const proofs = await withNodes(sql, log.id, (read) =>
    events.map(({ leaf }) => proveInclusion(leaf, checkpoint.size, read)),
  );
  return events.map(({ leaf, hash }, i) => checkedProof(proofs[i] ?? [], leaf, hash, checkpoint));
}

/** Otherwise our own key would launder an edit to the database. Undefined while the log is empty. */
export function checkedTip(log: Log, key: PublicKey): Checkpoint | undefined {
  if (log.size === 0) return undefined;
  const [edge, tip] = [new Edge(log.size, log.edge), signedBy({ ...log, key }, log.checkpoint ?? '')];
  if (edge.isShaped() && tip.size === edge.size && tip.root === edge.root()) return tip;
  throw new Tampering('tree_mismatch', "the tree's edge is not the one that its checkpoint signs");
}
