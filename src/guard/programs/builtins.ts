/** Commands that change the shell's state or print known text, which later commands may use. */
import { listingOf, UNKNOWN } from '../places.ts';
import { type Call, type Rules, readArguments } from './call.ts';

export const builtins: Rules = {
  'cd pushd chdir set-location': ({ args, scope }) => {
    const [folder = scope.variable('HOME')] = readArguments(args).operands;
    scope.changeFolder((folder === '-' ? scope.variable('OLDPWD') : folder) ?? UNKNOWN);
    return '';
  },
  popd: ({ scope }) => scope.changeFolder(scope.variable('OLDPWD') ?? UNKNOWN),
  pwd: ({ scope }) => scope.variable('PWD'),
  whoami: ({ scope }) => scope.variable('USER'),
  'echo write-output write-host': ({ args }) =>
    `${unescaped(args.join(' ').replace(/^(?:-[neE]+ ){1,3}/, ''))}\n`,
  printenv: ({ args: [name = ''], scope }) => scope.variable(name),
  set: ({ args, scope }) => {
    if (args[0] === '--') scope.assignParameters(args.slice(1));
  },
  printf,
  read: ({ args, input, scope }) => {
    const names = readArguments(args, '-d -n -p -t -u').operands;
    scope.spend(input.length);
    for (const name of names) scope.assign(name, names.length === 1 ? input.trim() : UNKNOWN);
  },
  'which realpath readlink': ({ args }) => readArguments(args).operands.join('\n'),
  dirname: ({ args: [path = UNKNOWN] }) => `${path}/..`,
  ls: ({ args, scope }) => {
    const { operands, has } = readArguments(args);
    if (has('-d') && operands.length > 0) return operands.join('\n');
    if (operands.at(-1)?.includes(UNKNOWN)) return UNKNOWN;
    const folder = scope.resolve(operands.at(-1) ?? '.');
    return folder.join('/') === scope.cwd.join('/') ? '*' : listingOf(folder);
  },
  'eval iex invoke-expression': ({ name, args, input, scope, interpret }) =>
    interpret(args.join(' ') || (name === 'eval' ? '' : input), scope),
  trap: ({ args, scope, interpret }) =>
    interpret(readArguments(args).operands[0] ?? '', scope.deferred('trap')),
  // These look at names, never at what a file holds.
  ': [ test true false stat du df tree eza exa lsd basename export unset alias man help mktemp': () =>
    UNKNOWN,
};

function printf({ args: [format = '', ...values], scope }: Call): string {
  const pieces = format.split(/%[sb]/);
  let output = '';
  let used = 0;
  do {
    scope.spend(format.length);
    output += pieces.reduce((text, piece) => text + (values[used++] ?? '') + piece);
  } while (used > 0 && used < values.length);
  return unescaped(output);
}

function unescaped(text: string): string {
  return text.replaceAll('\\n', '\n').replaceAll('\\0', '\n');
}
