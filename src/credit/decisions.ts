// Reads recorded decisions. Call these inside `ledger.read`, with the loans index up to date.
import { ShadowError } from '../error.ts';
import { checkedDataOf, dataOf, eventAt, type StoredEvent, selectEvents } from '../ledger/events.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { proveEvent } from '../ledger/prove.ts';
import { VERDICTS, type Verdict } from './engine/decide.ts';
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

export function listDecisions(ledger: Ledger, { verdict, loanId, before, limit }: Filter): Page {
  const end = before === undefined ? Number.MAX_SAFE_INTEGER : findDecision(ledger, before).leaf;
  const where = `${verdict ? 'verdict = ?1' : '+verdict NOT NULL'} ${loanId === undefined ? '' : 'AND loan_id = ?2'}`;
  const leaves = ledger
    .sql<{ leaf: number }>(
      `SELECT leaf FROM credit_loans WHERE ${where} AND leaf < ?3 ORDER BY leaf DESC LIMIT ?4`,
    )
    .all(verdict ?? null, loanId ?? null, end, limit + 1);
  const decisions = leaves
    .slice(0, limit)
    .map(({ leaf }) => summaryOf(entryOf(eventAt(ledger, leaf) as StoredEvent, checkedDataOf)));
  const verdicts = noVerdicts();
  const counting = ledger.sql<{ count: number }>(
    'SELECT count(*) AS count FROM credit_loans WHERE verdict = ?',
  );
  for (const name of VERDICTS) verdicts[name] = counting.get(name)?.count ?? 0;
  return { decisions, next: leaves.length > limit ? (decisions.at(-1)?.id ?? null) : null, verdicts };
}

/** By its own id, a loan's id (the latest) or the start of its own. It is proved to be under the checkpoint. */
export function findDecision(ledger: Ledger, id: string): StoredEvent {
  const stream = streamOf(ledger, DECISIONS);
  const numbered = stream && byPrefix(ledger, stream.id, id);
  const event = (numbered && entryOf(numbered).id === id ? numbered : latestOfLoan(ledger, id)) ?? numbered;
  if (!stream || !event) throw noSuchDecision(id);
  proveEvent(ledger, stream, event);
  return event;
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

function byPrefix(ledger: Ledger, stream: number, id: string): StoredEvent | undefined {
  const number = numberIn(id);
  if (!number) return undefined;
  const [event] = selectEvents(ledger, 'WHERE stream = ? AND seq = ?', stream, number - 1);
  return event && idOf(event.seq, factsOf(event)).startsWith(id) ? event : undefined;
}
