/** Programs that hand many paths to another. */
import { isShadows, vitalRisk } from '../access.ts';
import { UNKNOWN } from '../places.ts';
import type { Scope } from '../shell/scope.ts';
import { type Call, type Rules, readArguments } from './call.ts';
import { remove } from './removal.ts';

const ACTIONS = ['-exec', '-execdir', '-ok', '-okdir'];
const NARROWING =
  /^-(?:i?(?:name|path|wholename|regex|lname)|[acm](?:time|min)|newer\w*|size|empty|perm|inum|xtype)$/;
const BY_AGE_OR_SIZE = /^-(?:[acm](?:time|min)|size)$/;
const XARGS_OPTIONS = '-a -d -E -I -J -L -n -P -s -j --arg-file --delimiter --max-args --max-procs --jobs';
const FD_OPTIONS =
  '-c -d -e -E -j -S -t --color --min-depth --max-depth --exact-depth --extension --exclude --size --type --changed-before --changed-within --search-path --base-directory';

export const finders: Rules = { find, 'fd fdfind': fd, 'xargs parallel': xargs };

function find({ args, scope, start }: Call): string {
  const words = args.filter((word) => !['-H', '-L', '-P'].includes(word));
  const firstTest = words.findIndex((word) => word[0] === '-' || word === '(' || word === '!');
  const roots = firstTest < 0 ? words : words.slice(0, firstTest);
  const { tests, commands } = splitActions(words.slice(roots.length));
  const found = (roots.length > 0 ? roots : ['.']).map((root) => matchesUnder(root, tests));
  if (tests.includes('-delete')) {
    remove(found, scope, 'files');
    const goesByAgeOrSize = tests.some((test) => BY_AGE_OR_SIZE.test(test)) && !tests.includes('-name');
    if (goesByAgeOrSize && roots.some((root) => vitalRisk(scope.resolve(root), scope.places)))
      scope.flag('removesValuables');
  }
  for (const command of commands) {
    for (const path of found) {
      start(substitute(command, '{}', path, scope), scope.subshell());
      // Whatever the program, it gets every file there.
      if (isShadows(scope.resolve(path), scope.places)) scope.flag('touchesShadow');
    }
  }
  return found.join('\n');
}

/** Judged as the `find` that does the same. */
function fd(call: Call): string {
  const action = call.args.findIndex((word) => /^(?:-[HIusiFgaLp]*[xX]|--exec(?:-batch)?)$/.test(word));
  const command = action < 0 ? [] : call.args.slice(action + 1);
  const { operands, has, values } = readArguments(
    action < 0 ? call.args : call.args.slice(0, action),
    FD_OPTIONS,
  );
  const [pattern = '', ...paths] = [...(operands.length > 0 ? operands : ['']), ...values('--search-path')];
  const roots = paths.length > 0 ? paths : values('--base-directory');
  const isNarrowed =
    !/^(?:\.\*?|\*|\^)?$/.test(pattern) ||
    has('-e -S --extension --size --changed-before --changed-within') ||
    values('-t --type').some((type) => !/^[fd]/.test(type));
  const exec = ['-exec', ...command, ...(command.some((word) => word.includes('{')) ? [] : ['{}'])];
  return find({
    ...call,
    args: [...roots, ...(isNarrowed ? ['-name', UNKNOWN] : []), ...(action < 0 ? [] : exec)],
  });
}

function splitActions(words: readonly string[]): { tests: string[]; commands: string[][] } {
  const tests: string[] = [];
  const commands: string[][] = [];
  let current = tests;
  for (const word of words) {
    if (current === tests && ACTIONS.includes(word)) {
      current = [];
      commands.push(current);
    } else if (current !== tests && (word === ';' || word === '+')) current = tests;
    else current.push(word);
  }
  return { tests, commands };
}

/** A glob for what the tests select. Tests that only exclude still leave nearly everything. */
function matchesUnder(root: string, tests: readonly string[]): string {
  if (tests.some((test, i) => test === '-type' && tests[i + 1] === 'l')) return `${root}/${UNKNOWN}`;
  const narrowing = tests.findIndex(
    (test, i) => NARROWING.test(test) && tests[i + 1] !== '*' && !['!', '-not'].includes(tests[i - 1] ?? ''),
  );
  if (narrowing < 0) return `${root}/${tests[tests.indexOf('-maxdepth') + 1] === '1' ? '*' : '**'}`;
  return `${root}/${tests[narrowing]?.endsWith('name') ? tests[narrowing + 1] : UNKNOWN}`;
}

function xargs({ name, args, input, scope, start }: Call): string {
  const { operands, has, values } = readArguments(args, XARGS_OPTIONS, true);
  const replaces = name === 'parallel' || has('-i --replace');
  const [marker = operands.some((word) => (replaces ? word.includes('{}') : word === '{}')) ? '{}' : ''] =
    values('-I -J --replace');
  scope.spend(input.length);
  if (operands.length === 0) return input;
  if (!marker) return start([...operands, ...input.split(/\s+/).filter(Boolean)], scope.subshell());
  const lines = input.split('\n').filter(Boolean);
  return lines.map((line) => start(substitute(operands, marker, line, scope), scope.subshell())).join('');
}

function substitute(words: readonly string[], marker: string, value: string, scope: Scope): string[] {
  return words.map((word) => {
    const pieces = word.split(marker);
    scope.spend(word.length + 1 + (pieces.length - 1) * value.length);
    return pieces.join(value);
  });
}
