/** Values without quotes, where `password = hunter` in an INI file must be told from `password = typed` in code. */
import { isSecretData } from '../literals.ts';
import { PLAUSIBLE, secrecyOf, wordsOf } from '../names.ts';
import { looksGenerated, looksRandom, SAMPLE_LENGTH, withoutTechnicalDigits } from '../randomness.ts';
import { MARKER, matchAt, matchEnd, type Span, searchFrom } from '../spans.ts';
import { IDENTIFIER, isCodeWord, isExpression } from './code.ts';
import type { Assignment } from './links.ts';

/** Passwords hold punctuation, so it ends a value only where something else plainly starts. */
const VALUE_END =
  /\s|["'`](?![A-Za-z\d])|\\{1,7}[nr"']|[;,](?=[\s"'`]|\\n|$)|&["'`]|[;,][\w -]{1,32}[=:]|&&(?=\s)|&[a-z_]{2}[A-Za-z_]{0,30}=|<\/|$/g;
const PARAMETER_END = /[\s&#"'`<>\\]|$/g;
const CAPITALS = /^[-+]?[A-Z\d_]+$/;
/** `s3cr` or `p@ss`: a digit or a sign within a word, as no variable has. */
const SHORT_PASSWORD = /^(?=.{4})[A-Za-z\d]*[A-Za-z](?:\d+|[!@#%^]+)[A-Za-z][A-Za-z\d]*$/;
const PROSE =
  /^(?:an?|the|and|or|to|is|are|for|of|in|if|as|be|by|it|with|when|that|from|your|must|can|will|was|not|used?|flags?|options?|arguments?|parameters?|instead)$/i;

export function bareValue(text: string, assignment: Assignment): Span | undefined {
  const { secrecy, before, link, start } = assignment;
  const isParameter =
    link === '=' && /(?:[?&]|&amp;|\\u0026)$/.test(before.slice(-6)) && !before.endsWith('&&');
  const stop = isParameter ? PARAMETER_END : VALUE_END;
  const line = text.slice(start, start + SAMPLE_LENGTH);
  const word = line.slice(0, searchFrom(stop, line, 0));
  const isLong = word.length === SAMPLE_LENGTH;
  const value = isLong ? word : withoutClosers(word, link);
  if (!isSecretData(secrecy, value)) return undefined;
  const rest = line.slice(value.length);
  const phrase = phraseOf(value, rest, assignment);
  if (phrase) return [start, start + phrase.length];
  if (!isParameter && !isSecretWord(value, rest, assignment)) return undefined;
  return [start, isLong ? searchFrom(stop, text, start) : start + value.length];
}

/** Leaves the brackets that close what the assignment stands in, as in `f(password=x1)`, and a full stop. */
function withoutClosers(word: string, link: string): string {
  const head = word.startsWith(MARKER) ? MARKER : '';
  const rest = word.slice(head.length);
  if (/[([{]/.test(rest)) return word;
  return head + rest.replace(/[:=]/.test(link) ? /(?<![)\]}])[)\]}]+[:;,.]?$/ : /\)?\.?$/, '');
}

