import { CommanderError, InvalidArgumentError, Command as Program } from 'commander';
import { messageOf, ShadowError } from '../error.ts';
import { explainFileError } from '../files.ts';
import { Context } from '../operations/context.ts';
import { bindOperations } from '../operations/index.ts';
import { checkOutput } from '../operations/output.ts';
import { refreshRuntime } from '../record/setup/runtime.ts';
import { VERSION } from '../version.ts';
import type { Command } from './command.ts';
import { COMMANDS, PARENTS } from './commands.ts';
import { Progress, paint, printable, warn } from './terminal.ts';

const EXIT_CODES: Record<string, number> = { USAGE: 2, PLAN_MISSING: 2, INPUT_UNREADABLE: 3 };

const isNamed = ({ usage }: Command): boolean => usage.split(' ')[0] === process.argv[2];

function declare(program: Program, group: string, command: Command): void {
  const [first = '', ...rest] = command.usage.split(' ');
  const about = PARENTS[first];
  const parent = about
    ? (program.commands.find((known) => known.name() === first) ??
      program.command(first).description(about).helpGroup(group))
    : program;
  const declared = parent
    .command(about ? rest.join(' ') : command.usage, { isDefault: command.isDefault })
    .description(command.summary)
    .allowUnknownOption(command.takesAnyText === true)
    .helpGroup(group)
    .addHelpText('after', `${variablesOf(command)}\nExample:\n  ${command.example}`);
  // A word after the parent is more likely a misspelt command than an argument of this one.
  if (command.isDefault) declared.showHelpAfterError(`Run \`shadow ${first} --help\` to see its commands.`);
  for (const [flags, meaning] of Object.entries(command.options ?? {})) declared.option(flags, meaning);
  for (const option of declared.options) {
    const isList = option.variadic || command.lists?.includes(option.name()) === true;
    if (option.required) option.argParser(valueReader(declared, isList));
  }
  declared.option('--json', 'print one JSON value').action(() => run(command, declared));
}

type Value = string | string[];

/** Commander would keep the last of two values, and take the next option for a value that was left out. */
function valueReader({ options }: Program, isList: boolean): (value: string, before?: Value) => Value {
  return (value, before) => {
    if (options.some(({ long }) => long === value) && process.argv.includes(value))
      throw new InvalidArgumentError('That is the next option, so the value is missing.');
    if (isList) return [before ?? [], value].flat();
    if (before === undefined || before === value) return value;
    throw new InvalidArgumentError('The option was given already, and takes one value.');
  };
}

function variablesOf({ variables }: Command): string {
  const lines = Object.entries(variables ?? {}).map(([name, meaning]) => `  ${name}\n    ${meaning}\n`);
  return variables ? `\nEnvironment:\n${lines.join('')}` : '';
}

async function run(command: Command, parsed: Program): Promise<void> {
  const progress = new Progress();
  const context = new Context({ progress: progress.show, warn });
  const options = parsed.opts();
  refreshRuntime(context.home);
  try {
    // Some commands write the file themselves.
    checkOutput(options, context.home);
    const handle = await command.load();
    const shadow = bindOperations(context);
    const outcome = await handle({ args: parsed.args, options: options as never, shadow, context });
    progress.clear();
    const { data } = outcome;
    const output = options.json ? (data instanceof Uint8Array ? data : JSON.stringify(data)) : outcome.text();
    const stream = outcome.isFailure && !options.json ? process.stderr : process.stdout;
    if (output) for (const part of [output, '\n']) stream.write(part);
    process.exitCode = outcome.exitCode ?? 0;
  } finally {
    progress.clear();
    await context.close();
  }
}

function report(error: unknown): void {
  const isUsage = error instanceof CommanderError;
  if (isUsage && error.exitCode === 0) return;
  const known = error instanceof ShadowError ? error : undefined;
  const code = isUsage ? 'USAGE' : (known?.code ?? 'UNEXPECTED');
  const [message, hint] = [messageOf(error), known?.hint ?? null];
  process.exitCode = EXIT_CODES[code] ?? 1;
  if (process.argv.includes('--json')) {
    process.stdout.write(`${JSON.stringify({ ok: false, reason: message, code, hint })}\n`);
  }
  // Commander has already said what was wrong.
  if (isUsage) return;
  const detail = known ? `Next: ${hint}` : String((error as Error).stack);
  // Scripts written for the board expect its verb there.
  const verb = COMMANDS.Board?.some(isNamed) ? ` ${process.argv[2]}` : '';
  process.stderr.write(`${paint('red', `shadow${verb}:`)} ${printable(message)}\n${printable(detail)}\n`);
}

/** Never rejects. Returns whether a command ran to its end. */
export async function runCommand(): Promise<boolean> {
  // `shadow sessions | head` closes the pipe early, which is no failure.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    process.stderr.write(`shadow: cannot write the output: ${error.message}\n`);
    process.exit(1);
  });
  const program = new Program('shadow')
    .description('The system of record for AI agents.')
    .version(VERSION)
    .showHelpAfterError('Add --help to see how it is used.')
    .addHelpText('after', '\nExample:\n  shadow attach claude-code')
    .exitOverride();
  const all = Object.entries(COMMANDS).flatMap(([group, list]) =>
    list.map((command) => ({ group, command })),
  );
  // Declaring them all takes 3 ms, and only help and a misspelling need that.
  const named = all.filter(({ command }) => isNamed(command));
  for (const { group, command } of named.length > 0 ? named : all) declare(program, `${group}:`, command);
  try {
    await program.parseAsync(process.argv.length > 2 ? process.argv : [...process.argv, '--help']);
    return true;
  } catch (error) {
    report(explainFileError(error));
    return false;
  }
}
