// Reads recorded decisions. Call these inside `ledger.read`, with the indexes up to date: the verdicts index
// for a list, and the loans index to find a loan.
import { ShadowError } from '../error.ts';
import { checkedDataOf, dataOf, eventAt, type StoredEvent, selectEvents } from '../ledger/events.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { proveEvent } from '../ledger/prove.ts';
import { changedStream, OWN_PREFIX } from '../ledger/streams.ts';
import type { Verdict } from './engine/decide.ts';
import { type Exhibit, type Facts, factsOf, idOf } from './record.ts';
import { DECISIONS, streamOf } from './streams.ts';

export interface Entry {
  id: string;
  at: string;
  facts: Facts;
  /** Null once it is erased. */
  exhibit: Exhibit | null;
}

export interface Summary extends Pick<Facts, 'verdict' | 'codes' | 'policy'> {
  id: string;
  at: string;
  loanId: string | null;
  amount: number | null;
  erased: boolean;
  /** On a team's server, whose chain it is in. */
  project?: string | null;
}

export interface Page {
  /** Newest first. */
  decisions: Summary[];
  /** Pass it as `before` for the next page. Null on the last. */
  next: string | null;
  /** Over the whole ledger. */
  verdicts: Record<Verdict, number>;
}

export interface Filter {
  verdict?: Verdict;
  loanId?: string;
  before?: string;
  limit: number;
}

export function entryOf(event: StoredEvent, read: typeof checkedDataOf = dataOf): Entry {
  const facts = factsOf(event);
  return { id: idOf(event.seq, facts), at: event.at, facts, exhibit: read(event) as Exhibit | null };
}

export function summaryOf({ id, at, facts: { verdict, codes, policy }, exhibit }: Entry): Summary {
  const loan = exhibit?.request.loan;
  const loanId = loan?.loan_id?.toString() ?? null;
  return { id, at, loanId, amount: loan?.amount ?? null, verdict, codes, policy, erased: !exhibit };
}

export function noVerdicts(): Record<Verdict, number> {
  return { approve: 0, escalate: 0, block: 0, refuse_to_serve: 0 };
}

/** The leaves of the newest decisions below `end`. */
export function latestLeaves(
  ledger: Ledger,
  { verdict, loanId, limit }: Filter,
  end = Number.MAX_SAFE_INTEGER,
): number[] {
  const ofLoan = loanId === undefined ? '' : 'AND leaf IN (SELECT leaf FROM credit_loans WHERE loan_id = ?2)';
  return ledger
    .sql<{ leaf: number }>(`
      SELECT leaf FROM credit_verdicts WHERE leaf < ?3 ${verdict ? 'AND verdict = ?1' : ''} ${ofLoan}
      ORDER BY leaf DESC LIMIT ?4`)
    .all(verdict ?? null, loanId ?? null, end, limit)
    .map(({ leaf }) => leaf);
}

export function countVerdicts(ledger: Ledger): Page['verdicts'] {
  const counts = ledger.rows<[Verdict, number]>('SELECT verdict, count FROM credit_counts');
  return { ...noVerdicts(), ...Object.fromEntries(counts) };
}

export function listDecisions(ledger: Ledger, filter: Filter, end?: number): Page {
  const { limit } = filter;
  const leaves = latestLeaves(ledger, { ...filter, limit: limit + 1 }, end);
  const decisions = leaves
    .slice(0, limit)
    .map((leaf) => summaryOf(entryOf(eventAt(ledger, leaf) as StoredEvent, checkedDataOf)));
  const next = leaves.length > limit ? (decisions.at(-1)?.id ?? null) : null;
  return { decisions, next, verdicts: countVerdicts(ledger) };
}

/** It is proved to be under the checkpoint. */
export function decisionAt(ledger: Ledger, leaf: number): Entry {
  const [stream, event] = [streamOf(ledger, DECISIONS), eventAt(ledger, leaf)];
  if (!stream || event?.stream !== stream.id) throw changedStream(OWN_PREFIX + DECISIONS);
  proveEvent(ledger, stream, event);
  return entryOf(event);
}

export function latestOfLoan(ledger: Ledger, loanId: string): StoredEvent | undefined {
  const latest = 'SELECT max(leaf) FROM credit_loans WHERE loan_id = ? AND +verdict NOT NULL';
  return [...selectEvents(ledger, `WHERE leaf = (${latest})`, loanId)][0];
}

export function noSuchDecision(id: string): ShadowError {
  return new ShadowError(
    'NOT_FOUND',
    `no decision or loan has the id "${id}"`,
    'see `shadow credit decisions`',
  );
}

/** A bare number is not enough: it may be a mistyped loan id, and lead to someone else's decision. */
export function numberIn(id: string): number | undefined {
  return Number(/^(\d{1,15})-[0-9a-f]{1,8}$/.exec(id)?.[1]) || undefined;
}

/** By its own id or the start of it, which needs no index. */
export function byPrefix(ledger: Ledger, id: string): { leaf: number; isWhole: boolean } | undefined {
  const [stream, number] = [streamOf(ledger, DECISIONS), numberIn(id)];
  if (!stream || !number) return undefined;
  const [event] = selectEvents(ledger, 'WHERE stream = ? AND seq = ?', stream.id, number - 1);
  const whole = event && idOf(event.seq, factsOf(event));
  return event && whole?.startsWith(id) ? { leaf: event.leaf, isWhole: whole === id } : undefined;
}
