// Closes a claim without running anything: hands the row back, or signs what its seat observed.
import { ShadowError } from '../error.ts';
import type { Board, Caller } from './board.ts';
import { claimedBy, claimOf, requireClaim } from './claims.ts';
import { Origin } from './origin.ts';
import { requireClaimOnOrigin } from './origin-claim.ts';
import type { Row } from './plan/plan.ts';
import { type Finished, publish } from './publish.ts';
import { freshStanding, signObservation } from './sign.ts';
import { refusal, type Standing } from './standing.ts';

export interface Returned extends Partial<Finished> {
  row: string;
  reason: 'completed' | 'blocked' | 'handback' | 'removed' | 'unclaimed';
  warnings: string[];
}

export function returnRow(board: Board, caller: Caller, id: string, observed: string | undefined): Returned {
  const { seat, session, redact } = caller;
  const standing = readable(board);
  const row = standing?.find(id);
  const claim = claimOf(board, id);
  if (claim && claim.owner !== seat) throw claimedBy(claim);

  const typed = standing?.plan.receipts.findLast((receipt) => receipt.id === id);
  const isRead = row?.proof?.kind === 'read';
  const observation = observed ?? (claim && isRead && row.state === 'completed' ? typed?.result : undefined);
  if (observation !== undefined) return observe(standing ?? freshStanding(board), id, caller, observation);

  const reason = claim ? reasonFor(standing, row, typed !== undefined) : 'unclaimed';
  Origin.holding(board.place, board.projectOf(standing?.plan), id)?.update(id, (current) => {
    if (!current || current.isCompleted) return 'keep';
    if (current.owner !== seat && !claim) throw claimedBy(current);
    return current.owner === seat ? 'release' : 'keep';
  });
  if (claim) {
    board.write(standing?.plan, redact, (append) => {
      if (claimOf(board, id)?.owner === seat)
        append({ type: 'board.release', facts: { row: id, seat, session, reason } });
    });
  }
  const how =
    row?.proof?.kind === 'gate'
      ? `a person signs it with \`shadow answer '${id}' TEXT\``
      : 'only `shadow accept` proves it';
  const isUnproven = reason === 'completed' && row && !standing?.receiptOf(row);
  return { row: id, reason, warnings: isUnproven ? [`${id} stays unproven: ${how}`] : [] };
}

/** A claim can be given up whatever has become of the plan. */
function readable(board: Board): Standing | undefined {
  try {
    return freshStanding(board);
  } catch (error) {
    if (error instanceof ShadowError && ['PLAN_INVALID', 'INPUT_UNREADABLE'].includes(error.code))
      return undefined;
    throw error;
  }
}

function reasonFor(
  standing: Standing | undefined,
  row: Row | undefined,
  hasTyped: boolean,
): Returned['reason'] {
  if (!standing || !row) return standing ? 'removed' : 'handback';
  if (row.state === 'completed' && !hasTyped) {
    throw refusal(
      `${row.id} is marked completed, but has no PROOF line under Progress`,
      'add its receipt, or set it back to [pending]',
    );
  }
  if (row.state === 'blocked' && standing.plan.deferred.filter((ids) => ids.includes(row.id)).length !== 1) {
    throw refusal(
      `${row.id} is blocked, so it needs exactly one line under Deferred`,
      `write \`- ${row.id} what | why | wake: when\``,
    );
  }
  return row.state === 'completed' || row.state === 'blocked' ? row.state : 'handback';
}

function observe(standing: Standing, id: string, caller: Caller, observation: string): Returned {
  const { board, plan } = standing;
  const row = standing.require(id);
  if (row.proof?.kind !== 'read') {
    const hint =
      row.proof?.kind === 'gate'
        ? 'a person answers a gate, with `shadow answer`'
        : 'prove it with `shadow accept`';
    throw refusal(`${id} has a ${row.proof?.kind} proof, which no observation finishes`, hint);
  }
  const earlier = standing.receiptOf(row);
  const isRepeat = earlier?.seat === caller.seat && earlier.leaf !== null;
  if (!isRepeat) requireClaimOnOrigin(board, plan, requireClaim(board, id, caller.seat));
  const leaf = signObservation(board, row, caller, observation, () => requireClaim(board, id, caller.seat));
  return { row: id, reason: 'completed', ...publish(board, row, leaf) };
}
