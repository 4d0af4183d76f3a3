import { findThroughColours } from './colours.ts';
import { assignments } from './rules/assignments.ts';
import { cards } from './rules/cards.ts';
import { shortFlags } from './rules/commands.ts';
import { idioms } from './rules/idioms.ts';
import { secretManifests } from './rules/manifests.ts';
import { privateKeys } from './rules/private-keys.ts';
import { tableColumns } from './rules/tables.ts';
import { tokens } from './rules/tokens.ts';
import { queryParameters, urlPasswords } from './rules/urls.ts';
import { scannerOf } from './scanner.ts';
import { blankSpans, type Span } from './spans.ts';

export const { mayMatch, findSecrets } = scannerOf([
  privateKeys,
  urlPasswords,
  queryParameters,
  assignments,
  shortFlags,
  cards,
  tableColumns,
  secretManifests,
  ...idioms,
  ...tokens,
]);

/** Real text settles in two. The limit keeps a text built to uncover one secret a pass linear. */
export const MAX_PASSES = 8;

/** Blanks what `find` finds. Removing one secret can bring another into view, so it looks again. */
export function redactFound(text: string, find: (text: string) => Span[] | undefined): string {
  let current = text;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const spans = findThroughColours(current, find);
    const next = spans ? blankSpans(current, spans) : current;
    if (next === current) break;
    current = next;
  }
  return current;
}

/** Applies the built-in rules to a text, in linear time, keeping its number of lines. */
export function redactText(text: string): string {
  return redactFound(text, findSecrets);
}
