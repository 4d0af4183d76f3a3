// A project is its Git repository: the same from any worktree, subfolder or clone, and unlike a namesake.
import { existsSync, mkdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { sha256 } from '#crypto';
import { ifWritable, replaceFile } from '../files.ts';
import { tryGit } from '../git.ts';
import { Clones, type Depth, originName, originUrl } from './origin.ts';

export interface Checkout {
  /** The top of the worktree, or outside Git the folder itself. */
  root: string;
  /** The top of the repository's main worktree. */
  main: string;
  gitFolder?: string;
}

/** Looks only at the file system, since a hook cannot afford to start git. */
export function findCheckout(folder: string): Checkout {
  // A folder that is gone, or is another machine's, is in no repository of ours.
  if (!existsSync(folder)) return { root: folder, main: folder };
  for (let root = resolve(folder); ; root = dirname(root)) {
    const gitFolder = sharedGitFolder(join(root, '.git'));
    if (gitFolder)
      return { root, main: basename(gitFolder) === '.git' ? dirname(gitFolder) : root, gitFolder };
    if (root === dirname(root)) return { root: resolve(folder), main: realpathSync(folder) };
  }
}

/** gitrepository-layout(5): in a linked worktree `.git` is a file, and `commondir` leads on from there. */
function sharedGitFolder(dotGit: string): string | undefined {
  if (!existsSync(dotGit)) return undefined;
  const own = ownGitFolder(dotGit);
  const shared = existsSync(join(own, 'commondir')) ? pointer(join(own, 'commondir')) : own;
  return existsSync(join(shared, 'HEAD')) ? realpathSync(shared) : undefined;
}

function ownGitFolder(dotGit: string): string {
  return statSync(dotGit).isFile() ? pointer(dotGit) : dotGit;
}

function pointer(file: string): string {
  return resolve(
    dirname(file),
    readFileSync(file, 'utf8')
      .replace(/^gitdir: /, '')
      .trim(),
  );
}

/** The branch that is checked out in a worktree. With reftable, HEAD names only the stand-in `.invalid`. */
export function branchAt(root: string): string | undefined {
  const head = existsSync(join(root, '.git')) && join(ownGitFolder(join(root, '.git')), 'HEAD');
  return head && existsSync(head)
    ? /^ref: refs\/heads\/([^.].*)/.exec(readFileSync(head, 'utf8'))?.[1]
    : undefined;
}

/**
 * The repository's first commit. With no commit, or no repository, a hash of the folder's path stands in.
 * A shallow clone takes the id of a whole one, if this machine has seen it. A clone keeps the id that it first got.
 */
export function projectId(checkout: Checkout, home: string): string {
  const { root, gitFolder } = checkout;
  const byPath = pathId(checkout);
  if (!gitFolder) return byPath;
  // Another repository made in the same place has another inode or birth time.
  const { ino, birthtimeMs } = statSync(gitFolder);
  const cache = join(home, 'projects', sha256(`${gitFolder}\n${ino}\n${birthtimeMs}`).slice(0, 32));
  if (existsSync(cache)) return readFileSync(cache, 'utf8');

  const roots = tryGit(root, ['rev-list', '--first-parent', '--max-parents=0', 'HEAD'], { timeout: 3000 });
  const commit = /^[0-9a-f]{40,}/.exec(roots ?? '')?.[0];
  if (!commit) return byPath;
  const [depth, clones] = [depthOf(gitFolder), clonesOf(checkout, home)];
  const [whole, another] = depth === 'shallow' ? (clones?.ids('whole') ?? []) : [];
  const id = whole && !another ? whole : `git:${commit}`;
  clones?.note(id, depth);
  ifWritable(() => {
    mkdirSync(dirname(cache), { recursive: true, mode: 0o700 });
    replaceFile(cache, id);
  });
  return id;
}

function pathId({ main }: Checkout): string {
  return `path:${sha256(main).slice(0, 32)}`;
}

/**
 * Every id that the project's events may carry, its own first. It had another before its first commit, and a shallow
 * clone may have had to use a third.
 */
export function projectIds(checkout: Checkout, home: string): [string, ...string[]] {
  const id = projectId(checkout, home);
  if (!id.startsWith('git:') || !checkout.gitFolder) return [id];
  const clones = clonesOf(checkout, home);
  if (!clones) return [id, pathId(checkout)];
  clones.note(id, depthOf(checkout.gitFolder));
  const [shallow, whole] = [clones.ids('shallow'), clones.ids('whole')];
  // Two histories have had this origin, so there is no telling which a shallow clone was cut from.
  const kin = whole.length > 1 ? [] : [...whole, ...shallow];
  return [id, ...kin.filter((other) => other !== id), pathId(checkout)];
}

function clonesOf({ main, gitFolder }: Checkout, home: string): Clones | undefined {
  const url = gitFolder && originUrl(gitFolder);
  return url ? new Clones(home, originName(url, main)) : undefined;
}

export function depthOf(gitFolder: string): Depth {
  return existsSync(join(gitFolder, 'shallow')) ? 'shallow' : 'whole';
}
