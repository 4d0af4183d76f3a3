// The board's acts that belong to a person. Whoever calls these has made sure of one.
import type { Board, Caller, Redact } from './board.ts';
import { changeOf, pinData, pinFacts, pinOf } from './pins.ts';
import { type Finished, publish } from './publish.ts';
import { freshStanding, signObservation } from './sign.ts';
import { refusal } from './standing.ts';

export interface ProofChange {
  row: string;
  was: string;
  now: string;
  /** Stands for `now`. Give it back to approve, so that what is approved is what was shown. */
  pin: string;
  isApproved: boolean;
}

/** Without `pin`, it only shows the change. */
export function approveProof(board: Board, id: string, pin: string | undefined, redact: Redact): ProofChange {
  const standing = freshStanding(board);
  const { plan } = standing;
  const row = standing.require(id);
  const change = changeOf(board, plan, row);
  if (!change)
    throw refusal(
      `the proof of ${row.id} has not changed since it was claimed`,
      'there is nothing to approve',
    );
  const facts = pinFacts(board, plan, row);
  const data = pinData(plan, row, redact);
  if (pin !== undefined) {
    if (pin !== facts.proof)
      throw refusal(`the proof of ${row.id} changed again since it was shown`, 'look at it again');
    const commit = pinOf(board, plan, row)?.base;
    board.write(plan, redact, (append) =>
      append({ type: 'board.approve', actor: 'user', facts: { row: row.id, ...facts, commit }, data }),
    );
  }
  return { row: row.id, was: change.was, now: data.proof, pin: facts.proof, isApproved: pin !== undefined };
}

/** It needs no claim, and ends any that there is. */
export function answerGate(board: Board, id: string, answer: string, caller: Caller): Finished {
  const row = freshStanding(board).require(id);
  if (row.proof?.kind !== 'gate')
    throw refusal(`${row.id} has a ${row.proof?.kind} proof, not a gate`, 'its seat finishes it');
  return publish(
    board,
    row,
    signObservation(board, row, caller, answer, () => undefined),
  );
}
