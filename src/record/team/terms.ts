// An event's words, as the team's search compares them and as its index holds them.
import { fnv } from '../../fnv.ts';
import { asString, parseObject } from '../../json.ts';
import { dataOf, type StoredEvent } from '../../ledger/events.ts';
import { type Demand, termsOf } from '../../words.ts';
import { textOf } from '../search/words-index.ts';

export type Worded = Pick<StoredEvent, 'type' | 'extensions' | 'payload'>;

/** Stands for the terms of a passage that has more than a tsvector's megabyte holds. Every search reads it. */
export const ANYTHING = 'anything';
const LONGEST_VECTOR = 500_000;

export function meets(event: Worded, demands: Demand[]): boolean {
  const held = new Set<string>();
  eachTerm(event, (text, from, to) => held.add(text.slice(from, to)));
  return demands.every((ways) => ways.some((terms) => terms.every((term) => held.has(term.toLowerCase()))));
}

/**
 * A regular expression that the stored JSON matches if its event meets the demand. A term may be split by the signs
 * that join a name, and may be spelt in any way once there is an escape or a character beyond ASCII.
 */
export function sieveOf(ways: Demand): string {
  const spellings = ways.map(([term = '']) => [...term].slice(0, 20).join('[-_./\\\\:]*'));
  return `${spellings.join('|')}|[^ -~]|\\\\u(?:[^0]|0[^0]|00[^01]|001b)`;
}

/** A tsvector whose positions are the events' places. */
export function vectorOf(events: (Worded & { place: number })[]): string {
  const places = new Map<number, number[]>();
  for (const event of events) {
    const { place } = event;
    eachTerm(event, (text, from, to) => {
      const hash = hashOf(text, from, to);
      const found = places.get(hash);
      if (!found) places.set(hash, [place]);
      else if (found[found.length - 1] !== place) found.push(place);
    });
  }
  let vector = '';
  for (const [hash, found] of places)
    vector += `${hash.toString(36)}:${found.length > 1 ? found : found[0]} `;
  return vector.length > LONGEST_VECTOR ? ANYTHING : vector;
}

export function lexemeOf(term: string): string {
  const text = term.toLowerCase();
  return hashOf(text, 0, text.length).toString(36);
}

/** As FTS5's `ascii` tokenizer splits them. Making a string of each would take longer than all the rest. */
function eachTerm(event: Worded, visit: (text: string, from: number, to: number) => void): void {
  const tool = event.type === 'tool_call' ? asString(parseObject(event.extensions)?.tool) : undefined;
  const text = `${termsOf(textOf(dataOf(event), tool ?? null))} `.toLowerCase();
  for (let from = 0, at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if ((code >= 97 && code <= 122) || (code >= 48 && code <= 57) || code >= 128) continue;
    if (at > from) visit(text, from, at);
    from = at + 1;
  }
}

/** GIN never removes a key, so it is given 30 bits of FNV-1a, and never a word that might have to be erased. */
function hashOf(text: string, from: number, to: number): number {
  return fnv(text, from, to) >>> 2;
}
