// Which row a recorded edit was made for.
import { asString } from '../json.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { boardsAt } from './nested.ts';
import { planOption } from './packet.ts';
import { storedReceipt } from './receipts.ts';

export interface Served {
  id: string;
  text: string | null;
  seat: string;
  /** The command that prints its receipt. */
  command: string;
  /** Null until the row is accepted. */
  receipt: { kind: string; commit: string | null; seat: string; at: string } | null;
}

/** The row that the session had taken last of those that it held at that time. */
export function rowServed(ledger: Ledger, folder: string, session: string, at: string): Served | undefined {
  const [work] = boardsAt(ledger, folder)
    .flatMap((board) =>
      board
        .select<{ row: string; seat: string; leaf: number }>(
          'board_work',
          'AND session = ? AND began_at <= ? AND (ended_at IS NULL OR ended_at >= ?)',
          session,
          at,
          at,
        )
        .map((held) => ({ ...held, on: board })),
    )
    .sort((one, other) => other.leaf - one.leaf);
  if (!work) return undefined;
  const board = work.on;
  const [accepted] = board.select<NonNullable<Served['receipt']> & { leaf: number }>(
    'board_receipts',
    'AND row = ? AND leaf >= ? ORDER BY leaf LIMIT 1',
    work.row,
    String(work.leaf),
  );
  const signed =
    accepted && board.dataAt(accepted.leaf).receipt ? storedReceipt(board, accepted.leaf).receipt : undefined;
  return {
    id: work.row,
    text: signed?.text ?? asString(board.dataAt(work.leaf).text) ?? null,
    seat: work.seat,
    command: `shadow receipt '${work.row}'${planOption(board.place)}`,
    receipt: accepted
      ? { kind: accepted.kind, commit: accepted.commit, seat: accepted.seat, at: accepted.at }
      : null,
  };
}
