// Two branches that accept different rows change neighbouring lines and the same end of Progress, which Git alone
// calls a conflict. This merge driver takes the acceptances out, lets Git merge the rest, and puts them back.
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runGit, tryGit } from '../git.ts';
import { identityOf } from './pins.ts';
import type { Place } from './place.ts';
import { PlanEditor } from './plan/editor.ts';
import { decode, readPlanBytes } from './plan/file.ts';
import { quoteWord } from './plan/words.ts';

const DRIVER = 'shadow-plan';
const ACCEPTED = /^\s*[-*+] +(\d{4}-\S+Z ~[0-9a-z]{4} PROOF .*)$/;

export const DRIVER_NOTICE = `so that acceptances merge cleanly, the plan now has the merge driver ${DRIVER}, in .git/config and .git/info/attributes; for Git's own merge, change that attribute to merge=text`;

/**
 * In this clone's own settings, and only where there is a branch to merge and the user has chosen no driver. If Shadow
 * is gone, Git merges. True the first time.
 */
export function useMergeDriver({ repository, relative }: Place): boolean {
  const cli = join(import.meta.dirname, 'cli.cjs');
  if (!repository || !existsSync(cli)) return false;
  const { root, gitFolder } = repository;
  const chosen = tryGit(root, ['check-attr', 'merge', '--', relative])?.split(': ').at(-1);
  if (chosen !== 'unspecified' && chosen !== DRIVER) return false;
  if (!tryGit(root, ['for-each-ref', '--count=2', 'refs/heads', 'refs/remotes'])?.includes('\n'))
    return false;
  const ours = [process.execPath, cli].map(quoteWord).join(' ').replaceAll('%', '%%');
  const command = `${ours} merge-plan %O %A %B 2>/dev/null || git merge-file -L ours -L base -L theirs %A %O %B`;
  if (tryGit(root, ['config', `merge.${DRIVER}.driver`, command]) === undefined || chosen === DRIVER)
    return false;
  mkdirSync(join(gitFolder, 'info'), { recursive: true });
  appendFileSync(
    join(gitFolder, 'info', 'attributes'),
    `\n${JSON.stringify(`/${relative}`)} merge=${DRIVER}\n`,
  );
  return true;
}

/** Writes the result to `ours`. False, with nothing written, if something else conflicts. */
export function mergePlans(base: string, ours: string, theirs: string): boolean {
  const versions = [ours, base, theirs].map(readPlanBytes);
  const linesOf = (bytes: Buffer): string[] => decode(bytes).split(/\r\n?|\n/);
  const editors = versions.map((bytes) => new PlanEditor(bytes));
  const old = new Set(linesOf(versions[1] as Buffer));
  const completedIn = ({ plan }: PlanEditor): string[] =>
    plan.rows.filter(({ state }) => state === 'completed').map(identityOf);
  const before = new Set(completedIn(editors[1] as PlanEditor));
  const completed = new Set(editors.flatMap(completedIn).filter((identity) => !before.has(identity)));

  const entries = new Set<string>();
  for (const [at, editor] of editors.entries()) {
    for (const row of editor.plan.rows) if (completed.has(identityOf(row))) editor.complete(row);
    for (const [index, line] of linesOf(versions[at] as Buffer).entries()) {
      const entry = old.has(line) ? undefined : ACCEPTED.exec(line)?.[1];
      if (entry === undefined) continue;
      entries.add(entry);
      editor.remove(index + 1);
    }
  }

  const folder = mkdtempSync(join(tmpdir(), 'shadow-merge-'));
  try {
    for (const [at, { bytes }] of editors.entries()) writeFileSync(join(folder, String(at)), bytes);
    if (!runGit(folder, ['merge-file', '0', '1', '2']).ok) return false;
    const merged = new PlanEditor(readPlanBytes(join(folder, '0')));
    for (const entry of [...entries].sort()) merged.log(entry);
    writeFileSync(ours, merged.bytes);
    return true;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
