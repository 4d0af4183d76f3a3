// Where a repository's plan is, and what it is called.
import { existsSync, lstatSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { sha256 } from '#crypto';
import { ShadowError } from '../error.ts';
import { replaceFile } from '../files.ts';
import { tryGit } from '../git.ts';
import { originName } from '../ledger/origin.ts';
import { findCheckout } from '../ledger/project.ts';
import { isWithin } from '../paths.ts';

export const PLAN_FILE = 'PLAN.md';

export interface Repository {
  /** The caller's own worktree. */
  root: string;
  main: string;
  gitFolder: string;
  /** As `host/path`, so that every way to spell it gives one name. */
  origin?: string;
  mayBeSparse: boolean;
}

export interface Place {
  path: string;
  /** Within the repository, or for a private plan within the folder of plans. */
  relative: string;
  isPrivate: boolean;
  /** The same in every clone and worktree. */
  entity: string;
  /** The same for one repository on this disk, even when it is moved or gains an origin. */
  key: string;
  /** Unknown for a private plan that no repository has used yet. */
  repository?: Repository;
}

const isThere = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

export function repositoryAt(folder: string): Repository | undefined {
  if (!existsSync(folder)) return undefined;
  const { root, main, gitFolder } = findCheckout(realpathSync(folder));
  if (!gitFolder) return undefined;
  // Most of the cost of `status` in a repository with no remote would be starting Git to hear that.
  const config = readFileSync(join(gitFolder, 'config'), 'utf8');
  const mayHaveOrigin = /origin|include/i.test(config);
  const mayBeSparse = /sparse|worktreeConfig/i.test(config);
  const url = mayHaveOrigin ? tryGit(root, ['config', '--get', 'remote.origin.url']) : undefined;
  return { root, main, gitFolder, origin: url ? originName(url, main) : undefined, mayBeSparse };
}

/** The repository's own plan comes before a private one. A worktree that lacks it uses the main worktree's. */
export function findPlace(folder: string, home: string): Place | undefined {
  const repository = repositoryAt(folder);
  if (!repository) return undefined;
  const shared = [repository.root, repository.main].map((top) => join(top, PLAN_FILE)).find(isThere);
  if (shared) return sharedPlace(repository, shared, PLAN_FILE);
  const path = privatePaths(repository, home).find((path) => isThere(path) && mayUse(repository, path));
  return path ? privatePlace(path, repository) : undefined;
}

export function requirePlace(folder: string, home: string): Place {
  const place = findPlace(folder, home);
  if (place) return place;
  throw repositoryAt(folder)
    ? new ShadowError(
        'PLAN_MISSING',
        `the repository at ${folder} has no plan`,
        'run `shadow init --here` at its root',
      )
    : new ShadowError(
        'PLAN_MISSING',
        `${folder} is not in a Git repository`,
        'go to the project, or name it with --repo',
      );
}

/** For a plan that is known by its path. `root` is the repository of a private one. */
export function placeOf(path: string, home: string, root?: string | null): Place {
  const holder = isWithin(join(home, 'plans'), path) ? undefined : repositoryAt(dirname(path));
  if (!holder) return privatePlace(path, root ? repositoryAt(root) : undefined);
  const real = join(realpathSync(dirname(path)), basename(path));
  return sharedPlace(holder, real, relative(holder.root, real).replaceAll(sep, '/'));
}

/** Another plan of the same checkout as `top`. */
export function nestedPlace(top: Place, relative: string): Place {
  return sharedPlace(top.repository as Repository, join(dirname(top.path), relative), relative);
}

export const isNested = ({ isPrivate, relative }: Place): boolean => !isPrivate && relative !== PLAN_FILE;

function sharedPlace(repository: Repository, path: string, relative: string): Place {
  const { origin, gitFolder } = repository;
  const { ino, birthtimeMs } = statSync(gitFolder);
  const entity = sha256(`${origin ?? `local-git:${gitFolder}`}\0${relative}`);
  return {
    path,
    relative,
    isPrivate: false,
    entity,
    key: `${ino} ${birthtimeMs || gitFolder} ${relative}`,
    repository,
  };
}

function privatePlace(path: string, repository: Repository | undefined): Place {
  const relative = `${basename(dirname(path))}/${basename(path)}`;
  const entity = sha256(`local-plan:${dirname(dirname(path))}\0${relative}`);
  return { path, relative, isPrivate: true, entity, key: path, repository };
}

export function slugOf(name: string): string {
  const slug = name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');
  return (slug.length < 3 ? `project-${slug}` : slug).slice(0, 48).replace(/-$/, '');
}

/** By folder name, by the origin's name, and under a name that no namesake shares. */
function privatePaths({ main, origin, gitFolder }: Repository, home: string): string[] {
  const own = slugOf(basename(main));
  const slugs = [
    own,
    ...(origin ? [slugOf(basename(origin))] : []),
    `${own}-${sha256(gitFolder).slice(0, 8)}`,
  ];
  return slugs.map((slug) => join(home, 'plans', slug, PLAN_FILE));
}

export function freePrivatePath(repository: Repository, home: string): string {
  const paths = privatePaths(repository, home);
  return (isThere(paths[0] as string) ? paths.at(-1) : paths[0]) as string;
}

/** Beside a private plan, it names the repository that the plan belongs to. */
const ownerFile = (path: string): string => join(dirname(path), 'repository');

function mayUse({ origin, gitFolder }: Repository, path: string): boolean {
  if (!existsSync(ownerFile(path))) return true;
  const [ownerFolder, ownerOrigin] = readFileSync(ownerFile(path), 'utf8').split('\n');
  return ownerFolder === gitFolder || ownerOrigin === origin;
}

export function bindPrivatePlan({ path, isPrivate, repository }: Place): void {
  if (!isPrivate || !repository || existsSync(ownerFile(path))) return;
  replaceFile(ownerFile(path), `${repository.gitFolder}\n${repository.origin ?? ''}\n`);
}
