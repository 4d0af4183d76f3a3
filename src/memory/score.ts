// How well one lesson answers a query: BM25+ (Lv and Zhai, 2011), and a little for where the terms stand.

const K1 = 1.2;
const B = 0.75;
const DELTA = 0.5;
/** A text names its subject early. The bonus has halved by this many words in. */
const LEAD = 0.5;
const LEAD_WORDS = 10;
/** For two of the query's terms side by side. */
const PHRASE = 0.3;

export interface Match {
  score: number;
  /** The summed weight of the query's terms that it holds. */
  held: number;
}

export function rarityOf(holders: number, total: number): number {
  // A term that no lesson holds counts as much as the rarest, and no more.
  const count = Math.max(1, holders);
  return Math.log(1 + (total - count + 0.5) / (count + 0.5));
}

export function match(words: string[], weights: Map<string, number>, meanLength: number): Match {
  const counts = new Map<string, number>();
  const phrases = new Set<string>();
  let score = 0;
  let held = 0;
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as string;
    const next = words[at + 1] ?? '';
    const weight = weights.get(word);
    if (weight === undefined) continue;
    if (!counts.has(word)) score += (LEAD * weight) / (1 + at / LEAD_WORDS);
    counts.set(word, (counts.get(word) ?? 0) + 1);
    if (next === word || !weights.has(next)) continue;
    const phrase = [word, next].sort().join();
    if (!phrases.has(phrase)) score += PHRASE * Math.min(weight, weights.get(next) as number);
    phrases.add(phrase);
  }
  const damping = K1 * (1 - B + (B * words.length) / meanLength);
  for (const [word, count] of counts) {
    const weight = weights.get(word) as number;
    score += weight * (DELTA + (count * (K1 + 1)) / (count + damping));
    held += weight;
  }
  return { score, held };
}
