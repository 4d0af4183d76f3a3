// A board as people see it: every row, with its state, owner, lease and receipt.
import { existsSync } from 'node:fs';
import { ShadowError } from '../error.ts';
import { asString } from '../json.ts';
import { compareText } from '../order.ts';
import type { Board } from './board.ts';
import { type Claim, claimsOf } from './claims.ts';
import { landedOf } from './landed.ts';
import { Origin, type OriginClaim } from './origin.ts';
import { changeOf } from './pins.ts';
import {
  describeFinding,
  type Finding,
  type Plan,
  PRIORITY,
  type Row,
  type State,
  spell,
} from './plan/plan.ts';
import { quoteWord } from './plan/words.ts';
import type { ReceiptSummary } from './receipts.ts';
import { Standing } from './standing.ts';

export interface RowView {
  id: string;
  text: string;
  /** Completed once accepted, whatever the file says. */
  state: State;
  /** Null for a completed row. */
  availability: 'reachable' | 'claimed' | 'waiting' | 'blocked' | 'unknown' | null;
  /** Its place in `milestones`. */
  milestone: number;
  line: number;
  dod: boolean;
  proof: string;
  needs: string[];
  /** The rest are there only where they apply. */
  problem?: string;
  claim?: Claim;
  /** The pinned proof, where the plan now has another and a person must approve it. */
  pinnedProof?: string;
  evidence?: 'proven' | 'observed' | 'unproven';
  /** `landed` is null where Git cannot tell. */
  receipt?: ReceiptSummary & { landed: boolean | null };
  /** It was marked completed before this ledger first saw the plan. */
  imported?: true;
  /** Its id has a receipt, for other words or another proof. */
  reworded?: true;
  /** This copy of the plan does not show it as completed yet. */
  behind?: true;
  /** The seat that the origin says has finished it. */
  completedBy?: string;
}

export interface BoardView {
  entity: string;
  project: string;
  priority: number;
  mode: string | null;
  path: string;
  /** Why the plan, or the claims on its origin, cannot be read. */
  broken: string | null;
  /** Every row is completed, and no line that may be a row was lost. */
  isFinished: boolean;
  milestones: string[];
  rows: RowView[];
  /** The row that `throw --next` would take. */
  next: string | null;
  /** Those of rows that have left the plan too. */
  claims: (Claim & { text: string })[];
  findings: Finding[];
}

/** `plan` is the error where it could not be read. */
export function viewOf(board: Board, plan: Plan | ShadowError, asksOrigin: boolean): BoardView {
  const known = plan instanceof ShadowError ? undefined : plan;
  const project = board.projectOf(known);
  const own = claimsOf(board);
  const claims = new Map<string, Claim>(
    [...own].map(([id, { lease, sessions, leaf, ...claim }]) => [id, claim]),
  );
  const view: BoardView = {
    entity: board.place.entity,
    project,
    priority: priorityOf(board, project, known),
    mode: known?.brief.Mode?.toLowerCase() ?? null,
    path: board.place.path,
    broken: plan instanceof ShadowError ? `${plan.message}; ${plan.hint}` : null,
    isFinished: false,
    milestones: known?.milestones.map(({ title }) => title) ?? [],
    rows: [],
    next: null,
    claims: [],
    findings: [],
  };
  const standing = known && new Standing(board, known);
  if (standing) fill(view, standing, claims, asksOrigin);
  view.claims = [...claims.values()].map((claim) => {
    const leaf = own.get(claim.row)?.leaf;
    const recorded = (): string | undefined =>
      leaf === undefined ? undefined : asString(board.dataAt(leaf).text);
    return { ...claim, text: standing?.find(claim.row)?.text ?? recorded() ?? '' };
  });
  const [held] = view.claims;
  if (held && !existsSync(view.path)) {
    const command = `shadow return '${held.row}' --by ${quoteWord(held.owner)} --entity ${view.entity.slice(0, 12)}`;
    view.broken = `${view.path} is gone; if it was moved, claim its rows again there, or else run: ${command}`;
  }
  return view;
}

