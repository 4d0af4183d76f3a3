// What to do about a proof that did not pass, going by how the clean checkout differs from the user's own shell.
import type { ErrorCode } from '../error.ts';
import { tryGit } from '../git.ts';
import { unexpandedIn } from './plan/words.ts';
import { listOf } from './standing.ts';

const NAME_A_SETUP = '`- Setup: COMMAND` in the Brief';

const STEPS: Partial<Record<ErrorCode, string>> = {
  PROOF_FAILED: 'fix it, commit, and accept again',
  PROOF_TIMEOUT: 'make it quicker, or raise --timeout-seconds',
  PROOF_DIRTY: 'have the proof leave the checkout as it was, or add its output to .gitignore',
  PROGRAM_MISSING: "install it, or commit it; for a shell's own words, such as cd, write bash -c '…'",
  SETUP_FAILED: `fix the install, or name another with ${NAME_A_SETUP}`,
};

interface Attempt {
  root: string;
  /** The plan's path within the repository. */
  relative: string;
  command: string;
  setup: string | null;
}

export function adviceOn(code: ErrorCode, { root, relative, command, setup }: Attempt): string {
  const status = ['--no-optional-locks', 'status', '--porcelain', '-z', '--ignored=matching', '-unormal'];
  const entries =
    tryGit(root, [...status, '--', '.', `:!${relative}`])
      ?.split('\0')
      .filter(Boolean) ?? [];
  const ignored = entries.filter((entry) => entry.startsWith('!! '));
  const mayLack = setup === null && (code === 'PROOF_FAILED' || code === 'PROGRAM_MISSING');
  const unexpanded = code === 'PROOF_FAILED' && unexpandedIn(command);
  return [
    STEPS[code],
    entries.length > ignored.length && 'your uncommitted changes were not tested',
    mayLack &&
      ignored.length > 0 &&
      `nothing was installed, so if it needs ${listOf(ignored.map((entry) => entry.slice(3)))}, make that with ${NAME_A_SETUP}`,
    unexpanded && `no shell expanded ${unexpanded}: for that, write bash -c '…'`,
  ]
    .filter(Boolean)
    .join('; ');
}
