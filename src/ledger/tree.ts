// The stored part of the Merkle tree, and proofs from it.
import type { Checkpoint } from '../evidence/checkpoint.ts';
import { checkInclusion, hashLeaf, hashNode, type NodeReader, proveInclusion } from '../evidence/merkle.ts';
import type { Ledger } from './ledger.ts';
import { Tampering } from './tampering.ts';

/** Lower nodes are hashed again from at most eight events, which spares seven rows in eight. */
export const LOWEST_STORED_LEVEL = 4;

export function storeNode(ledger: Ledger, level: number, position: number, hash: string): void {
  if (level < LOWEST_STORED_LEVEL) return;
  ledger.sql('INSERT INTO nodes VALUES (?, ?, unhex(?))').run(level, position, hash);
}

/** `stored` gives a stored node, or at level 0 an event's hash; an empty string, which no proof survives, if it is gone. */
export function nodeReader(stored: NodeReader): NodeReader {
  const read: NodeReader = (level, position) => {
    if (level >= LOWEST_STORED_LEVEL) return stored(level, position);
    if (level === 0) return hashLeaf(stored(0, position));
    return hashNode(read(level - 1, 2 * position), read(level - 1, 2 * position + 1));
  };
  return read;
}

export function readNode(ledger: Ledger, level: number, position: number): string {
  const read = (from: string, ...values: number[]): string =>
    ledger.sql<{ hash: string }>(`SELECT lower(hex(hash)) AS hash FROM ${from}`).get(...values)?.hash ?? '';
  return nodeReader((height, at) =>
    height === 0
      ? read('events WHERE leaf = ?', at)
      : read('nodes WHERE level = ? AND position = ?', height, at),
  )(level, position);
}

/** Throws unless the proof leads from the event's hash to the checkpoint. */
export function proveLeaf(ledger: Ledger, leaf: number, hash: string, checkpoint: Checkpoint): string[] {
  const proof = proveInclusion(leaf, checkpoint.size, (level, position) => readNode(ledger, level, position));
  return checkedProof(proof, leaf, hash, checkpoint);
}

export function checkedProof(proof: string[], leaf: number, hash: string, checkpoint: Checkpoint): string[] {
  if (checkInclusion(hashLeaf(hash), leaf, proof, checkpoint)) return proof;
  throw new Tampering(
    'tree_mismatch',
    `entry ${leaf} or its neighbours are not those that the checkpoint signs`,
  );
}