function priorityOf({ ledger }: Board, project: string, plan: Plan | undefined): number {
  const set = ledger
    .sql<{ priority: number }>('SELECT priority FROM board_priorities WHERE project = ?')
    .get(project);
  return set?.priority ?? Number(PRIORITY.exec(plan?.brief.Priority ?? '')?.[0] ?? 3);
}

function fill(view: BoardView, standing: Standing, claims: Map<string, Claim>, asksOrigin: boolean): void {
  const { board, plan } = standing;
  let remote = new Map<string, OriginClaim>();
  try {
    standing.requireMerged();
    remote = (asksOrigin && Origin.of(board.place, view.project)?.claims()) || remote;
  } catch (error) {
    if (!(error instanceof ShadowError)) throw error;
    view.broken = error.message;
  }
  for (const { isCompleted, ...claim } of remote.values()) {
    if (!isCompleted && claims.get(claim.row)?.owner !== claim.owner) claims.set(claim.row, claim);
  }

  const imported = new Set(board.select<{ row: string }>('board_imported').map(({ row }) => row));
  const pinned = new Set(board.select<{ row: string }>('board_pins').map(({ row }) => row));
  const typed = new Set(board.isRegistered ? [] : plan.receipts.map(({ id }) => id));
  view.rows = plan.rows.map((row) => {
    const { id, text, state, milestone, line, dod, needs } = row;
    const shown: RowView = {
      id,
      text,
      state,
      availability: null,
      milestone,
      line,
      dod,
      proof: spell(row.proof),
      needs,
    };
    const receipt = standing.receiptOf(row);
    const claim = claims.get(id);
    const there = remote.get(id);
    if (row.problem) shown.problem = describeFinding(row.problem);
    if (claim) shown.claim = claim;
    if (pinned.has(id) && row.proof && !receipt) shown.pinnedProof = changeOf(board, plan, row)?.was;
    if (receipt) {
      const evidence = receipt.kind === 'cmd' ? 'proven' : 'observed';
      return {
        ...shown,
        state: 'completed',
        evidence,
        receipt: { ...receipt, landed: null },
        ...(state !== 'completed' && { behind: true }),
      };
    }
    if (state === 'completed')
      return {
        ...shown,
        evidence: 'unproven',
        ...((imported.has(id) || typed.has(id)) && { imported: true }),
        ...(standing.receipts.hasAny(id) && { reworded: true }),
      };
    if (there?.isCompleted && !claim && !standing.receipts.hasAny(id)) shown.completedBy = there.owner;
    shown.availability = claim
      ? 'claimed'
      : view.broken
        ? 'unknown'
        : shown.completedBy
          ? 'waiting'
          : availabilityOf(standing, row);
    return shown;
  });
  markLanded(view.rows, board.place.repository?.root);

  const isFree = ({ id }: Row): boolean =>
    !claims.has(id) && !(remote.get(id)?.isCompleted && !standing.receipts.hasAny(id));
  view.next = (!view.broken && standing.next(isFree)?.id) || null;
  view.findings = standing.findings();
  const mayHideRows = view.findings.some(({ check }) => /^(ROW|PROOF-MISSING|CONFLICT|ID-DUP)/.test(check));
  view.isFinished =
    !mayHideRows && view.rows.length > 0 && view.rows.every(({ state }) => state === 'completed');
}

function availabilityOf(standing: Standing, row: Row): RowView['availability'] {
  if (row.problem || row.state === 'blocked') return 'blocked';
  return standing.isReachable(row) ? 'reachable' : 'waiting';
}

function markLanded(rows: RowView[], root: string | undefined): void {
  const receipts = rows.flatMap(({ receipt }) => (receipt?.kind === 'cmd' ? [receipt] : []));
  const newestFirst = receipts.sort((one, other) => compareText(other.at, one.at));
  const landed = root
    ? landedOf(
        root,
        newestFirst.flatMap(({ commit }) => commit ?? []),
      )
    : undefined;
  for (const receipt of receipts) receipt.landed = landed?.get(receipt.commit ?? '') ?? null;
}
