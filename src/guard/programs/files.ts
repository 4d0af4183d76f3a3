/** Programs that read, copy or change files, and which of their arguments are the files. */
import { accessRisk, emptiedBy, isShadows, isSystem } from '../access.ts';
import { holds, UNKNOWN } from '../places.ts';
import { isSecretPath } from '../secret-paths.ts';
import { DOWNLOAD, type Scope } from '../shell/scope.ts';
import { type Call, type Rules, readArguments } from './call.ts';
import { remove } from './removal.ts';

const SEARCH_OPTIONS =
  '-e -f -A -B -C -m -g -t --regexp --file --expression --glob --include --exclude --exclude-dir --type';
const WORLD_WRITABLE = /^[0-7]?777$|^(?:a|[ug]*o[ug]*)[+=][rx]*w/i;

export const files: Rules = {
  'cat get-content gc': ({ args, input, scope }) => {
    const { operands } = readArguments(args);
    touch('read', operands, scope);
    return operands.length === 0 ? input : operands.map((file) => scope.readFile(file)).join('');
  },
  'less more head bat batcat nl od xxd hexdump strings cut diff paste rev vi vim nvim nano': (call) =>
    filter(call, readArguments(call.args).operands, false),
  'sort uniq tac': (call) => filter(call, readArguments(call.args, '-k -t').operands, true),
  tail: (call) => {
    const { operands, values } = readArguments(call.args, '-n --lines');
    return filter(call, operands, values('-n --lines')[0]?.[0] === '+');
  },
  tr: (call) => filter(call, [], call.args.includes('\\n')),
  base64: ({ args, input, scope }) => {
    const { operands, has } = readArguments(args);
    touch('read', operands, scope);
    scope.spend(input.length);
    return has('-d -D --decode') && !input.includes(UNKNOWN)
      ? Buffer.from(input, 'base64').toString()
      : undefined;
  },
  'grep egrep fgrep rg ag ack sed awk gawk jq yq': search,
  'tar zip 7z': ({ args, scope }) => {
    const { operands, values } = readArguments(args, '-C --directory --exclude');
    const excluded = operands.length - (args.includes('-x') ? args.length - args.indexOf('-x') - 1 : 0);
    touch('read', operands.slice(0, Math.max(2, excluded)), scope);
    mention(values('-C --directory --file'), scope);
  },
  tee: ({ args, input, scope }) => {
    const { operands } = readArguments(args);
    touch('write', operands, scope);
    for (const file of operands) scope.writeFile(file, input);
    return input;
  },
  'cp mv scp rsync install ln copy-item move-item': copy,
  'chmod chown chgrp': ({ name, args, scope }) => {
    const { operands, has } = readArguments(args);
    mention(operands, scope);
    if (!has('-R --recursive')) return;
    if (name === 'chmod' && WORLD_WRITABLE.test(operands[0] ?? '')) scope.flag('opensPermissions');
    const folders = operands.map((path) => emptiedBy(scope.resolve(path)));
    // Taking one's own home back with chown is a common repair.
    const changesHome = name === 'chmod' && folders.some((folder) => holds(folder, scope.places.home));
    if (changesHome || folders.some(isSystem)) scope.flag('breaksPermissions');
  },
};

export function touch(access: 'read' | 'write', paths: readonly string[], scope: Scope): void {
  for (const path of paths) scope.flag(accessRisk(access, scope.resolve(path), scope.places));
}

/** For arguments that may be paths, put to a use that is not known: `FILE`, `--option=FILE`, `FILE:MOUNT`. */
export function mention(args: readonly string[], scope: Scope): void {
  const { places } = scope;
  for (const word of args) {
    const text = word.replace(/^[\w-]+=|^-\w(?=\/)|^file:/, '').replace(/(?<=..):.*/s, '');
    if (text === '' || text[0] === '-') continue;
    // With a space in it, a quoted `~/…` is the start of a sentence.
    const path = text.includes(' ') ? scope.resolve(text) : places.locate(text, scope.cwd);
    if (isShadows(path, places)) scope.flag('touchesShadow');
    // A bare word such as `secrets` is more often a subcommand than a file.
    else if (/[./]/.test(text) && isSecretPath(path, places.cwd)) scope.flag('passesSecretFile');
  }
}

/** The first operand is a pattern or a program, unless an option gave that. */
function search(call: Call): string | undefined {
  const { name, args } = call;
  const isJson = name === 'jq' || name === 'yq';
  const valued = isJson ? '-f' : name.endsWith('awk') ? '-f -F -v' : SEARCH_OPTIONS;
  // The empty word is the backup suffix of macOS's `sed -i ''`.
  const words = name === 'sed' ? args.filter(Boolean) : args;
  const { operands, has, values } = readArguments(words, valued);
  const hasPattern = has('-f --file --regexp --expression --files') || values('-e').length > 0;
  const onlyExcludes = /grep$|^rg$/.test(name) && has('-v --invert-match') && !has('-c -l -L -q');
  return filter(call, [...values('-f --file'), ...operands.slice(hasPattern ? 0 : 1)], onlyExcludes);
}

/** Names that are only sorted, or lose a few of their number, are as much at risk as before. */
function filter(
  { input, scope }: Call,
  paths: readonly string[],
  keepsNearlyAll: boolean,
): string | undefined {
  touch('read', paths, scope);
  return keepsNearlyAll && paths.length === 0 ? input : undefined;
}

function copy({ name, args, scope }: Call): void {
  const valued = name === 'rsync' ? '-e --exclude --include --filter' : name === 'scp' ? '-i -o -P -F' : '-t';
  const { operands, options, has, values } = readArguments(args, valued);
  const [folder] = values('-t --target-directory');
  const target = folder ?? operands.at(-1) ?? UNKNOWN;
  const sources = folder ? operands : operands.slice(0, -1);
  touch('read', sources, scope);
  // Making a secret file, as in `cp .env.example .env`, gives nothing away.
  const risk = accessRisk('write', scope.resolve(target), scope.places);
  if (risk !== 'secretFile') scope.flag(risk);
  if (scope.readFile(sources[0] ?? UNKNOWN) === DOWNLOAD) scope.writeFile(target, DOWNLOAD);
  if (name === 'mv' || name === 'move-item') remove(sources, scope, 'moves');
  const mirrors = name === 'rsync' && [...options.keys()].some((option) => option.startsWith('--del'));
  if (mirrors && !has('-n --dry-run') && sources.some((source) => /(?:\/|^\.|\/\.)$/.test(source))) {
    remove([target], scope, 'moves');
  }
}
