// Commits as sources.
import { runGit } from '../../git.ts';
import type { Status } from './source.ts';

/** For each name, the whole id of the commit that it leads to, if the repository has it. Git starts only once. */
export function findCommits(names: string[], root: string): { hash?: string; status: Status }[] {
  const input = names.map((name) => `${name.replace(/\s/g, '?')}^{commit}\n`).join('');
  const lines = runGit(root, ['cat-file', '--batch-check=%(objectname)'], {
    input,
    timeout: 3000,
  }).output.split('\n');
  return names.map((_, nth) => {
    const line = lines[nth];
    // A git that is absent or too slow says nothing about the commit.
    if (!line) return { status: 'unchecked' };
    return /^[0-9a-f]{40,}$/.test(line) ? { hash: line, status: 'fresh' } : { status: 'gone' };
  });
}
