// Turns hosts' counts of tokens into ours, which add up and count nothing twice.
import type { Tokens } from '../drafts.ts';

/** The most tokens seen so far for each of the latest responses, by the host's id. Plain JSON, for a saved state. */
export type RecentUsage = [id: string, tokens: Tokens, firstLine?: string][];

/** A response's lines stand close together, though results and parallel subagents come between them. */
const WINDOW = 32;
const KINDS = ['input', 'output', 'cacheRead', 'cacheWrite'] as const;

/**
 * Hosts repeat a response's usage as it grows, so this gives the increase, if there is one, and updates `recent`.
 * `isFirst` holds for the line that first gave the response, even when that line is read again.
 */
export function increaseOf(
  recent: RecentUsage,
  id: string,
  total: Tokens,
  line = '',
): { isFirst: boolean; tokens?: Tokens } {
  const [, known, firstLine] = recent.findLast(([knownId]) => knownId === id) ?? [];
  if (!known) {
    if (recent.push([id, { ...total }, line]) > WINDOW) recent.shift();
    return { isFirst: true, tokens: total };
  }
  if (KINDS.every((kind) => total[kind] <= known[kind]))
    return { isFirst: line !== '' && line === firstLine };
  const tokens = { ...total };
  for (const kind of KINDS) {
    tokens[kind] = Math.max(0, total[kind] - known[kind]);
    known[kind] += tokens[kind];
  }
  return { isFirst: false, tokens };
}

/** For a host whose count of input includes the cached tokens. */
export function withoutCached(tokens: Tokens): Tokens {
  return { ...tokens, input: Math.max(0, tokens.input - tokens.cacheRead - tokens.cacheWrite) };
}
