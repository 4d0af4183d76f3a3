/**
 * A glance at code in other languages: a well-known function called with a literal, or with the home
 * folder. Strings and comments are skipped whole, so code that is only quoted does not count.
 */
import type { Call } from './call.ts';
import { mention } from './files.ts';
import { remove } from './removal.ts';

/** The start of a string or a comment, or a way of asking for the home folder. */
const TOKEN = /"{3}|'{3}|["'`#]|\/\/|\b(?:home(?:dir)?\(\)|env\.HOME\b|Dir\.home\b|environ\[.HOME.\])/g;
/** Shadow's default folder, joined to the home folder that stands before it. */
const IN_SHADOW_FOLDER = /^\s*[+,/]\s*["']\/?\.shadow["'/]/;
/** What may stand between a call's bracket and its literal: `os.path.expanduser(`, `os.`, `r`. */
const LEAD_IN = /(?<=\()\s*(?:[\w.]*(?:expanduser|Path)\(|(?:require\([^()]*\))?[\w.]*\.)?[rf]?$/;
/** After a literal in `Path(` or `expanduser(`: the literals that are joined to it, and whether more follows. */
const JOINED =
  /^\s*\)(?:\.\w+\(\))*((?:\s*(?:[+/,]|\.joinpath\()\s*[rf]?(?:'[^']*'|"[^"]*"))*)(\s*[+/]|\.joinpath\()?/;
const RUNS = /\b(?:system|popen|execSync|subprocess\.\w+|child_process\W{0,2}\.exec)\($/;
const REMOVES = /\b(?:rmtree|rm|rmSync|rmdirSync|rm_rf?|remove_tree|removeSync)\($/;
const OPENS = /\b(?:open|connect|remove|unlink|Path|Database|(?:read|write|append)File)(?:Sync)?\($/;

export function inspectInlineCode(code: string, call: Call): void {
  call.scope.spend(code.length);
  const tokens = new RegExp(TOKEN);
  for (let token = tokens.exec(code); token; token = tokens.exec(code)) {
    const [opening] = token;
    const start = tokens.lastIndex;
    const isHome = opening.length > 3;
    const isComment = opening === '#' || opening === '//';
    const end = isHome ? start : closingOf(code, start, isComment ? '\n' : opening);
    tokens.lastIndex = isHome || isComment ? end : end + opening.length;
    const after = code.slice(tokens.lastIndex, tokens.lastIndex + 20);
    if (isHome && IN_SHADOW_FOLDER.test(after)) call.scope.flag('touchesShadow');
    // A literal that is only the start of an expression says little about the whole.
    if (isComment || !/^\s*[),]/.test(after)) continue;
    const before = code.slice(Math.max(0, token.index - 48), token.index);
    const caller = before.replace(LEAD_IN, '');
    if (!caller.endsWith('(')) continue;
    const isWrapped = /(?:expanduser|Path)\([rf]?$/.test(before);
    const rest = isWrapped && REMOVES.test(caller) ? joinedAt(code, tokens.lastIndex) : '';
    inspectLiteral(caller, isHome ? '~' : code.slice(start, end) + rest, call);
  }
}

/** `Path('~') / 'a'` names `~/a`, and not the home folder. */
function joinedAt(code: string, at: number): string {
  const [, parts = '', more] = JOINED.exec(code.slice(at, at + 400)) ?? [];
  const known = parts.replace(
    /([^'"]+)(['"])(.*?)\2/g,
    (_, joint, _quote, part) => (joint.includes('+') ? '' : '/') + part,
  );
  // What a variable adds is not known, so it counts as some path well inside that folder.
  return more ? `${known}/some/path` : known;
}

function closingOf(code: string, start: number, quote: string): number {
  let at = start;
  while (at < code.length && !code.startsWith(quote, at)) at += code[at] === '\\' ? 2 : 1;
  return at;
}

function inspectLiteral(caller: string, literal: string, { scope, interpret }: Call): void {
  if (RUNS.test(caller)) interpret(literal, scope.subshell());
  else if (REMOVES.test(caller))
    remove([literal.replace(/^~/, () => scope.places.given.home)], scope, 'trees');
  else if (OPENS.test(caller)) mention([literal], scope);
}
