// What follows an acceptance: the plan's edit, the receipt's file, their commit, and the origin's ref.
import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ShadowError } from '../error.ts';
import type { Envelope, Receipt } from '../evidence/receipt.ts';
import { isLink, replaceFile } from '../files.ts';
import { AS_SHADOW, type GitResult, runGit, tryGit } from '../git.ts';
import type { Board } from './board.ts';
import { DRIVER_NOTICE, useMergeDriver } from './merge.ts';
import { Origin } from './origin.ts';
import { identityOf } from './pins.ts';
import { editPlan } from './plan/editor.ts';
import { argvOf, type Row } from './plan/plan.ts';
import { quoteWord } from './plan/words.ts';
import { receiptPath, storedReceipt } from './receipts.ts';

export interface Finished {
  receipt: Receipt;
  /** The commit that holds the plan and the receipt. Null where the plan is not in Git. */
  recordedIn: string | null;
  /** What is left to do. The acceptance stands regardless. */
  warnings: string[];
}

/** Safe to repeat, so a run that was killed after signing is finished by the next. */
export function publish(board: Board, row: Row, leaf: number): Finished {
  const { place } = board;
  const { receipt, envelope } = storedReceipt(board, leaf);
  const warnings: string[] = [];
  const recordedIn = board.locked(() => {
    editPlan(place.path, (editor) => {
      const now = editor.plan.rows.find((candidate) => identityOf(candidate) === receipt.identity);
      if (!now || (now.state === 'completed' && editor.plan.receipts.some(({ id }) => id === row.id))) return;
      editor.complete(now);
      const check =
        argvOf(now.proof)?.map(quoteWord).join(' ') ?? `${receipt.kind} ${receipt.proof.split(' -> ')[0]}`;
      const result = receipt.observation?.replaceAll(' -> ', ' → ') ?? 'pass (accept)';
      editor.log(`${receipt.at.slice(0, 19)}Z ${row.id} PROOF ${check} -> ${result}`);
    });
    return commitPlan(board, receipt, envelope, warnings);
  });
  try {
    Origin.holding(place, receipt.project, row.id)?.update(row.id, (current) =>
      current?.isCompleted
        ? 'keep'
        : { claimedAt: receipt.at, returnBy: receipt.at, ...current, owner: receipt.seat, isCompleted: true },
    );
  } catch (error) {
    if (!(error instanceof ShadowError)) throw error;
    warnings.push(`origin still shows ${row.id} as claimed; repeat this command later: ${error.message}`);
  }
  return { receipt, recordedIn, warnings };
}

function commitPlan(
  { place }: Board,
  { row, kind }: Receipt,
  envelope: Envelope,
  warnings: string[],
): string | null {
  const root = place.repository?.root;
  const isOwn = root && !place.isPrivate && place.path === join(root, place.relative);
  if (!isOwn) return null;
  if (tryGit(root, ['cat-file', '-e', `HEAD:${place.relative}`]) === undefined) {
    if (!runGit(root, ['check-ignore', '-q', '--', place.path]).ok)
      warnings.push(
        'the plan is not in Git, so no other clone gets this receipt; commit it, and repeat this command',
      );
    return null;
  }

  const file = receiptPath(place, row);
  mkdirSync(dirname(file), { recursive: true });
  // A link there came with the repository, and may lead anywhere.
  if (isLink(file)) rmSync(file);
  replaceFile(file, `${JSON.stringify(envelope, null, 2)}\n`, 0o666);
  if (useMergeDriver(place)) warnings.push(DRIVER_NOTICE);
  const subject = `shadow accept: ${row} ${kind === 'cmd' ? 'proven in a clean checkout' : 'observed'}`;
  // Unlike `git add`, this minds neither .gitignore nor a sparse checkout.
  let result = runGit(root, ['update-index', '--add', '--', file]);
  // The whole folder, for any receipt whose own commit was refused.
  if (result.ok) result = commitOnly(root, [place.path, dirname(file)], subject);
  if (result.ok) return tryGit(root, ['log', '-1', '--format=%H', '--', file]) ?? null;
  warnings.push(
    `the plan and the receipt are written but not committed: ${result.cause}; commit them yourself, or put that right and repeat this command`,
  );
  return null;
}

/** Commits these paths and no others, whatever is staged already or by a Git hook. */
function commitOnly(root: string, paths: string[], subject: string): GitResult {
  const unchanged = runGit(root, ['diff', '--quiet', 'HEAD', '--', ...paths]);
  if (unchanged.ok) return unchanged;
  const env = tryGit(root, ['var', 'GIT_COMMITTER_IDENT']) ? {} : AS_SHADOW;
  const commit = (...flags: string[]): GitResult =>
    runGit(root, ['commit', '-q', '--only', ...flags, '-m', subject, '--', ...paths], { env });
  const result = commit();
  const others = paths.map((path) => `:(exclude,literal)${path}`);
  if (!result.ok || !tryGit(root, ['diff', '--name-only', 'HEAD~', 'HEAD', '--', '.', ...others]))
    return result;
  // The hooks have passed these files already, and would only add the others again.
  const undone = runGit(root, ['reset', '-q', '--soft', 'HEAD~']);
  return undone.ok ? commit('--no-verify') : undone;
}
