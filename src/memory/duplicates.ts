// Finds lessons that say much the same, in linear time. Texts that are alike nearly always share some of their
// least or greatest term hashes (Broder's min-wise hashing), so only those that do are compared.

/** The share of their terms that two lessons have in common, from which they are duplicates. */
const ALIKE = 0.8;
/** The places, among a lesson's sorted hashes, of those that lead to its buckets. */
const PAIRS = [
  [0, 1],
  [-2, -1],
  [0, -1],
  [2, 3],
] as const;
/** How many lessons with the same hashes are compared with. */
const BUCKET = 8;

/** A lesson in a bucket, and the one that came there before it. */
interface Member {
  no: number;
  project: string;
  hashes: Int32Array;
  before: Member | undefined;
}

export function hashesOf(terms: string[]): Int32Array {
  return Int32Array.from(terms, hashOf).sort();
}

export class Duplicates {
  readonly #buckets = new Map<number, Member>();

  /** Takes in a lesson, and gives the `no` of an earlier one of its project that is like it. */
  add(no: number, project: string, hashes: Int32Array): number | undefined {
    if (hashes.length === 0) return undefined;
    const salt = hashOf(project);
    let like: number | undefined;
    for (const [one, other] of PAIRS) {
      const key = salt ^ (hashes.at(one) ?? 0) ^ Math.imul(hashes.at(other) ?? 0, 31);
      const before = this.#buckets.get(key);
      for (let met = before, left = BUCKET; met && left > 0 && like === undefined; met = met.before, left--) {
        if (met.no !== no && isAlike(hashes, met.hashes) && met.project === project) like = met.no;
      }
      this.#buckets.set(key, { no, project, hashes, before });
    }
    return like;
  }
}

/** Walks two sorted lists together, and gives up as soon as too many of their members differ. */
function isAlike(one: Int32Array, other: Int32Array): boolean {
  let spare = ((one.length + other.length) * (1 - ALIKE)) / (1 + ALIKE) + 1e-9;
  let i = 0;
  let j = 0;
  while (spare >= 0 && i < one.length && j < other.length) {
    const order = (one[i] as number) - (other[j] as number);
    if (order <= 0) i++;
    if (order >= 0) j++;
    if (order !== 0) spare--;
  }
  return spare >= one.length - i + other.length - j;
}

/** FNV-1a. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash;
}
