// Signs a row's acceptance into the ledger.
import { sha256 } from '#crypto';
import { readConfig } from '../config.ts';
import type { Receipt } from '../evidence/receipt.ts';
import { headOf, tryGit } from '../git.ts';
import { audit } from '../ledger/indexes.ts';
import type { Board, Caller } from './board.ts';
import { boardIndex } from './board-index.ts';
import { changedChecks } from './changed-checks.ts';
import { identityOf, pinOf, requirePinned } from './pins.ts';
import { decode, readPlanBytes } from './plan/file.ts';
import { parsePlan } from './plan/parse.ts';
import type { Plan, Row } from './plan/plan.ts';
import { storedReceipt } from './receipts.ts';
import { refusal, Standing } from './standing.ts';

export interface Outcome {
  commit: string | undefined;
  setup?: string | null;
  /** Already redacted. */
  output: string;
}

/** From the file itself, never from the cache. */
export function freshStanding(board: Board): Standing {
  return new Standing(board, parsePlan(decode(readPlanBytes(board.place.path))));
}

/** Checks the row again as it now is, with `requireRight`, and signs. Returns the event's leaf. */
export function signAcceptance(
  board: Board,
  row: Row,
  caller: Caller,
  outcome: Outcome,
  requireRight: (plan: Plan) => void,
): number {
  const { ledger, place } = board;
  const { seat, session = null, redact } = caller;
  const { commit = null, setup = null, output } = outcome;
  const { plan } = freshStanding(board);
  const root = place.repository?.root ?? '';
  const pin = pinOf(board, plan, row);
  const claimCommit = pin?.base ?? null;
  const { kind = 'read', value = '' } = row.proof ?? {};
  const receipt: Receipt = {
    project: board.projectOf(plan),
    entity: place.entity,
    row: row.id,
    identity: identityOf(row),
    kind,
    ...redact({
      text: row.text,
      proof: value,
      setup,
      changedChecks: commit && pin ? changedChecks(board, row, claimCommit, commit) : [],
    }),
    observation: kind === 'cmd' ? null : output,
    commit,
    tree: (commit && tryGit(root, ['--no-replace-objects', 'rev-parse', `${commit}^{tree}`])) ?? null,
    seat,
    session,
    outputSha256: sha256(output),
    claimCommit,
    at: new Date().toISOString(),
  };

  return board.write(plan, redact, (append) => {
    // Our own key must not launder an edit to the tables.
    audit(ledger, boardIndex, Number.MAX_SAFE_INTEGER);
    const standing = new Standing(board, plan);
    const now = standing.require(row.id);
    const earlier = standing.receiptOf(now)?.leaf;
    if (typeof earlier === 'number') return earlier;
    requireRight(plan);
    requirePinned(board, plan, now, caller);
    if (identityOf(now) !== receipt.identity)
      throw refusal(`${row.id} was edited while it was being proved`, 'try again');
    standing.requireFinishable(now);
    const facts = {
      row: row.id,
      identity: ledger.digest(receipt.identity),
      kind,
      seat,
      session,
      commit,
      tree: receipt.tree,
    };
    append({
      type: 'board.accept',
      actor: kind === 'gate' ? 'user' : 'agent',
      at: receipt.at,
      facts,
      data: { receipt, output: recordable(board, output) },
    });
    return new Standing(board, { ...plan, rows: [] }).receipts.latestLeaf(row.id) as number;
  });
}

/** It may be repeated, but not with other words, which would seem to have been signed. */
export function signObservation(
  board: Board,
  row: Row,
  caller: Caller,
  observation: string,
  requireRight: () => void,
): number {
  const root = board.place.repository?.root;
  const output = caller.redact(observation).replace(/\s+/g, ' ').trim().toWellFormed();
  const leaf = signAcceptance(board, row, caller, { commit: root && headOf(root), output }, requireRight);
  const { seat, observation: signed } = storedReceipt(board, leaf).receipt;
  if (signed === output) return leaf;
  throw refusal(
    `${row.id} was finished already, by ${seat}: ${signed}`,
    'a receipt stands; to reopen the work, add a row',
  );
}

/** A user who keeps only hashes keeps only the output's. */
export function recordable({ ledger }: Board, output: string): string | null {
  return readConfig(ledger.home).hashesOnly ? null : output;
}
