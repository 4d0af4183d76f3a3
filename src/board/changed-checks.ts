// Which files that could make a proof easier to pass have changed since the row was claimed.
import { posix } from 'node:path';
import { tryGit } from '../git.ts';
import type { Board } from './board.ts';
import { argvOf, type Row } from './plan/plan.ts';

const CHECK_FILES = [
  // Folders of tests and scripts
  /(^|\/)(tests?|specs?|__tests__|__snapshots__|e2e|fixtures|testdata|scripts?|bin|\.ci|\.github)\//,
  // Tests and scripts elsewhere
  /(^|[/._-])(tests?|specs?|conftest)([._-][^/]*)?$|Tests?\.\w+$|\.(sh|bash|ps1|bat|mk)$/,
  // Settings that say how tests run
  /(^|\/)(package\.json|\.npmrc|[Mm]akefile|[Jj]ustfile|Rakefile|Cargo\.toml)$/,
  /(^|\/)(pyproject\.toml|setup\.cfg|tox\.ini|pytest\.ini|\.mocharc[^/]*|[^/]*\.config\.\w+)$/,
];
const MAX_LISTED = 2000;

export function changedChecks(
  { place }: Board,
  { proof }: Row,
  base: string | null,
  commit: string,
): string[] {
  const root = place.repository?.root ?? '';
  const names = (verb: string, ...args: string[]): string | undefined =>
    tryGit(root, ['--no-replace-objects', verb, '--name-only', '-z', ...args]);
  const changed =
    (base ? names('diff', '--no-renames', base, commit, '--') : undefined) ?? names('ls-tree', '-r', commit);
  const folder = place.isPrivate ? '.' : posix.dirname(place.relative);
  const named = new Set(
    argvOf(proof)
      ?.flatMap((word) => word.split(/[\s;&|<>()='"]+/))
      .map((word) => posix.join(folder, word)),
  );
  const isCheck = (path: string): boolean => named.has(path) || CHECK_FILES.some((kind) => kind.test(path));
  const checks = changed?.split('\0').filter((path) => path && isCheck(path)) ?? [];
  return checks.length > MAX_LISTED
    ? [...checks.slice(0, MAX_LISTED), `and ${checks.length - MAX_LISTED} more`]
    : checks;
}
