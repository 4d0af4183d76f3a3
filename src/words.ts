// Splits text into the terms of an FTS5 table with the `ascii` tokenizer, and turns any text into a query of it.
// Neighbouring parts of a name, and neighbouring Chinese characters, are also stored as pairs. That finds
// `cart.js` or a two-character word exactly, without the positions that would triple the table's size.

const UNSPACED =
  '\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{sc=Hang}\\p{sc=Thai}\\p{sc=Laoo}\\p{sc=Khmr}\\p{sc=Mymr}';
const WIDE = /[^\0-\x7f]/;
/** After `plain`, whatever is not ASCII is a letter. */
const [LETTER, JOIN] = ['[a-zA-Z0-9\\x80-\\uffff]', '[-_./\\\\:]{1,2}'];
const JOINER = new RegExp(JOIN);
const NAME = new RegExp(`${LETTER}+(?:${JOIN}${LETTER}+){0,100}`, 'g');
/** A name with more than one part. Most are plain words, which FTS5 finds by itself. */
const COMPOUND = new RegExp(`(?<!${LETTER})(?=${LETTER}+?(?:[A-Z]|${JOIN}${LETTER}))${NAME.source}`, 'g');
const HUMP = /(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
/** Anything longer is encoded data, whose humps mean nothing. */
const LONGEST_NAME = 80;
/** More add nothing to a search but time. */
const MOST_CONDITIONS = 200;

/** What to store for a text: its words, in any letter case, between ASCII separators. */
export function termsOf(text: string): string {
  const { spaced, runs } = plain(text);
  let terms = spaced;
  for (const name of spaced.match(COMPOUND) ?? []) {
    let before = '';
    for (const word of name.split(JOINER)) {
      if (before) terms += ` ${before}${word}`;
      before = word;
      const parts = partsOf(word);
      if (parts.length > 1) terms += ` ${parts.join(' ')} ${pairsOf(parts).join(' ')}`;
    }
  }
  for (const run of runs) terms += ` ${run.join(' ')} ${pairsOf(run).join(' ')}`;
  return terms;
}

/** The ways in which a text may hold one word of a query. Each is terms that must all be there. */
export type Demand = string[][];

/** No character has a special meaning. */
export function demandsOf(query: string): Demand[] {
  const { spaced, runs } = plain(query);
  const names = (spaced.match(NAME) ?? []).map((name) => {
    const words = name.split(JOINER);
    const parts = words.flatMap(partsOf);
    return parts.length > words.length ? [inOrder(words), inOrder(parts)] : [inOrder(words)];
  });
  const demands = [...names, ...runs.map((run) => [inOrder(run)])];
  return [...new Map(demands.map((ways) => [ways.join(' '), ways])).values()].slice(0, MOST_CONDITIONS);
}

/** One FTS5 expression for each word of the query. */
export function conditionsOf(query: string): string[] {
  return demandsOf(query).map(
    (ways) => `(${ways.map((terms) => `("${terms.join('" AND "')}")`).join(' OR ')})`,
  );
}

/** The words of a text as they were written, less accents. */
export function wordsOf(text: string): string[] {
  const { spaced, runs } = plain(text);
  return [...(spaced.match(NAME) ?? []), ...runs.map((run) => run.join(''))];
}

function inOrder(parts: string[]): string[] {
  return parts.length > 1 ? pairsOf(parts.slice(0, MOST_CONDITIONS)) : parts;
}

function partsOf(word: string): string[] {
  return word.length <= LONGEST_NAME && /.[A-Z]/.test(word) ? word.split(HUMP) : [word];
}

function pairsOf(parts: string[]): string[] {
  return parts.slice(1).map((part, before) => parts[before] + part);
}

let wide: Record<'run' | 'sign', RegExp> | undefined;

/** Folds accents, widths and case beyond ASCII, and takes out emoji and the scripts that use no spaces. */
function plain(text: string): { spaced: string; runs: string[][] } {
  const runs: string[][] = [];
  const spaced = text.replaceAll('\0', ' ');
  if (!WIDE.test(spaced)) return { spaced, runs };
  // These take milliseconds to compile, which most runs are spared.
  wide ??= {
    run: new RegExp(`[[${UNSPACED}]&&[\\p{L}\\p{M}\\p{N}]]{1,1000}|\\p{Extended_Pictographic}`, 'gv'),
    sign: /[^\p{L}\p{M}\p{N}]|[\ufe00-\ufe0f]/gu,
  };
  const { run, sign } = wide;
  const fold = (stretch: string): string =>
    stretch
      .normalize('NFKD')
      .replace(/[\u0300-\u036f]/g, '')
      .normalize('NFC')
      .replace(run, (found) => {
        runs.push([...found]);
        return ' ';
      })
      .replace(/[^\0-\x7f]+/g, (letters) => letters.replace(sign, ' ').toLowerCase());
  return { spaced: spaced.replace(/[^\0-\x7f]+/g, fold), runs };
}
