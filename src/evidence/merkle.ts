// RFC 6962 Merkle trees, with hashes as lowercase hex. Sizes may pass 2^31, so nothing here shifts bits.
import { sha256 } from '#crypto';
import { ShadowError } from '../error.ts';
import { writeHex } from './encoding.ts';

/** Gives the root of the `index`th complete subtree of 2^`level` leaves. Level 0 is the leaf hashes. */
export type NodeReader = (level: number, index: number) => string;

const nodeInput = new Uint8Array(65).fill(1);
const digestLeafInput = new Uint8Array(33);

/** The leaf hash of `data`, given in hex. */
export function hashLeaf(data: string): string {
  const input = data.length === 64 ? digestLeafInput : new Uint8Array(1 + data.length / 2);
  writeHex(data, input, 1);
  return sha256(input);
}

export function hashNode(left: string, right: string): string {
  writeHex(left, nodeInput, 1);
  writeHex(right, nodeInput, 33);
  return sha256(nodeInput);
}

/** The right edge of a tree: all that is needed to extend it and to compute its root. */
export class Edge {
  /** `peaks` are the roots of the complete subtrees, largest first. */
  constructor(
    public size = 0,
    readonly peaks: string[] = [],
  ) {}

  /** `onNode` is told of each subtree that this leaf completes. */
  push(leafHash: string, onNode?: (level: number, index: number, hash: string) => void): void {
    let hash = leafHash;
    for (let index = this.size++, level = 1; index % 2 === 1; level++) {
      index = half(index);
      hash = hashNode(this.peaks.pop() as string, hash);
      onNode?.(level, index, hash);
    }
    this.peaks.push(hash);
  }

  /** Whether it has one peak for each bit of its size. Merged peaks would give the same root. */
  isShaped(): boolean {
    return this.peaks.length === this.size.toString(2).replaceAll('0', '').length;
  }

  root(): string {
    return this.size === 0 ? sha256('') : this.peaks.reduceRight((right, left) => hashNode(left, right));
  }
}

/** RFC 6962, 2.1.1. */
export function proveInclusion(index: number, size: number, read: NodeReader): string[] {
  requireLeaf(index, size);
  const within = (from: number, to: number): string[] => {
    if (to - from === 1) return [];
    const middle = from + splitOf(to - from);
    return index < middle
      ? [...within(from, middle), rootOf(middle, to, read)]
      : [...within(middle, to), rootOf(from, middle, read)];
  };
  return within(0, size);
}

/** RFC 6962, 2.1.2, for 0 < oldSize <= size. */
export function proveConsistency(oldSize: number, size: number, read: NodeReader): string[] {
  requireLeaf(oldSize - 1, size);
  const within = (from: number, to: number): string[] => {
    if (to === oldSize) return from === 0 ? [] : [rootOf(from, to, read)];
    const middle = from + splitOf(to - from);
    return oldSize <= middle
      ? [...within(from, middle), rootOf(middle, to, read)]
      : [...within(middle, to), rootOf(from, middle, read)];
  };
  return within(0, size);
}

function requireLeaf(index: number, size: number): void {
  if (Number.isSafeInteger(index) && index >= 0 && index < size) return;
  throw new ShadowError(
    'NOT_FOUND',
    `a tree of ${size} leaves has no leaf ${index}`,
    'check that both are of one log',
  );
}

export interface TreeHead {
  size: number;
  root: string;
}

/** RFC 9162, 2.1.3.2. */
export function checkInclusion(leafHash: string, index: number, proof: string[], tree: TreeHead): boolean {
  if (!Number.isSafeInteger(index) || index < 0 || index >= tree.size) return false;
  return climb(leafHash, index, tree.size - 1, proof)?.root === tree.root;
}

/** RFC 9162, 2.1.4.2. */
export function checkConsistency(old: TreeHead, proof: string[], tree: TreeHead): boolean {
  if (old.size === tree.size) return proof.length === 0 && old.root === tree.root;
  if (old.size < 1 || old.size > tree.size) return false;

  let index = old.size - 1;
  let last = tree.size - 1;
  while (index % 2 === 1) [index, last] = [half(index), half(last)];
  // An old tree that is one complete subtree is left out of its own proof.
  const [start, ...path] = index === 0 ? [old.root, ...proof] : proof;
  const reached = start === undefined ? undefined : climb(start, index, last, path);
  return reached?.leftRoot === old.root && reached.root === tree.root;
}

/** Hashes from a node up to the root. `leftRoot` leaves out all that lies to the node's right. */
function climb(
  start: string,
  startIndex: number,
  lastIndex: number,
  path: string[],
): { root: string; leftRoot: string } | undefined {
  let [root, leftRoot, index, last] = [start, start, startIndex, lastIndex];
  for (const sibling of path) {
    if (last === 0) return undefined;
    if (index % 2 === 1 || index === last) {
      root = hashNode(sibling, root);
      leftRoot = hashNode(sibling, leftRoot);
      while (index % 2 === 0 && index !== 0) [index, last] = [half(index), half(last)];
    } else {
      root = hashNode(root, sibling);
    }
    [index, last] = [half(index), half(last)];
  }
  return last === 0 ? { root, leftRoot } : undefined;
}

/** Of the leaves from `from` up to `to`, where `from` is 0 or begins a subtree. */
export function rootOf(from: number, to: number, read: NodeReader): string {
  const count = to - from;
  if (count === 1) return read(0, from);
  const split = splitOf(count);
  if (2 * split === count) return read(Math.round(Math.log2(count)), from / count);
  return hashNode(rootOf(from, from + split, read), rootOf(from + split, to, read));
}

/** The largest power of two below `count`. */
function splitOf(count: number): number {
  let split = 1;
  while (2 * split < count) split *= 2;
  return split;
}

function half(value: number): number {
  return Math.floor(value / 2);
}
