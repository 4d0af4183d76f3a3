// The only way that a command's row becomes proven: run its proof on the caller's HEAD, and sign what happened.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ShadowError } from '../error.ts';
import { git, headOf, runGit, tryGit, upstreamOf } from '../git.ts';
import { adviceOn } from './advice.ts';
import type { Board, Caller } from './board.ts';
import { holdWhileProving, requireClaim } from './claims.ts';
import { requireClaimOnOrigin } from './origin-claim.ts';
import { pinFacts, requirePinned } from './pins.ts';
import { argvOf, type Plan, type Row } from './plan/plan.ts';
import { quoteWord } from './plan/words.ts';
import { prove } from './prove.ts';
import { type Finished, publish } from './publish.ts';
import { freshStanding, recordable, signAcceptance } from './sign.ts';
import { refusal } from './standing.ts';

const TAIL_LINES = 30;
const TAIL_CHARACTERS = 3000;

/** What Git keeps in its folder while each is stopped half way. */
const UNDER_WAY = [
  ['rebase-merge', 'rebase'],
  ['rebase-apply', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
] as const;

export interface Request {
  row: string;
  timeoutSeconds: number;
  push: boolean;
  progress?: (text: string) => void;
}

export interface Accepted extends Finished {
  /** It was accepted before, and nothing was run. */
  isRepeat: boolean;
  /** Null unless a push was asked for. */
  pushed: boolean | null;
}

export async function acceptRow(board: Board, caller: Caller, request: Request): Promise<Accepted> {
  const standing = freshStanding(board);
  const { plan } = standing;
  const row = standing.require(request.row);
  const root = board.place.repository?.root;
  if (!root)
    throw new ShadowError(
      'USAGE',
      'this private plan has no repository yet',
      'run it in the project, or give --repo',
    );
  requireSettled(root);

  const earlier = standing.receiptOf(row);
  if (earlier && (earlier.leaf === null || earlier.seat !== caller.seat)) {
    throw refusal(
      `${row.id} was accepted already, by ${earlier.seat}`,
      'take another row with `shadow throw --next`',
    );
  }
  let leaf = earlier?.leaf ?? undefined;
  if (leaf === undefined) {
    requireClaim(board, row.id, caller.seat);
    requirePinned(board, plan, row, caller);
    if (!argvOf(row.proof)) throw notACommand(row, caller.seat);
    if (row.state === 'blocked')
      throw refusal(`${row.id} is blocked`, 'set it to [pending] once its wake has come');
    standing.requireFinishable(row);
    leaf = await proveAndSign(board, plan, row, root, caller, request);
  }
  const finished = publish(board, row, leaf);
  return {
    ...finished,
    isRepeat: earlier !== undefined,
    pushed: request.push ? push(root, finished.warnings) : null,
  };
}

/** Meanwhile HEAD is not the caller's work, and an edit or a commit of the plan would get in Git's way. */
function requireSettled(root: string): void {
  const folder = git(root, ['rev-parse', '--absolute-git-dir']);
  const [, verb] = UNDER_WAY.find(([name]) => existsSync(join(folder, name))) ?? [];
  if (verb) throw refusal(`a ${verb} is under way in ${root}`, 'finish or abort it, and accept again');
}

async function proveAndSign(
  board: Board,
  plan: Plan,
  row: Row,
  root: string,
  caller: Caller,
  request: Request,
): Promise<number> {
  const { seat, session, redact } = caller;
  const { timeoutSeconds: seconds, progress } = request;
  const commit = headOf(root);
  if (!commit) throw refusal('the repository has no commit to test', 'commit the work, and accept again');
  const limit = 2 * seconds * 1000;
  requireClaimOnOrigin(board, plan, requireClaim(board, row.id, seat), limit);

  const letGo = holdWhileProving(board, row.id, limit + 60_000);
  try {
    const { isPrivate, relative } = board.place;
    const argv = argvOf(row.proof) ?? [];
    const verdict = await prove({
      root,
      commit,
      relative: isPrivate ? '' : relative,
      argv,
      setup: plan.brief.Setup,
      seconds,
      progress,
    });
    const { setup, output, failure } = redact(verdict);
    if (!failure) {
      return signAcceptance(board, row, caller, { commit, setup, output }, (now) => {
        requireClaim(board, row.id, seat);
        if (pinFacts(board, now, row).proof !== pinFacts(board, plan, row).proof)
          throw refusal('Setup was edited meanwhile', 'try again');
      });
    }
    const facts = { row: row.id, seat, session, commit, reason: failure.code };
    board.write(plan, redact, (append) =>
      append({
        type: 'board.fail',
        facts,
        data: { cause: failure.cause, output: recordable(board, output) },
      }),
    );
    const tail = tailOf(output);
    throw new ShadowError(
      failure.code,
      `${row.id} is not accepted: ${failure.cause}, in a clean checkout of ${commit.slice(0, 12)}${tail && `\n${tail}`}`,
      adviceOn(failure.code, { root, relative, command: row.proof?.value ?? '', setup }),
    );
  } finally {
    letGo();
  }
}

function tailOf(output: string): string {
  const lines = output.slice(-TAIL_CHARACTERS).trimEnd().split('\n');
  return lines.slice(-TAIL_LINES).join('\n').toWellFormed();
}

function notACommand({ id, proof }: Row, seat: string): ShadowError {
  return proof?.kind === 'gate'
    ? refusal(
        `${id} has a gate proof, which a person answers`,
        `ask them to run \`shadow answer '${id}' TEXT\``,
      )
    : refusal(
        `${id} has a read proof, so there is nothing to run`,
        `run \`shadow return --row '${id}' --by ${quoteWord(seat)} --observed TEXT\``,
      );
}

function push(root: string, warnings: string[]): boolean {
  const upstream = upstreamOf(root);
  // A branch that was started from origin/main tracks it, and its work is not meant to go there.
  const { ok, cause } =
    upstream && upstream.ref === tryGit(root, ['symbolic-ref', '-q', 'HEAD'])
      ? runGit(root, ['push', '-q', '--', upstream.remote, `HEAD:${upstream.ref}`])
      : { ok: false, cause: 'the branch has no upstream of its own name; run `git push -u origin HEAD`' };
  if (!ok) warnings.push(`accepted but not pushed: ${cause}`);
  return ok;
}
