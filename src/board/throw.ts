// Takes a row: exactly one seat wins it.
import { ShadowError } from '../error.ts';
import { headOf } from '../git.ts';
import type { Board, Caller } from './board.ts';
import {
  type Claim,
  claimedBy,
  claimOf,
  claimsOf,
  DEFAULT_LEASE,
  type OwnClaim,
  parseLease,
} from './claims.ts';
import { Origin, type Pushed } from './origin.ts';
import { pinData, pinFacts, pinOf } from './pins.ts';
import type { Plan, Row } from './plan/plan.ts';
import { Receipts } from './receipts.ts';
import { refusal, Standing } from './standing.ts';

export interface Request {
  /** Without it, the next ready row. */
  row?: string;
  lease?: string;
  adoptExpired?: boolean;
}

export interface Thrown {
  row: Row;
  claim: OwnClaim;
  outcome: 'claimed' | 'renewed' | 'adopted';
  pushed?: Pushed;
}

export function throwRow(board: Board, plan: Plan, caller: Caller, request: Request): Thrown {
  const standing = new Standing(board, plan);
  const origin = Origin.of(board.place, board.projectOf(plan));
  if (request.row !== undefined)
    return take({ standing, row: standing.require(request.row), caller, request }, origin);

  standing.requireMerged();
  const here = claimsOf(board);
  const there = origin?.claims();
  const lost = new Set<string>();
  const isFree = ({ id }: Row): boolean => {
    const remote = there?.get(id);
    if (lost.has(id) || (remote?.isCompleted && !standing.receipts.hasAny(id))) return false;
    const holder = here.get(id) ?? (remote?.isCompleted ? undefined : remote);
    return !holder || (holder.isStale && request.adoptExpired === true);
  };
  for (let row = standing.next(isFree); row; row = standing.next(isFree)) {
    try {
      return take({ standing, row, caller, request }, origin);
    } catch (error) {
      const isLost = error instanceof ShadowError && ['ROW_CLAIMED', 'ROW_REFUSED'].includes(error.code);
      if (!isLost) throw error;
      lost.add(row.id);
    }
  }
  throw new ShadowError(
    'NOTHING_READY',
    `nothing is ready in ${board.place.path}`,
    standing.orNested('see what is held or waiting with `shadow status`'),
  );
}

/** One seat's try for one row. */
interface Bid {
  standing: Standing;
  row: Row;
  caller: Caller;
  request: Request;
}

/** The origin is asked first, so that a seat which loses is never told of a winner who then loses too. */
function take(bid: Bid, origin: Origin | undefined): Thrown {
  const { standing, row, caller, request } = bid;
  const { board, plan } = standing;
  const holder = claimOf(board, row.id);
  requireFree(bid, holder);
  const own = holder?.owner === caller.seat ? holder : undefined;
  requireOpen(standing, row, own !== undefined);

  const asked = request.lease ?? (own ? undefined : plan.brief.Lease);
  const lease = asked === undefined ? (own?.lease ?? DEFAULT_LEASE) : parseLease(asked);
  const { pushed, from } = origin ? claimOnOrigin(bid, origin, lease) : {};
  try {
    return { ...claimInLedger(bid, lease, from), pushed };
  } catch (error) {
    if (claimOf(board, row.id)?.owner !== caller.seat) {
      origin?.update(row.id, (current) =>
        current?.owner === caller.seat && !current.isCompleted ? 'release' : 'keep',
      );
    }
    throw error;
  }
}

/** A seat may name a row that it holds, but its next row is always another. */
function requireFree({ caller, request }: Bid, holder: Claim | undefined): void {
  const isOwn = holder?.owner === caller.seat && request.row !== undefined;
  if (holder && !isOwn && !(holder.isStale && request.adoptExpired)) throw claimedBy(holder);
}

/** `from` is the seat whose stale claim was replaced. */
function claimOnOrigin(bid: Bid, origin: Origin, lease: number): { pushed?: Pushed; from?: string } {
  const { standing, row, caller, request } = bid;
  let held: Claim | undefined;
  const pushed = origin.update(row.id, (current) => {
    held = current?.isCompleted ? undefined : current;
    requireFree(bid, held);
    // With a receipt here under the same id, what was completed is an earlier row.
    if (
      current?.isCompleted &&
      !standing.receipts.hasAny(row.id) &&
      !(current.isStale && request.adoptExpired)
    ) {
      throw refusal(`${row.id} was completed by ${current.owner} in another clone`, 'pull their work');
    }
    const claimedAt = held?.owner === caller.seat ? held.claimedAt : new Date().toISOString();
    return {
      owner: caller.seat,
      claimedAt,
      returnBy: new Date(Date.now() + lease).toISOString(),
      isCompleted: false,
    };
  });
  return { pushed, from: held?.owner === caller.seat ? undefined : held?.owner };
}

function claimInLedger(bid: Bid, lease: number, remoteFrom: string | undefined): Thrown {
  const { standing, row, caller } = bid;
  const { board, plan } = standing;
  const { seat, session, redact } = caller;
  const root = board.place.repository?.root;
  const commit = root && headOf(root);
  return board.write(plan, redact, (append) => {
    const held = claimOf(board, row.id);
    requireFree(bid, held);
    if (new Receipts(board).of(row)?.leaf) throw alreadyAccepted(row);
    const facts = { row: row.id, seat, session, lease };
    const data = pinData(plan, row, redact);
    const from = held?.owner ?? remoteFrom;
    if (from === seat) append({ type: 'board.renew', facts, data });
    else {
      const pin = pinOf(board, plan, row);
      // A row that was only given a new id carries its old pin along.
      const kept = pin && pin.row !== row.id ? pin : undefined;
      const pinned = {
        ...pinFacts(board, plan, row),
        commit,
        ...(kept && { proof: kept.proof, commit: kept.base }),
      };
      append({
        type: 'board.claim',
        facts: { ...facts, ...pinned, from },
        data: kept ? board.dataAt(kept.leaf) : data,
      });
    }
    const outcome = from === seat ? 'renewed' : from ? 'adopted' : 'claimed';
    return { row, claim: claimOf(board, row.id) as OwnClaim, outcome };
  });
}

function requireOpen(standing: Standing, row: Row, isOwn: boolean): void {
  if (standing.receiptOf(row)) throw alreadyAccepted(row);
  if (isOwn) return;
  if (row.state === 'completed')
    throw refusal(
      `${row.id} is marked completed, though unproven`,
      'to prove it, set it to [pending] and claim it',
    );
  if (row.state === 'blocked')
    throw refusal(`${row.id} is blocked`, 'set it to [pending] once its wake has come');
  standing.requireNeeds(row);
}

function alreadyAccepted({ id }: Row): ShadowError {
  return refusal(`${id} is completed: it was accepted already`, `see \`shadow receipt '${id}'\``);
}
