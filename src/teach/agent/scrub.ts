// Removes known secrets from text, wherever a site may have repeated them.

export const REDACTED = '[REDACTED]';
/** A shorter secret, such as a card's three digits, is removed only where it is a whole word. */
const DISTINCTIVE = 6;

/** How an address, a page or a script may write a character that is no plain letter or digit, once or over again. */
const ESCAPED = String.raw`(?:%(?:25){0,3}[\da-fA-F]{2}){1,4}|&(?:amp;)?#?\w{1,8};|(?:\\u[\da-fA-F]{4}){1,2}|\\x[\da-fA-F]{2}|\\[nrt]`;

export function scrubber(secrets: Iterable<string>, marker = REDACTED): (text: string) => string {
  const patterns = [...new Set(secrets)]
    .map((secret) => secret.trim())
    .filter(Boolean)
    .sort((one, other) => other.length - one.length)
    .map(patternOf);
  return (text) => patterns.reduce((rest, pattern) => rest.replace(pattern, () => marker), text);
}

/** Whether `text` holds the words, however it escapes them. */
export function spells(text: string, words: string): boolean {
  return patternOf(words.trim()).test(text);
}

function patternOf(secret: string): RegExp {
  const spelt = secret.replace(/\s+|[^a-zA-Z\d]/gu, (sign) => {
    const itself = sign.trim() ? String.raw`\\?\u{${sign.codePointAt(0)?.toString(16)}}` : String.raw`[\s+]`;
    return `(?:${ESCAPED}|${itself})${sign.trim() ? '' : '{1,20}'}`;
  });
  return new RegExp(
    secret.length < DISTINCTIVE ? `(?<![\\p{L}\\p{N}])${spelt}(?![\\p{L}\\p{N}])` : spelt,
    'gu',
  );
}
