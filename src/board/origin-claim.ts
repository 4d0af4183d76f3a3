// Before a row is finished, its claim must still hold on the origin.
import type { Board } from './board.ts';
import { claimedBy, type OwnClaim } from './claims.ts';
import { Origin } from './origin.ts';
import type { Plan } from './plan/plan.ts';
import { refusal } from './standing.ts';

/** Another clone may have adopted the row. If not, the origin's lease is made to last `ahead` more milliseconds. */
export function requireClaimOnOrigin(
  board: Board,
  plan: Plan,
  { row, owner, claimedAt, lease }: OwnClaim,
  ahead = 0,
): void {
  Origin.holding(board.place, board.projectOf(plan), row)?.update(row, (current) => {
    if (current && current.owner !== owner && !current.isCompleted) throw claimedBy(current);
    if (
      current?.isCompleted &&
      current.owner !== owner &&
      Date.parse(current.claimedAt) + 1000 > Date.parse(claimedAt)
    ) {
      throw refusal(
        `${row} was completed by ${current.owner} in another clone`,
        'return the row, and pull their work',
      );
    }
    if (current?.isCompleted === false && Date.parse(current.returnBy) > Date.now() + ahead) return 'keep';
    return {
      owner,
      claimedAt,
      returnBy: new Date(Date.now() + Math.max(lease, ahead)).toISOString(),
      isCompleted: false,
    };
  });
}
