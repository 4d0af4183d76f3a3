// The one way to run Git.
import { ShadowError } from './error.ts';

export interface GitOptions {
  input?: string;
  env?: Record<string, string>;
  /** In milliseconds. */
  timeout?: number;
}

export interface GitResult {
  ok: boolean;
  output: string;
  cause: string;
}

/** For commits that hold nothing of the user's, or where the user has set no name. */
export const AS_SHADOW = {
  GIT_AUTHOR_NAME: 'Shadow',
  GIT_AUTHOR_EMAIL: 'shadow@localhost',
  GIT_COMMITTER_NAME: 'Shadow',
  GIT_COMMITTER_EMAIL: 'shadow@localhost',
};

/** Inside a Git hook these name the hook's repository, whatever the folder. */
export function outsideGit(): NodeJS.ProcessEnv {
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, GIT_COMMON_DIR, GIT_PREFIX, ...env } = process.env;
  return env;
}

export function runGit(cwd: string, args: string[], { env, ...options }: GitOptions = {}): GitResult {
  // Loaded here, since most hooks start no process.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { status, stdout, stderr, error } = spawnSync('git', args, {
    cwd,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    windowsHide: true,
    env: { ...outsideGit(), GIT_TERMINAL_PROMPT: '0', ...env },
    ...options,
  });
  // A remote's address may hold a password.
  const cause = (stderr?.trim() || error?.message || stdout?.trim() || '')
    .replace(/\/\/[^\s/]*@/g, '//')
    .slice(0, 600);
  return { ok: status === 0, output: stdout ?? '', cause };
}

/** What Git printed, less the last newline. Undefined if it failed. */
export function tryGit(cwd: string, args: string[], options?: GitOptions): string | undefined {
  const { ok, output } = runGit(cwd, args, options);
  return ok ? output.replace(/\n$/, '') : undefined;
}

export function git(cwd: string, args: string[], options?: GitOptions): string {
  const { ok, output, cause } = runGit(cwd, args, options);
  if (ok) return output.replace(/\n$/, '');
  throw new ShadowError(
    'GIT_FAILED',
    `git ${args[0]} failed in ${cwd}: ${cause}`,
    'put that right, and try again',
  );
}

/** Undefined before the first commit. */
export function headOf(root: string): string | undefined {
  return tryGit(root, ['rev-parse', '--verify', '-q', 'HEAD']);
}

/** The remote and the ref on it that the current branch tracks. */
export function upstreamOf(root: string): { remote: string; ref: string } | undefined {
  const format = '--format=%(HEAD) %(upstream:remotename) %(upstream:remoteref)';
  const [, remote, ref] =
    /^\* (\S+) (\S+)$/m.exec(tryGit(root, ['for-each-ref', format, 'refs/heads']) ?? '') ?? [];
  return remote && ref ? { remote, ref } : undefined;
}
