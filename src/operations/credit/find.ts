// Which indexes a question about decisions needs. After a large batch, that of loans takes a while to catch up.
import { byPrefix, type Filter, latestOfLoan, noSuchDecision } from '../../credit/decisions.ts';
import { loansIndex } from '../../credit/loans-index.ts';
import { verdictsIndex } from '../../credit/verdicts-index.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Context } from '../context.ts';

/** By a decision's own id, a loan's id (the latest) or the start of its own. */
export async function findLeaf(context: Context, id: string): Promise<number> {
  const ledger = await context.ledger();
  const named = ledger.read(() => byPrefix(ledger, id));
  if (named?.isWhole) return named.leaf;
  await context.ledger(loansIndex);
  const found = ledger.read(() => latestOfLoan(ledger, id)) ?? named;
  if (!found) throw noSuchDecision(id);
  return found.leaf;
}

export function readyToList(context: Context, { loanId }: Filter): Promise<Ledger> {
  return context.ledger(verdictsIndex, ...(loanId === undefined ? [] : [loansIndex]));
}
