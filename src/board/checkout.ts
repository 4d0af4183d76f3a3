// A temporary checkout of one commit, which holds nothing else.
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { isAlive } from '../alive.ts';
import { git, tryGit } from '../git.ts';
import { listOf, refusal } from './standing.ts';

const PREFIX = 'shadow-accept-';

export async function inCleanCheckout<Result>(
  root: string,
  commit: string,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  for (const name of readdirSync(tmpdir())) {
    const pid = name.startsWith(PREFIX) ? Number.parseInt(name.slice(PREFIX.length), 10) : 0;
    if (pid > 0 && !isAlive(pid)) discard(join(tmpdir(), name));
  }
  const folder = realpathSync(mkdtempSync(join(tmpdir(), `${PREFIX}${process.pid}-`)));
  try {
    checkOut(root, commit, folder);
    return await work(folder);
  } finally {
    discard(folder);
  }
}

/** A clone, not a worktree, so that the user's repository has nothing to clean up and a proof cannot move its refs. */
function checkOut(root: string, commit: string, folder: string): void {
  const settings = [
    'clone.defaultRemoteName=origin',
    `remote.origin.pushurl=${devNull}`,
    // The files must be the commit's own, whatever `git replace` has put in its place.
    'core.useReplaceRefs=false',
  ].map((setting) => `--config=${setting}`);
  const template = borrowingFrom(root, join(folder, 'template'));
  // A plain clone would lack `main`, and call the user's unpushed `main` by the name `origin/main`.
  git(root, [
    'clone',
    '-q',
    '--shared',
    '--mirror',
    `--template=${template}`,
    ...settings,
    '--',
    root,
    join(folder, '.git'),
  ]);
  rmSync(template, { recursive: true });
  git(folder, ['config', 'core.bare', 'false']);
  // It is uncommitted work.
  tryGit(folder, ['update-ref', '-d', 'refs/stash']);
  git(folder, ['checkout', '-q', '--detach', commit]);
  // Git leaves out the files that a partial clone never fetched, and still exits 0.
  const absent = git(folder, ['ls-files', '--deleted']);
  if (absent) {
    const nothing = git(root, ['hash-object', '-t', 'tree', '--stdin'], { input: '' });
    throw refusal(
      `this clone has not fetched all of HEAD: it lacks ${listOf(absent.split('\n'))}`,
      `fetch the rest with \`git diff --shortstat ${nothing} HEAD\`, and accept again`,
    );
  }
  checkOutSubmodules(root, folder);
  copyExcludes(root, folder);
}

/** From a shallow clone Git copies objects in spite of `--shared`, and fails on any that a partial one lacks. */
function borrowingFrom(root: string, template: string): string {
  mkdirSync(join(template, 'objects', 'info'), { recursive: true });
  const shallow = gitPath(root, 'shallow');
  if (existsSync(shallow)) {
    copyFileSync(shallow, join(template, 'shallow'));
    writeFileSync(join(template, 'objects', 'info', 'alternates'), `${gitPath(root, 'objects')}\n`);
  }
  return template;
}

function gitPath(root: string, name: string): string {
  return resolve(root, git(root, ['rev-parse', '--git-path', name]));
}

/** What the user's own clone ignores is ignored here too, as is what Python leaves beside any module that it imports. */
function copyExcludes(root: string, folder: string): void {
  const named = tryGit(root, ['config', '--path', 'core.excludesFile']);
  if (named) git(folder, ['config', 'core.excludesFile', resolve(root, named)]);
  const [theirs, ours] = [gitPath(root, 'info/exclude'), gitPath(folder, 'info/exclude')];
  mkdirSync(dirname(ours), { recursive: true });
  writeFileSync(ours, `__pycache__/\n${existsSync(theirs) ? readFileSync(theirs, 'utf8') : ''}`);
}

function checkOutSubmodules(root: string, folder: string): void {
  if (!existsSync(join(folder, '.gitmodules'))) return;
  const listed = tryGit(folder, ['config', '-f', '.gitmodules', '--get-regexp', '\\.path$']) ?? '';
  for (const [, name, path = ''] of listed.matchAll(/^(submodule\..+?)\.path (.+)$/gm)) {
    // From the user's own copy. One that they never fetched stays empty here too.
    if (!existsSync(join(root, path, '.git'))) continue;
    git(folder, ['config', `${name}.url`, join(root, path)]);
    git(folder, ['submodule', 'update', '-q', '--init', '--', path], { env: { GIT_ALLOW_PROTOCOL: 'file' } });
    checkOutSubmodules(join(root, path), join(folder, path));
    if (existsSync(join(folder, path, '.git'))) copyExcludes(join(root, path), join(folder, path));
  }
}

function discard(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true, maxRetries: 2 });
  } catch {
    // Another user's, or made read-only by a tool. Each run has a new folder, so it is in no one's way.
  }
}