function isSecretWord(value: string, rest: string, assignment: Assignment): boolean {
  const { name, secrecy, before, link } = assignment;
  const isSpaced = !/[:=]/.test(link);
  if (looksRandom(value) && (!isSpaced || secrecy === 'secret' || name.startsWith('-'))) return true;
  if (name.startsWith('-') && /^(?:=|\s+)$/.test(link) && !/^-[A-Z_]+$/.test(name))
    return isFlagValue(value, name);
  const isEnvironment =
    CAPITALS.test(name) && (/^(?:=|:-)$/.test(link) || (isSpaced && before.endsWith('ENV ')));
  if (isExpression(value, value + rest, isEnvironment)) return isNoExpressionHere(value, rest, assignment);
  if (isEnvironment) return !(/^[A-Z]+_[A-Z_]+$/.test(value) && secrecyOf(value));
  const isTestResult = name === 'PASS' && /^test|[/.]/i.test(value);
  if (isTestResult || isCodeWord(value)) return false;
  if (isSpaced) return isSecretAfterSpace(value, rest, assignment);
  if (/^[\d.]+$/.test(value)) {
    return /^\d+$/.test(value) && value.length >= (secrecy === 'secret' || /pin|otp/i.test(name) ? 3 : 6);
  }
  if (isData(value, rest, assignment)) return true;
  if (secrecy === 'secret' && SHORT_PASSWORD.test(withoutTechnicalDigits(value))) return true;
  if (IDENTIFIER.test(value)) return looksGenerated(value, 6);
  if (secrecy !== 'secret') return looksGenerated(value, 8);
  return value.length >= 6 && /\d|\w[!@#$%^&*]+\w/.test(value);
}

/** `letmein!` and `my.dog` read as code, but not where only a value can stand. */
function isNoExpressionHere(value: string, rest: string, assignment: Assignment): boolean {
  const { secrecy, before, link } = assignment;
  if (secrecy !== 'secret' || PLAUSIBLE.test(value.replace(/^pass(?:word)?\d*!$/i, ''))) return false;
  if (/^\w+!$/.test(value)) return isData(value, rest, assignment) || /\d!$/.test(value);
  const isOwnLine = /^(?:[\w-]+\.)*$/.test(before) && /^(?:=|: +)$/.test(link) && isLineEnd(rest);
  return isOwnLine && /^(?!(?:process|os|env|self|this|settings|config|args)\.)\w+(?:\.\w+)+!?$/.test(value);
}

/** Usage texts say `--password PASSWORD`, and prose says "the --password flag". */
function isFlagValue(value: string, name: string): boolean {
  const isMetavariable = /^[A-Z_]+$/.test(value) && wordsOf(name).includes(wordsOf(value));
  return (
    !isMetavariable && !PROSE.test(value) && !/^(?:--|-\w$|[<([|]|[\w.]+\()/.test(value.replace(MARKER, 'x'))
  );
}

function isSecretAfterSpace(
  value: string,
  rest: string,
  { name, secrecy, before, link }: Assignment,
): boolean {
  const isNetrc =
    name === 'password' && (/\blogin \S+ +$/.test(before) || (/^\s*$/.test(before) && isLineEnd(rest)));
  if (link === ' ' && (isNetrc || name === 'requirepass')) return !PROSE.test(value);
  if (secrecy === 'secret')
    return !/^0x|\w\(/.test(value) && looksGenerated(withoutTechnicalDigits(value), link === ' is ' ? 4 : 7);
  if (secrecy !== 'likely') return isSecretData('faint', value);
  return looksGenerated(value, 16) && (link !== ' ' || (/^[\w-]+$/.test(value) && looksRandom(value)));
}

/** Whether the place makes even a plain word a value, since no variable can stand there. */
function isData(value: string, rest: string, assignment: Assignment): boolean {
  const { name, secrecy, before, link } = assignment;
  if (PROSE.test(value) || (secrecy === 'likely' && value.length < 8 && !/^[A-Z_]+$|pass$|pwd?$/.test(name)))
    return false;
  // A header
  if (/^: ?$/.test(link) && /(?:-H|--header) \\?["']$|^[<>] $/.test(before)) return true;
  // `Server=db;Password=…`, `host=db password=…`, `-Ddb.password=…`, `--set db.password=…`
  if (link === '=' && /(?:=[^\s,()]*[; ]|["'=]|\/:|(?:-D|\w )(?!this|self)[\w.]*)$/.test(before)) {
    if (!/\b(?:const|let|var|return) [\w.]*$/.test(before))
      return !/^[,)]/.test(rest) || /["']$/.test(before);
  }
  const isMessage = secrecy === 'secret' && link === ': ' && /^[^(){}]*[\w,\]] $/.test(before);
  if (!(isMessage || isSetting(assignment)) || !isLineEnd(rest) || (value === name && name !== 'password'))
    return false;
  if (!link.includes('='))
    return !/^(?:[A-Z][a-z]+)*(?:Str|String|Token|Key|Secret|Type|Password)$/.test(value);
  // An indented or dotted `password = typed` is Python.
  const isCode = /^(?: {2}|\t)/.test(before) || (link !== '=' && before.endsWith('.'));
  return !isCode || (CAPITALS.test(name) && /^[a-z]/.test(value));
}

/** Only indentation, a list or comment mark or a dotted prefix may come before a setting. */
function isSetting({ before, link }: Assignment): boolean {
  if (/value\W+$/i.test(link)) return true;
  return (
    /^["']?(?: *: +|=| += +)$/.test(link) && /^\s*(?:- |[#;] ?)?(?!self|this)(?:[\w-]+\.)*$/.test(before)
  );
}

function isLineEnd(rest: string): boolean {
  return /^[ \t]*(?:[#\r\n]|\\[nr]|$)/.test(rest);
}

/** What may follow `PASSWORD=word` on a command line. */
const COMMAND =
  /^(?:sudo|env|npm|npx|pnpm|yarn|bun|node|python3?|uv|make|go|cargo|bundle|rails|php|docker|git|gh|\w*sql\w*|rm|sh|bash)$/;

/** A pass phrase of three words or more that fills the rest of a setting's line. */
function phraseOf(first: string, rest: string, assignment: Assignment): string | undefined {
  const more = /^(?: [a-z\d]+){2,23}/.exec(rest)?.[0];
  if (!more || !/^[a-z]+$/.test(first) || !isLineEnd(rest.slice(more.length))) return undefined;
  const words = (first + more).split(' ');
  if (words.some((word) => PROSE.test(word) || COMMAND.test(word)) || isCodeWord(first)) return undefined;
  const isPassword = assignment.secrecy === 'secret' || /PASS$/.test(assignment.name);
  return isPassword && isSetting(assignment) ? first + more : undefined;
}

const BLOCK_START = /[|>][+-]?(?=\r?\n|\\n)/y;
const BLOCK_LINE = /(?:\r?\n|\\n)(?: {0,8}\d{1,9}[\t→])?[+-]?( *)([^\r\n]*?)(?=[\r\n]|\\n|$)/y;

/** The lines of a YAML block scalar: `password: |`. */
export function blockValue(text: string, { secrecy, before, link, start }: Assignment): Span[] | undefined {
  if ((secrecy !== 'secret' && secrecy !== 'likely') || !/^: +$/.test(link)) return undefined;
  const spans: Span[] = [];
  for (let at = matchEnd(BLOCK_START, text, start); at >= 0; ) {
    const [line, indent = '', value = ''] = matchAt(BLOCK_LINE, text, at) ?? [];
    // Armour lines stay, for the rule for private keys.
    if (!line || indent.length <= before.length || value.startsWith('-----') || !isSecretData(secrecy, value))
      break;
    at += line.length;
    spans.push([at - value.length, at]);
  }
  return spans;
}
