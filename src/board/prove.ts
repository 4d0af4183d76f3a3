// Runs a proof on one commit, in a checkout that holds nothing else.
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import type { ErrorCode } from '../error.ts';
import { git, outsideGit, runGit } from '../git.ts';
import { isWithin } from '../paths.ts';
import { inCleanCheckout } from './checkout.ts';
import { installIn } from './lockfiles.ts';
import { splitVariables } from './plan/words.ts';
import { type Run, runToEnd } from './process.ts';
import { listOf, refusal } from './standing.ts';

const SEARCH_PATHS = /^(|PYTHON|NODE_|CLASS|LD_LIBRARY_)PATH$|^(RUBY|PERL5)LIB$/i;

export interface Trial {
  root: string;
  commit: string;
  /** The plan's path within the repository: the proof runs beside it. */
  relative: string;
  argv: string[];
  /** The Brief's. */
  setup: string | undefined;
  /** For the setup and for the proof, each. */
  seconds: number;
  progress?: (text: string) => void;
}

export interface Verdict {
  setup: string | null;
  output: string;
  failure?: { code: ErrorCode; cause: string };
}

export function prove(trial: Trial): Promise<Verdict> {
  return inCleanCheckout(trial.root, trial.commit, (folder) => runIn(folder, trial));
}

/** A search path into the working tree would find uncommitted work. Ignored folders hold tools, and stay. */
function environmentIn(folder: string, root: string): NodeJS.ProcessEnv {
  const moved = (entry: string): string => {
    const real = isAbsolute(entry) && existsSync(entry) ? realpathSync(entry) : '';
    if (real === root) return folder;
    const isWork = isWithin(root, real) && !runGit(root, ['check-ignore', '-q', '--', real]).ok;
    return isWork ? folder + real.slice(root.length) : entry;
  };
  const env = outsideGit();
  for (const name of Object.keys(env).filter((name) => SEARCH_PATHS.test(name)))
    env[name] = env[name]?.split(delimiter).map(moved).join(delimiter);
  return env;
}

async function runIn(
  folder: string,
  { root, commit, relative, argv, setup: written, seconds, progress }: Trial,
): Promise<Verdict> {
  const cwd = join(folder, dirname(relative));
  if (!existsSync(cwd))
    throw refusal(
      `HEAD has no folder ${dirname(relative)} to run the proof in`,
      'commit the work, and accept again',
    );
  const env = environmentIn(folder, root);
  const installed = [cwd, folder]
    .map((at) => ({ at, command: installIn(at) }))
    .find(({ command }) => command);
  const setup = written ? (/^none$/i.test(written) ? null : written) : (installed?.command ?? null);
  const changes = (): string[] =>
    git(folder, ['status', '--porcelain', '--untracked-files=normal']).split('\n').filter(Boolean);
  const failed = ({ output }: Run, code: ErrorCode, cause: string): Verdict => ({
    setup,
    output,
    failure: { code, cause },
  });
  const names = (lines: string[]): string => listOf(lines.map((line) => line.slice(3)));

  let expected: string[] = [];
  if (setup) {
    progress?.(`Setting up: ${setup}`);
    const run = await runToEnd(setup, (!written && installed?.at) || cwd, env, seconds * 1000);
    if (run.ending === 'timeout')
      return failed(run, 'PROOF_TIMEOUT', `the setup \`${setup}\` timed out after ${seconds} s`);
    if (run.ending !== 'passed')
      return failed(run, 'SETUP_FAILED', `the setup \`${setup}\` failed (${run.detail})`);
    expected = changes();
    const edited = expected.filter((line) => !line.startsWith('??'));
    if (edited.length > 0)
      return failed(run, 'SETUP_FAILED', `the setup changed committed files: ${names(edited)}`);
  }

  const { variables, command } = splitVariables(argv);
  progress?.(`Proving: ${command[0]}`);
  const run = await runToEnd(command, cwd, { ...env, ...variables }, seconds * 1000);
  if (run.ending === 'missing')
    return failed(run, 'PROGRAM_MISSING', `the program \`${command[0]}\` ${run.detail}`);
  if (run.ending === 'timeout') return failed(run, 'PROOF_TIMEOUT', `the proof timed out after ${seconds} s`);
  if (run.ending === 'failed') return failed(run, 'PROOF_FAILED', `the proof failed (${run.detail})`);
  const left = changes().filter((line) => !expected.includes(line));
  if (left.length > 0)
    return failed(
      run,
      'PROOF_DIRTY',
      `the proof changed or left files that Git does not ignore: ${names(left)}`,
    );
  if (git(folder, ['rev-parse', 'HEAD']) !== commit)
    return failed(run, 'PROOF_DIRTY', 'the proof moved HEAD');
  return { setup, output: run.output };
}
