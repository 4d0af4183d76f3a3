import { looksRandom } from './randomness.ts';

/** What a name says of its value. */
export type Secrecy =
  /** `db_password`, `apiKey`: any literal is a secret. */
  | 'secret'
  /** `token`, `pass`: a secret in data and settings, but in source code often a plain word. */
  | 'likely'
  /** `STRIPE_KEY`, `token_for_ci`: a secret if the value looks generated. */
  | 'possible'
  /** A lone `key`: a secret only if the value can be nothing else. */
  | 'faint'
  | 'authorization'
  | 'cookie';

/** Every name that `secrecyOf` knows holds one of these. */
export const NAME_CUES =
  'pass pwd pw: _pw _pat psk secret token key auth cookie cred mnemonic salt cvv cvc otp pin card'.split(' ');

const MAX_NAME_LENGTH = 128;

/** Turns away the commonest near misses, such as `path`, `tokens` and `author`, before the name is split. */
export const PLAUSIBLE =
  /pass(?!ed|es)|_?pw|_pat(?![a-z])|psk|secret|token(?!s\b|iz)|key(?!word)|auth(?!ors?\b)|cookie|cred(?!it)|mnemonic|salt|cv[vc]|otp|pin(?![gne])|card.?n/i;

// These match a name's words in lower case, joined by single spaces.
const SECRET =
  /(?:pass ?(?:word|phrase)|passwd|\bpasscode|secret|mnemonic|(?:require|store|\bkey)pass|\bbasic auth|\b(?:api|secret|private|secret access|access|signing|encryption|master|account|auth|license|subscription|shared access|pre ?shared) ?key|\b(?:access|refresh|auth|api|bearer|session|bot|oauth|private|security) ?token|\b(?:cvv|cvc|card number))$/;
const LIKELY = /(?:token|(?:\b|db|user|admin|root|smtp|ssh)(?:pass|pwd?)|\b(?:psk|otp|pin))$/;
const POSSIBLE =
  /\b(?:password|passwd|secrets?|token|api ?keys?|passwords|credentials?|creds|auth)\b|. key\b| (?:pat|salt)$/;
const QUALIFIER =
  / (?:value|base|confirm|confirmation|prod|production|staging|dev|live|test|local|old|new|admin|root|hex|b|plain)$/;
const DESCRIPTION =
  /\b(?:types?|kind|name|id|ids|arn|address|ref|url|uri|endpoint|path|file|dir|env|var|count|length|size|limit|usage|label|title|description|message|error|prompt|hint|field|header|format|pattern|regex|re|chars|prefix|method|mode|algorithm|version|policy|required|enabled|ttl|min|max|timeout|rounds|days|expires|hasher|at|expiry|fingerprint|hash|digest|sha|stdin)$/;
const NO_SECRET =
  /^(?:no|has|is|use|ask|show|allow|require)\b|\b(?:public|pub|publishable|cache|primary|foreign|sort|partition|idempotency|object|(?<!azure )storage|dedupe?|event|row|host|s) key\b|\b(?:page|next|continuation|cancellation|progress|[be]os|pad|unk|stop|per) token$/;

/** Judges by whole words: `accessToken` and `DB_PASSWORD_2` are secrets, `tokens` and `secretary` are not. */
export function secrecyOf(name: string): Secrecy | undefined {
  if (!PLAUSIBLE.test(name)) return undefined;
  const words = wordsOf(name).replace(QUALIFIER, '');
  if (/\b(?:authorization|auth(?:orization)? header)$/.test(words)) return 'authorization';
  if (/\bcookies?$/.test(words)) return 'cookie';
  if (NO_SECRET.test(words)) return undefined;
  if (words === 'key') return name === 'KEY' ? 'possible' : 'faint';
  if (SECRET.test(words)) return 'secret';
  // An id or a run of base64 can spell `Key` by chance.
  if (name.length >= 20 && /\d/.test(name) && looksRandom(name)) return undefined;
  if (LIKELY.test(words)) return 'likely';
  if (!POSSIBLE.test(words) || DESCRIPTION.test(words)) return undefined;
  return /PASSWORD|CREDENTIALS$/.test(name) ? 'likely' : 'possible';
}

/** Whether a name, such as `type` or `secretName`, says something about a secret without holding it. */
export function isDescriptive(name: string): boolean {
  return DESCRIPTION.test(wordsOf(name));
}

export function wordsOf(name: string): string {
  const words = name.slice(-MAX_NAME_LENGTH).match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g);
  return words?.join(' ').toLowerCase() ?? '';
}
