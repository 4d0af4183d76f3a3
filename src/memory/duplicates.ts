// Finds lessons that say much the same. Texts that are alike nearly always share some of their
// least or greatest term hashes (Broder's min-wise hashing), so only those that do are compared.
import { fnv } from '../fnv.ts';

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

export function hashesOf(terms: string[]): Int32Array {
  return Int32Array.from(terms, (term) => fnv(term)).sort();
}

/** For each lesson, an earlier one of its project that is like it, if there is one. */
export function twinsOf<Each extends { project: string; hashes: Int32Array }>(
  lessons: Each[],
): (Each | undefined)[] {
  // A mark is a bucket and a lesson's place in one number, so a sort puts each bucket together, oldest first.
  const marks = new Float64Array(PAIRS.length * lessons.length);
  const salts = new Map([...new Set(lessons.map(({ project }) => project))].map((id) => [id, fnv(id)]));
  lessons.forEach(({ project, hashes }, at) => {
    PAIRS.forEach(([one, other], nth) => {
      const bucket = (salts.get(project) ?? 0) ^ (hashes.at(one) ?? 0) ^ Math.imul(hashes.at(other) ?? 0, 31);
      marks[PAIRS.length * at + nth] = (bucket >>> 4) * lessons.length + at;
    });
  });
  const twins = new Array<Each | undefined>(lessons.length);
  marks.sort().forEach((mark, nth) => {
    const at = mark % lessons.length;
    const { project, hashes } = lessons[at] as Each;
    for (let back = 1; back <= Math.min(BUCKET, nth) && hashes.length > 0 && !twins[at]; back++) {
      const place = (marks[nth - back] as number) - (mark - at);
      if (place < 0) break;
      const met = lessons[place] as Each;
      if (place < at && isAlike(hashes, met.hashes) && met.project === project) twins[at] = met;
    }
  });
  return twins;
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
