// Lets the index rule out the edits that cannot have taken a line away, so that a long history need not be replayed.
import type { Edit } from '../drafts.ts';
import { anyOf, tag } from '../term-index.ts';
import { normal, splitLines, surplus } from './lines.ts';

/** A text is known by this many characters of its middle, or if it is shorter by its first. */
const PIECE = 8;
const LONGEST_LINE = 400;

const TAGS = {
  /** The edit has the tag of each text that it may have broken. */
  described: tag('e', ''),
  piece: (text: string): string => tag('x', text),
  /** It replaced a single line, and gave that back among others. */
  anchor: (line: string): string => tag('a', line),
};

/** For a call that made this one edit. None where it may have changed any line. */
export function breakingTerms(edit: Edit): string[] {
  if (!edit.old || edit.new === null) return [];
  const [old, put] = [splitLines(edit.old).map(normal), splitLines(edit.new).map(normal)];
  // Without the line end that it began or ended with, it joined a line of which it shows nothing.
  const isJoining = (end: number): boolean =>
    !old.at(end) && (put.at(end) !== '' || Math.min(old.length, put.length) < 2);
  if (isJoining(0) || isJoining(-1)) return [];
  const lost = surplus(old, put);
  // Its ends may be parts of longer lines.
  const texts = [...lost, old[0], old.at(-1)].filter(Boolean) as string[];
  const isAnchored = old.length === 1 && lost.length === 0;
  return [
    TAGS.described,
    ...texts.map((text) => TAGS.piece(pieceOf(text))),
    ...(isAnchored ? old.map(TAGS.anchor) : []),
  ];
}

function pieceOf(text: string): string {
  const start = (text.length - PIECE) >> 1;
  return start < 0 ? text.charAt(0) : text.slice(start, start + PIECE);
}

/** Narrows an expression to the edits that may have taken the line away. */
export function mayBreak(expression: string, line: string): string {
  if (line.length > LONGEST_LINE) return expression;
  const pieces = new Set(
    line
      .split('')
      .flatMap((first, at) => [first, ...(at + PIECE <= line.length ? [line.slice(at, at + PIECE)] : [])]),
  );
  const unanchored = `(${expression} NOT "${TAGS.anchor(line)}")`;
  // FTS5 runs each side of a NOT ahead to its next match, so this one too must keep to the expression's edits.
  const elsewhere = `((${unanchored} AND "${TAGS.described}") NOT ${anyOf([...pieces].map(TAGS.piece))})`;
  return `(${unanchored} NOT ${elsewhere})`;
}
