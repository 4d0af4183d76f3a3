// Where each row stands, once the plan's file and the ledger are read together.
import { ShadowError } from '../error.ts';
import type { Board } from './board.ts';
import { changeOf } from './pins.ts';
import { describeFinding, type Finding, type Plan, type Row } from './plan/plan.ts';
import { isPlaceholder } from './plan/starter.ts';
import { type ReceiptSummary, Receipts } from './receipts.ts';

export class Standing {
  readonly receipts: Receipts;
  readonly #byId = new Map<string, Row>();
  readonly #accepted = new Map<Row, ReceiptSummary>();
  /** By milestone, the rows that its (DoD) row waits for. */
  readonly #open: string[][];

  constructor(
    readonly board: Board,
    readonly plan: Plan,
  ) {
    this.receipts = new Receipts(board);
    this.#open = plan.milestones.map(({ hasUnreadable }) => (hasUnreadable ? ['an unreadable row'] : []));
    for (const row of plan.rows) {
      const receipt = this.receipts.of(row);
      // A receipt from another clone is no way round a proof that is pinned here.
      if (receipt && (receipt.leaf !== null || !changeOf(board, plan, row))) this.#accepted.set(row, receipt);
      const isOpen = !this.isDone(row);
      if (isOpen || !this.#byId.has(row.id)) this.#byId.set(row.id, row);
      if (isOpen && !row.dod) this.#open[row.milestone]?.push(row.id);
    }
  }

  receiptOf(row: Row): ReceiptSummary | undefined {
    return this.#accepted.get(row);
  }

  /** Marked completed or accepted, whether or not it is proven. */
  isDone(row: Row): boolean {
    return row.state === 'completed' || this.#accepted.has(row);
  }

  find(id: string): Row | undefined {
    return this.#byId.get(id);
  }

  /** The needs that are not done. One that was accepted and then deleted from the plan is done. */
  openNeeds({ needs }: Row): string[] {
    return needs.filter((id) => {
      const need = this.#byId.get(id);
      return need ? !this.isDone(need) : !this.receipts.hasAny(id);
    });
  }

  openSiblings({ dod, milestone }: Row): string[] {
    return (dod && this.#open[milestone]) || [];
  }

  /** The first in the order of work that `isFree` allows. */
  next(isFree: (row: Row) => boolean): Row | undefined {
    const first = (isWanted: (row: Row) => boolean): Row | undefined =>
      this.plan.rows.find(
        (row) => isWanted(row) && row.proof?.kind !== 'gate' && this.isReachable(row) && isFree(row),
      );
    return (
      first(({ state }) => state === 'in_progress') ??
      first((row) => !isPlaceholder(row)) ??
      first(isPlaceholder)
    );
  }

  isReachable(row: Row): boolean {
    if (row.problem || row.state === 'blocked' || this.isDone(row)) return false;
    return (
      (row.needs.length === 0 || this.openNeeds(row).length === 0) &&
      !(row.dod && this.openSiblings(row).length > 0)
    );
  }

  /** The plan's, less needs that the ledger shows to be met. */
  findings(): Finding[] {
    if (!this.plan.findings.some(({ check }) => check === 'NEEDS-DANGLE')) return this.plan.findings;
    const dangles = (row: Row): boolean => this.openNeeds(row).some((id) => !this.#byId.has(id));
    const lines = new Set(this.plan.rows.filter(dangles).map(({ line }) => line));
    return this.plan.findings.filter(({ check, line }) => check !== 'NEEDS-DANGLE' || lines.has(line));
  }

  /** A row that can be acted on, by its id or by an alias such as `P9a~formats` that begins its text. */
  require(name: string): Row {
    this.requireMerged();
    const { path } = this.board.place;
    const aliased =
      name.lastIndexOf('~') > 0 ? this.plan.rows.filter(({ text }) => `${text} `.startsWith(`${name} `)) : [];
    const row = aliased.length === 1 ? aliased[0] : this.find(name);
    if (row?.problem)
      throw new ShadowError('PLAN_INVALID', `${path}, ${describeFinding(row.problem)}`, 'correct that line');
    if (row) return row;
    const bad = this.plan.findings.find(({ check }) => /^(ROW|PROOF-MISSING)/.test(check));
    const hint = bad
      ? `it may be on ${describeFinding(bad)}`
      : this.orNested('run `shadow status`, and quote the id that it prints');
    throw new ShadowError('NOT_FOUND', `there is no row ${name} in ${path}`, hint);
  }

  /** `status` also shows the rows of the plans that this one names, which its commands do not reach. */
  orNested(hint: string): string {
    return this.plan.brief.Plans ? `${hint}; for a row of another plan, give its folder with --repo` : hint;
  }

  /** The one finding that stops every row, since neither side of a conflict is yet the plan. */
  requireMerged(): void {
    const conflict = this.plan.findings.find(({ check }) => check === 'CONFLICT-MARKER');
    if (!conflict) return;
    throw new ShadowError(
      'PLAN_INVALID',
      `${this.board.place.path} has a merge conflict on line ${conflict.line}`,
      'finish the merge',
    );
  }

  requireNeeds(row: Row): void {
    const open = this.openNeeds(row);
    const missing = open.filter((id) => !this.#byId.has(id));
    if (missing.length > 0) {
      throw refusal(
        `${row.id}, on line ${row.line}, needs ${listOf(missing)}, which the plan does not have`,
        'correct its needs',
      );
    }
    if (open.length > 0) throw refusal(`${row.id} still needs ${listOf(open)}`, 'finish that first');
  }

  /** All that must hold before a row is finished, but for its claim and its pin. */
  requireFinishable(row: Row): void {
    this.requireNeeds(row);
    const siblings = this.openSiblings(row);
    if (siblings.length > 0)
      throw refusal(
        `${row.id} is its milestone's (DoD) row, and waits for ${listOf(siblings)}`,
        'finish that first',
      );
    const grounds = new Set([row.id]);
    for (const id of grounds) for (const need of this.find(id)?.needs ?? []) grounds.add(need);
    const doubt = this.plan.contradictions.find(({ ids }) => ids.some((id) => grounds.has(id)));
    if (doubt)
      throw refusal(
        `the contradiction on line ${doubt.line} stops ${row.id}`,
        'settle it, and remove the line',
      );
  }
}

export function refusal(cause: string, hint: string): ShadowError {
  return new ShadowError('ROW_REFUSED', cause, hint);
}

export function listOf(names: string[], most = 8): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}
