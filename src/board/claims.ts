// Who holds a row, and until when.
import { isAlive } from '../alive.ts';
import { ShadowError } from '../error.ts';
import { readCursor, removeCursor, writeCursor } from '../ledger/cursors.ts';
import type { Board } from './board.ts';
import { LEASE_HINT, leaseIn } from './plan/lease.ts';
import { quoteWord } from './plan/words.ts';

export const DEFAULT_LEASE = 8 * 3_600_000;
export const RECOVERY = 'probe-proof-then-adopt-park-or-close';

export interface Claim {
  row: string;
  owner: string;
  claimedAt: string;
  returnBy: string;
  isStale: boolean;
  /** Where it is known from. */
  source: 'ledger' | 'imported' | 'origin';
}

export interface OwnClaim extends Claim {
  /** In milliseconds. */
  lease: number;
  /** The recorded sessions that have worked under it, oldest first. */
  sessions: string[];
  leaf: number;
}

interface Stored {
  board: string;
  row: string;
  seat: string;
  claimed_at: string;
  renewed_at: string;
  lease: number;
  imported: number;
  leaf: number;
}

/** This machine's claims, by row id. */
export function claimsOf(board: Board): Map<string, OwnClaim> {
  return new Map(
    board.select<Stored>('board_claims').map((stored) => [stored.row, withLease(board, stored)]),
  );
}

export function claimOf(board: Board, row: string): OwnClaim | undefined {
  const [stored] = board.select<Stored>('board_claims', 'AND row = ?', row);
  return stored && withLease(board, stored);
}

/** A lease runs from the last thing that its seat is recorded doing, so no hook has to renew it. */
function withLease(board: Board, { row, seat, lease, leaf, ...stored }: Stored): OwnClaim {
  const work = board.ledger
    .sql<{ session: string; at: string | null }>(`
      SELECT session, (SELECT max(last_at) FROM session_streams WHERE session = work.session) AS at
      FROM board_work AS work WHERE board = ? AND row = ? AND ended_at IS NULL ORDER BY leaf`)
    .all(stored.board, row);
  const seen = [stored.renewed_at, ...work.flatMap(({ at }) => at || [])].map(Date.parse);
  const until = (isProving(board, row) ? Date.now() : Math.max(...seen)) + lease;
  return {
    row,
    owner: seat,
    claimedAt: stored.claimed_at,
    returnBy: new Date(until).toISOString(),
    isStale: until <= Date.now(),
    source: stored.imported ? 'imported' : 'ledger',
    lease,
    sessions: work.map(({ session }) => session),
    leaf,
  };
}

export function requireClaim(board: Board, row: string, seat: string): OwnClaim {
  const claim = claimOf(board, row);
  if (!claim)
    throw new ShadowError(
      'ROW_REFUSED',
      `${row} is not claimed by ${seat}`,
      `run \`shadow throw --task '${row}' --by ${quoteWord(seat)}\` first`,
    );
  if (claim.owner !== seat) throw claimedBy(claim);
  return claim;
}

export function claimedBy({ row, owner, claimedAt, returnBy, isStale }: Claim): ShadowError {
  const lease = isStale ? `its lease ran out at ${returnBy}` : `its lease runs until ${returnBy}`;
  const hint = isStale
    ? 'take it over with `shadow throw --adopt-expired`'
    : 'take another row with `shadow throw --next`';
  return new ShadowError('ROW_CLAIMED', `${row} was claimed by ${owner} at ${claimedAt}, and ${lease}`, hint);
}

export function parseLease(text: string): number {
  const lease = leaseIn(text);
  if (lease !== undefined) return lease;
  throw new ShadowError('USAGE', `"${text.slice(0, 40)}" is not a lease`, LEASE_HINT);
}

const provingCursor = (board: Board, row: string): string => `proving/${board.id}/${row}`;

/** Keeps the claim fresh while this process lives, for at most `limit` milliseconds. Returns what ends that. */
export function holdWhileProving(board: Board, row: string, limit: number): () => void {
  const { ledger } = board;
  ledger.write(() => writeCursor(ledger, provingCursor(board, row), `${process.pid} ${Date.now() + limit}`));
  return () => ledger.write(() => removeCursor(ledger, provingCursor(board, row)));
}

function isProving(board: Board, row: string): boolean {
  const [pid = 0, until = 0] =
    readCursor(board.ledger, provingCursor(board, row))?.split(' ').map(Number) ?? [];
  return until > Date.now() && isAlive(pid);
}
