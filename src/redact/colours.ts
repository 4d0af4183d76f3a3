/** A terminal's colour codes, which a reader does not see but which part words: `grep --color`, `jq -C`. */
import type { Span } from './spans.ts';

/** Also as JSON escapes them. `K` clears the rest of the line, and grep sends it with each colour. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: each code begins with one
const CODE = /(?:\x1b|\\{1,8}u001b)\[[\d;]{0,32}[mK]/g;

export function withoutColours(text: string): string {
  return text.includes('\x1b') || text.includes('\\u001b') ? text.replace(CODE, '') : text;
}

/** What `find` finds in the text as it is, and in the text as a terminal shows it. */
export function findThroughColours(
  text: string,
  find: (text: string) => Span[] | undefined,
): Span[] | undefined {
  const shown = withoutColours(text);
  const spans = shown.length < text.length && find(shown);
  if (!spans) return find(text);
  const places = placesOfShown(text);
  const moved = spans.map(([start, end]): Span => [places[start] as number, (places[end - 1] as number) + 1]);
  return moved.concat(find(text) ?? []);
}

/** Where in the text each character stands that is no part of a code. */
function placesOfShown(text: string): number[] {
  const places: number[] = [];
  let at = 0;
  for (const { 0: code, index } of text.matchAll(CODE)) {
    while (at < index) places.push(at++);
    at += code.length;
  }
  while (at < text.length) places.push(at++);
  return places;
}
