// Finds a text in stored JSON, in any letter case, however it is escaped, in a URL, and also in JSON within JSON.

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

export function patternFor(text: string): RegExp {
  const whole = text.toWellFormed();
  const inUrls = [
    encodeURI(whole),
    encodeURIComponent(whole),
    String(new URLSearchParams({ '': text })).slice(1),
  ];
  const forms = new Set([text, text.normalize('NFC'), text.normalize('NFD'), ...inUrls]);
  const source = [...forms].map((form) => form.replace(/\\+|\r?\n|[\s\S]/g, spellings)).join('|');
  return new RegExp(/^[nrtbfu]/i.test(text) ? `${OUTSIDE_ESCAPE}(?:${source})` : source, 'i');
}

/** The wrapper and the salt are not part of what was recorded. */
export function payloadHolds(payload: string, pattern: RegExp): boolean {
  return pattern.test(payload.slice('{"data":'.length, payload.lastIndexOf(',"salt":')));
}

function spellings(piece: string): string {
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
