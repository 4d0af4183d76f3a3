import type { Json } from '../../json.ts';
import { isPlaceholder, isSecretData } from '../literals.ts';
import { secrecyOf } from '../names.ts';
import type { Rule } from '../scanner.ts';
import { blank, blankSpans, matchAt, matchEnd, type Span } from '../spans.ts';
import { quotedAt } from './quoted.ts';

/** Flags that take a password only in one program: `-p` is a port or a path in most. */
const PROGRAMS: readonly { names: string[]; flag: RegExp; hasUser?: true }[] = [
  { names: ['curl'], flag: /(?:-[sSLfkvi]{0,6}[uU] {0,8}|--(?:proxy-)?user[ =])/y, hasUser: true },
  { names: ['curl'], flag: /(?:-b|--cookie) (?=["']?[\w.-]{1,64}=)|--oauth2-bearer /y },
  { names: ['nuget push'], flag: /-k /y },
  { names: ['mysql', 'mariadb', '7z a', '7z x'], flag: /-p/y },
  {
    names: [
      'sshpass',
      'mongo',
      'docker login',
      'podman login',
      'az login',
      'oc login',
      'registry login',
      'twine',
    ],
    flag: /-p ?/y,
  },
  { names: ['sqlcmd', 'zip', 'unzip', 'mosquitto_'], flag: /-P /y },
  { names: ['create secret'], flag: /--from-literal[ =]\\?["']?[\w.-]{1,253}=/y },
  { names: ['keyvault secret', 'put-parameter'], flag: /--value[ =]/y },
  { names: ['ldapsearch', 'ldapadd', 'ldapmodify', 'add-generic-password'], flag: /-w /y },
  { names: ['redis-cli'], flag: /(?:-a|AUTH) /y },
  { names: ['ssh-keygen'], flag: /-[NP] /y },
  { names: ['openssl enc'], flag: /-[kK] /y },
];

const PROGRAM = /(?<![A-Za-z\d-])|(?<=\\n)/y;
const SPACE = /(?:[ \t]|\\\r?\n){1,200}/y;
const WORD = /[^\s"'`;|&\\]*/y;
const MAX_ARGUMENTS = 64;

export const shortFlags: Rule = {
  cues: [...new Set(PROGRAMS.flatMap(({ names }) => names))],
  find(text, at) {
    const programs = PROGRAMS.filter(({ names }) => names.some((name) => text.startsWith(name, at)));
    if (programs.length === 0 || matchEnd(PROGRAM, text, at) < 0) return undefined;
    const spans: Span[] = [];
    let next = matchEnd(/[\w.-]{1,20}/y, text, at);
    for (let count = 0; count < MAX_ARGUMENTS; count++) {
      const start = matchEnd(SPACE, text, next);
      if (start < 0) break;
      for (const { flag, hasUser } of programs) {
        const valueStart = matchEnd(flag, text, start);
        const span = valueStart < 0 ? undefined : passwordAt(text, valueStart, hasUser);
        if (span) spans.push(span);
      }
      // The later flags of `sshpass` belong to the command that it runs.
      if (spans.length > 0 && text.startsWith('sshpass', at)) break;
      next = start + (matchAt(ARGUMENT, text, start)?.[0].length ?? 0);
    }
    return spans;
  },
};

const ARGUMENT = /(?:"[^"\n]{0,2000}"|'[^']{0,2000}'|\\\S|[^\s"';|&\\]){1,500}/y;

function passwordAt(text: string, at: number, hasUser = false): Span | undefined {
  let [start, end] = quotedAt(text, at) ?? [at, matchEnd(WORD, text, at)];
  if (hasUser) {
    const colon = text.slice(start, end).indexOf(':');
    if (colon < 0) return undefined;
    // An empty password means that the user name is the key.
    if (start + colon + 1 < end) start += colon + 1;
    else
      [start, end] = (/["']/.test(text.charAt(end)) && start === at && quotedAt(text, end)) || [
        start,
        end - 1,
      ];
  }
  return isPlaceholder(text.slice(start, end)) ? undefined : [start, end];
}

/** Redacts the values of flags in an argument list, where a flag and its value may be separate items. */
export function redactArguments(items: Json[]): Json[] {
  let copy: Json[] | undefined;
  let programs: typeof PROGRAMS | undefined;
  for (let i = 0; i < items.length; i++) {
    const item = items[i];
    if (typeof item !== 'string' || !item.startsWith('-')) continue;
    programs ??= programsIn(items);
    const next = items[i + 1];
    const value = typeof next === 'string' && !next.startsWith('-') ? next : '';
    const [index, redacted] = redactFlag(item, value, programs) ?? [];
    if (index === undefined || redacted === undefined || redacted === items[i + index]) continue;
    copy ??= [...items];
    copy[i + index] = redacted;
  }
  return copy ?? items;
}

function programsIn(items: Json[]): typeof PROGRAMS {
  const words = items
    .slice(0, MAX_ARGUMENTS)
    .filter((item) => typeof item === 'string' && /^[\w./\\:-]{1,200}$/.test(item));
  const line = ` ${words.join(' ').replace(/[^ ]*[/\\]/g, '')}`;
  return PROGRAMS.filter(({ names }) => names.some((name) => line.includes(` ${name}`)));
}

/** The item that holds a secret (0 for the flag, 1 for the one after it), and what it becomes. */
function redactFlag(flag: string, value: string, programs: typeof PROGRAMS): [0 | 1, string] | undefined {
  const [, name, joined] = matchAt(/--?([A-Za-z][\w.-]{0,64})(?:(=)|$)/y, flag, 0) ?? [];
  const secrecy = name ? secrecyOf(name) : undefined;
  if (secrecy) {
    const start = joined ? flag.indexOf('=') + 1 : 0;
    const item = joined ? flag : value;
    if (isSecretData(secrecy, item.slice(start)))
      return [joined ? 0 : 1, item.slice(0, start) + blank(item.slice(start))];
  }
  for (const program of programs) {
    const end = matchEnd(program.flag, `${flag} ${value}`, 0);
    if (end < 0 || end === flag.length) continue;
    const [index, item, from] = end < flag.length ? ([0, flag, end] as const) : ([1, value, 0] as const);
    const colon = program.hasUser ? item.indexOf(':', from) : from - 1;
    if (program.hasUser && colon < 0) continue;
    const span: Span =
      colon + 1 === item.length && program.hasUser ? [from, colon] : [colon + 1, item.length];
    if (!isPlaceholder(item.slice(...span))) return [index, blankSpans(item, [span])];
  }
  return undefined;
}
