/** Finds a secret's name followed by its value, in whatever syntax: settings, code, commands, headers. */
import { isSecretData } from '../literals.ts';
import { NAME_CUES, PLAUSIBLE, secrecyOf, wordsOf } from '../names.ts';
import { looksGenerated, SAMPLE_LENGTH, withoutTechnicalDigits } from '../randomness.ts';
import type { Rule } from '../scanner.ts';
import { lineBefore, matchAt, matchEnd, type Span } from '../spans.ts';
import { bareValue, blockValue } from './bare-values.ts';
import { headerValue } from './headers.ts';
import { type Assignment, LINK } from './links.ts';
import { closesString, quotedAt } from './quoted.ts';

const NAME_END = new RegExp(String.raw`(?:${PLAUSIBLE.source})[\w-]{0,64}`, 'iy');
/** A lone `key` may take the word before it, as in `api.key` and `API key`. */
const NAME = /(?<=((?:api|secret|private|access|license|signing|encryption|tls)[. ]key|[\w-]{1,128}))/iy;
/** What tools put before a line: a byte order mark, a line number, a file name from grep, a diff mark. */
const LINE_PREFIX = /^(?:\uFEFF| *\d+(?:[\t:→|]|\\t)|[\w/-]*\.[\w./-]+(?:[:-]\d+[:-]|:))?[+-]?/;
/** What a form says of a field: `errors.password = 'Must be at least 8 characters'`. */
const COMPLAINT =
  /^(?:(?:Must|Should|Cannot) (?:be|not|contain|have|include|match) |Please (?:enter|provide|confirm|choose) |At least \d|Too (?:short|long|weak)\b|This field |Required$)/;

export const assignments: Rule = {
  cues: NAME_CUES,
  find(text, at) {
    const assignment = assignmentAt(text, at);
    if (!assignment) return undefined;
    const span = secretOf(text, assignment);
    return span ? [span] : blockValue(text, assignment);
  },
};

function assignmentAt(text: string, at: number): Assignment | undefined {
  const nameEnd = matchEnd(NAME_END, text, at);
  const start = nameEnd < 0 ? -1 : matchEnd(LINK, text, nameEnd);
  if (start < 0) return undefined;
  const written = matchAt(NAME, text, nameEnd)?.[1] ?? '';
  // The name may run on from an escape such as `\n`, or from a terminal's colour code.
  const isEscaped = text[nameEnd - written.length - 1] === '\\';
  const name = written.replace(isEscaped ? /^[nrt]/ : /^\d+m/, '');
  const secrecy = secrecyOf(name);
  if (!secrecy) return undefined;
  const before = lineBefore(text, nameEnd - name.length, SAMPLE_LENGTH).replace(LINE_PREFIX, '');
  const link = text
    .slice(nameEnd, start)
    .replace(/^[^[ ]{1,6}\[[\d;]*m/, '')
    .replace(/：|: +(?:[&!]\S+ )+$/, ': ');
  return { name, secrecy, before, link, start };
}

function secretOf(text: string, assignment: Assignment): Span | undefined {
  const { name, secrecy, before, link, start } = assignment;
  if (/^[\\"']*>$/.test(link))
    return /<(?:\w+:|\w+ (?:key|name)=\\*["'])?$/.test(before) ? elementText(text, assignment) : undefined;
  const isConditional = link.includes(' :') && before.includes('? ');
  const isUrlUser = link === ':' && before.endsWith('//');
  const isArn = link === ':' && /\barn:[\w:/.-]+$/.test(before);
  if (isConditional || isUrlUser || isArn || closesString(before + name + link, text, start))
    return undefined;
  const quoted = quotedAt(text, start);
  if (secrecy === 'authorization' || secrecy === 'cookie') {
    return headerValue(text, assignment, quoted) ?? secretOf(text, { ...assignment, secrecy: 'possible' });
  }
  if (!quoted) return bareValue(text, assignment);
  return isSecretString(text.slice(...quoted).slice(0, SAMPLE_LENGTH), assignment) ? quoted : undefined;
}

function elementText(text: string, { secrecy, start }: Assignment): Span | undefined {
  const end = matchEnd(/[^<>\r\n]*(?=<\/)/y, text, start);
  return end >= 0 && isSecretData(secrecy, text.slice(start, end)) ? [start, end] : undefined;
}

function isSecretString(value: string, assignment: Assignment): boolean {
  const { name, secrecy, before, link } = assignment;
  if (!isSecretData(secrecy, value)) return false;
  // A list of names, or a look-up by name.
  if (
    /^\W*, *$/.test(link) ? !/(?:[([]\W|\[\w+=)\W{0,8}$/.test(before) : link === '(' && name.startsWith('get')
  )
    return false;
  if (looksGenerated(withoutTechnicalDigits(value), 6) && secrecyOf(value) === undefined) return true;
  if (!givesValue(value, assignment) || namesItself(value, name)) return false;
  // Lexers and parsers are full of `token = 'string'`.
  return (
    secrecy !== 'likely' ||
    /^-|^[A-Z\d_]+$|p(?:ass|wd?|sk)$/.test(name) ||
    /^\d{4}|^[\w+/-][!-~]{7,}$/.test(value)
  );
}

/** Whether the link gives the name a value, rather than comparing it or merely standing next to a string. */
function givesValue(value: string, { name, secrecy, before, link }: Assignment): boolean {
  if (/[:=]/.test(link)) return !/[=!]=/.test(link);
  if (name.startsWith('-')) return !value.startsWith('-');
  if (/^[A-Z\d]+_[A-Z\d_]+$/.test(name)) return !/^[A-Z_]+$/.test(value);
  if (secrecy !== 'secret') return false;
  if (/ (?:is|was|to|<-) $|\.\w+\($/.test(link) || (link === '(' && /^(?:set|with|password$)/.test(name)))
    return true;
  return /^password $/i.test(name + link) && /\b(?:with|user|role|encrypted|login) /i.test(before);
}

/** A label, a constant or a type: `password: 'Enter your password'`, `API_KEY = 'x-api-key'`. */
function namesItself(value: string, name: string): boolean {
  const words = wordsOf(name);
  if (COMPLAINT.test(value) || (name === 'password' && value === 'Password')) return true;
  if (/^[A-Z][a-z]* /.test(value)) return wordsOf(value).includes(words.slice(words.lastIndexOf(' ') + 1));
  if (/^\w*PrivateKey$/.test(value)) return true;
  // A route or an action: `RESET_PASSWORD = '/auth/reset-password'`.
  if (/^[A-Za-z/_-]*\/[A-Za-z_-]+$/.test(value) && wordsOf(value).endsWith(words)) return true;
  return wordsOf(value).replace(/^x /, '') === words && !/^(?:password|secret)$|\d/i.test(value);
}
