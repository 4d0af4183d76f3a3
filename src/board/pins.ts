// What makes a row the same row, and a proof the same proof.
import { sha256 } from '#crypto';
import { ShadowError } from '../error.ts';
import { asString } from '../json.ts';
import type { Board, Caller, Redact } from './board.ts';
import { argvOf, type Plan, type Row, spell } from './plan/plan.ts';

export interface Pin {
  row: string;
  proof: string;
  /** A keyed hash of the row's text, by which it is known under a new id. */
  about: string;
  /** HEAD when the row was first claimed. */
  base: string | null;
  leaf: number;
}

/** A row's text as only letters and digits, which no formatter changes. */
const gistOf = (text: string): string =>
  text
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
const checkOf = ({ proof }: Row): unknown => [
  proof?.kind,
  argvOf(proof) ?? proof?.value.replace(/\s+/g, ' '),
];

/** A receipt counts only for the row that it was made for, whatever else later takes the id. */
export function identityOf(row: Row): string {
  return sha256(JSON.stringify([row.id, gistOf(row.text), checkOf(row)]));
}

/** Setup runs in the checkout before a command does, so it is part of the proof. */
const setupOf = (plan: Plan, row: Row): string | undefined =>
  row.proof?.kind === 'cmd' ? plan.brief.Setup : undefined;

/** Keyed hashes, for an event's extensions. */
export function pinFacts({ ledger }: Board, plan: Plan, row: Row): { proof: string; about: string } {
  return {
    proof: ledger.digest(JSON.stringify([checkOf(row), setupOf(plan, row) ?? ''])),
    about: ledger.digest(gistOf(row.text)),
  };
}

/** The same in words, for its payload. */
export function pinData(plan: Plan, row: Row, redact: Redact): { text: string; proof: string } {
  const setup = setupOf(plan, row);
  return redact({ text: row.text, proof: spell(row.proof) + (setup ? ` (Setup: ${setup})` : '') });
}

/** A row that was only given a new id keeps its pin. */
export function pinOf(board: Board, plan: Plan, row: Row): Pin | undefined {
  const pins = board.select<Pin>(
    'board_pins',
    'AND (row = ? OR about = ?) ORDER BY leaf',
    row.id,
    pinFacts(board, plan, row).about,
  );
  return (
    pins.find((pin) => pin.row === row.id) ?? pins.find((pin) => !plan.rows.some(({ id }) => id === pin.row))
  );
}

/** Undefined while the proof is the pinned one. */
export function changeOf(board: Board, plan: Plan, row: Row): { was: string } | undefined {
  const pin = pinOf(board, plan, row);
  if (!pin || pin.proof === pinFacts(board, plan, row).proof) return undefined;
  return { was: asString(board.dataAt(pin.leaf).proof) ?? '(erased)' };
}

export function requirePinned(board: Board, plan: Plan, row: Row, { redact }: Caller): void {
  const change = changeOf(board, plan, row);
  if (!change) return;
  throw new ShadowError(
    'PROOF_CHANGED',
    `the proof of ${row.id} changed after it was claimed\n  was: ${change.was}\n  now: ${pinData(plan, row, redact).proof}`,
    `put it back, or ask a person to run \`shadow approve '${row.id}'\` in a terminal`,
  );
}
