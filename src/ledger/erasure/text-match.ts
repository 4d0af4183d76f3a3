// Finds a text in stored JSON, in any letter case, however it is escaped, in a URL, and also in JSON within JSON.
import { withoutColours } from '../../redact/colours.ts';

/** After a backslash, what else stands for the character. */
const SHORT: Record<string, string> = {
  '\n': 'n',
  '\r': 'r',
  '\t': 't',
  '\b': 'b',
  '\f': 'f',
  '"': '"',
  "'": "'",
  '/': '/',
};
/** Each level of nesting doubles the backslashes. */
const ESCAPE = '\\\\{1,64}';
/** The `n` of `\n` does not begin a word. */
const OUTSIDE_ESCAPE = '(?<!(?<!\\\\)(?:\\\\\\\\){0,32}\\\\)';

/** Between words, any spacing stands for any other: output is wrapped and padded, and `show` prints one space. */
const SPACING = `(?:\\s|${ESCAPE}(?:[nrtf]|u(?:000[9a-d]|00[2a]0|200[\\da]|202[89f]|205f|3000|1680|feff))){1,1000}`;

export function patternFor(text: string): RegExp {
  const whole = text.toWellFormed();
  const inUrls = [
    encodeURI(whole),
    encodeURIComponent(whole),
    String(new URLSearchParams({ '': text })).slice(1),
  ];
  const forms = new Set([text, text.normalize('NFC'), text.normalize('NFD'), ...inUrls]);
  const source = [...forms]
    .map((form) => form.replace(/\\+|(?<=\S)(\s+)(?=\S)|\r?\n|[\s\S]/g, spellings))
    .join('|');
  return new RegExp(/^[nrtbfu]/i.test(text) ? `${OUTSIDE_ESCAPE}(?:${source})` : source, 'i');
}

/** The wrapper and the salt are not part of what was recorded. */
export function payloadHolds(payload: string, pattern: RegExp): boolean {
  const data = payload.slice('{"data":'.length, payload.lastIndexOf(',"salt":'));
  const shown = withoutColours(data);
  return pattern.test(data) || (shown.length < data.length && pattern.test(shown));
}

function spellings(piece: string, spacing?: string): string {
  if (spacing) return SPACING;
  if (piece.startsWith('\\')) return `${ESCAPE}(?:u005c)?`;
  if (piece.endsWith('\n')) return `${unit('\r')}?${unit('\n')}`;
  return unit(piece);
}

function unit(character: string): string {
  const cases = new Set([character, character.toLowerCase(), character.toUpperCase()]);
  const escapes = [...cases].filter(({ length }) => length === 1).map(codeOf);
  return `(?:\\${codeOf(character)}|${ESCAPE}(?:${escapes.concat(SHORT[character] ?? []).join('|')}))`;
}

function codeOf(character: string): string {
  return `u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
