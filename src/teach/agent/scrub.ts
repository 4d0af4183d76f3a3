// Removes known secrets from text, wherever a site may have repeated them.

export const REDACTED = '[REDACTED]';
/** A shorter secret, such as a card's three digits, is removed only where it is a whole word. */
const DISTINCTIVE = 6;

/** How an address, a page or a script may write a character that is no plain letter or digit, once or over again. */
const ESCAPED = String.raw`(?:%(?:25){0,3}[\da-fA-F]{2}){1,4}|&(?:amp;)?#?\w{1,8};|(?:\\u[\da-fA-F]{4}){1,2}|\\x[\da-fA-F]{2}|\\[nrt]`;

/** `marker` takes the place of a secret that can be read, and `blank` of one that is encoded. */
export function scrubber(
  secrets: Iterable<string>,
  marker = REDACTED,
  blank = (_found: string): string => marker,
): (text: string) => string {
  const patterns = [...new Set(secrets)]
    .filter((secret) => secret.trim())
    .sort((one, other) => other.length - one.length)
    .map((secret) => [patternOf(secret.trim()), encodingsOf(secret)] as const);
  return (text) =>
    patterns.reduce(
      (rest, [plain, encoded]) => rest.replace(plain, () => marker).replace(encoded, blank),
      text,
    );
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

/** In Base64, also inside a longer text such as `user:password`, and with each character written as its number. */
function encodingsOf(secret: string): RegExp {
  const isShort = secret.length < DISTINCTIVE;
  const forms = [secret, encodeURIComponent(secret.toWellFormed()), JSON.stringify(secret).slice(1, -1)];
  const bytes = forms.map((form) => Array.from(new TextEncoder().encode(form)));
  const points = Array.from(secret, (sign) => sign.codePointAt(0) as number);
  // A page's own `btoa` takes Latin-1.
  if (points.every((point) => point < 256)) bytes.push(points);
  const hex = (code: number): string =>
    code
      .toString(16)
      .padStart(2, '0')
      .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const sources = [
    ...bytes.flatMap((each) => (isShort ? [0] : [0, 1, 2]).map((shift) => base64Of(each, shift, isShort))),
    ...['', '%', '%25', String.raw`\\x`].map((lead) => bytes[0]?.map((byte) => lead + hex(byte)).join('')),
    points.map((point) => String.raw`(?:\\u0{0,2}|&#[xX]0{0,4})${hex(point)};?`).join(''),
    points.map((point) => `&#0{0,4}${point};?`).join(''),
  ];
  const source = [...new Set(sources)].join('|');
  return new RegExp(isShort ? `(?<![a-zA-Z\\d])(?:${source})(?![a-zA-Z\\d])` : source, 'g');
}

/** `shift` bytes come before them. A digit at either end that they share with a neighbour may be any. */
function base64Of(bytes: number[], shift: number, isAlone: boolean): string {
  const binary = bytes.map((byte) => String.fromCharCode(byte)).join('');
  const digits = btoa('\0'.repeat(shift) + binary).replace(/=+$/, '');
  const endsShared = !isAlone && (shift + bytes.length) % 3 > 0;
  const own = digits
    .slice(shift && shift + 1, endsShared ? -1 : undefined)
    .replace(/[+/]/g, () => String.raw`(?:[-_ ]|\\?[+/]|${ESCAPED})`);
  return `${shift ? '[\\w+/-]?' : ''}${own}${endsShared ? '[\\w+/-]?' : ''}`;
}
