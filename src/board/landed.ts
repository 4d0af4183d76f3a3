// Whether proven commits have reached the main branch, by merge or by squash.
import { tryGit } from '../git.ts';

const MAIN_BRANCHES = [
  'refs/remotes/origin/HEAD',
  ...['main', 'master', 'trunk'].flatMap((name) => [`refs/heads/${name}`, `refs/remotes/origin/${name}`]),
];

/** How many commits are looked for among squashes, and among how many. Each look starts Git. */
const MAX_SQUASHED = 10;
const MAX_CANDIDATES = 5;

/** Give the newest first. A commit is left out where that cannot be told. */
export function landedOf(root: string, commits: string[]): Map<string, boolean> {
  const landed = new Map<string, boolean>();
  const tips =
    commits.length > 0
      ? tryGit(root, ['for-each-ref', '--format=%(objectname)', ...MAIN_BRANCHES])
      : undefined;
  if (!tips) return landed;
  const mains = [...new Set(tips.split('\n'))];
  const asked = (args: string[], lines: string[]): string[] =>
    tryGit(root, args, { input: `${lines.join('\n')}\n` })?.split('\n') ?? [];
  const present = asked(['cat-file', '--batch-check=%(objectname)'], [...new Set(commits)]).filter(
    (line) => !line.includes(' '),
  );
  const outside = new Set(asked(['rev-list', '--stdin'], [...present, ...mains.map((tip) => `^${tip}`)]));
  let looks = MAX_SQUASHED;
  for (const commit of present) {
    if (!outside.has(commit)) landed.set(commit, true);
    else if (looks-- > 0)
      landed.set(
        commit,
        mains.some((main) => isSquashedInto(root, commit, main)),
      );
  }
  return landed;
}

/** True if merging it would add nothing to the branch, as it is now or as it was just after touching the same files. */
function isSquashedInto(root: string, commit: string, main: string): boolean {
  const files = tryGit(root, ['diff', '--name-only', '-z', `${main}...${commit}`])
    ?.split('\0')
    .filter(Boolean)
    .slice(0, 100);
  if (!files) return false;
  const touching = tryGit(root, [
    '--literal-pathspecs',
    'log',
    '--first-parent',
    '--format=%H %T',
    `${commit}..${main}`,
    '--',
    ...files,
  ]);
  const candidates = touching?.split('\n').filter(Boolean) ?? [];
  return [...new Set([...candidates.slice(-MAX_CANDIDATES), ...candidates.slice(0, 1)])].some((candidate) => {
    const [at = '', tree] = candidate.split(' ');
    return tryGit(root, ['merge-tree', '--write-tree', at, commit]) === tree;
  });
}
