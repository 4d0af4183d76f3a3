// Decides every row of a spreadsheet, a transaction at a time, and accounts for each.
import { ShadowError } from '../error.ts';
import { advance } from '../ledger/indexes.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Redactor } from '../redact/index.ts';
import { noVerdicts } from './decisions.ts';
import { codesOf, type Decision, decideLoan, type Verdict } from './engine/decide.ts';
import type { Loan } from './engine/loan.ts';
import type { Code, Policy } from './engine/policy.ts';
import { DecisionChain } from './record.ts';
import { admit } from './secrets.ts';
import type { Fault, LoanSheet, ReadRow } from './sheet/loans.ts';
import { verdictsIndex } from './verdicts-index.ts';

/** A row has a verdict or errors, never both. */
export interface RowResult {
  row: number;
  /** The decision's id, once it is recorded. */
  id?: string;
  loan_id?: Decision['loan_id'];
  final_verdict?: Verdict;
  codes?: Code[];
  errors?: Fault[];
}

export interface Tally {
  /** `decided` and `rejected` add up to this. Empty rows do not count. */
  rows: number;
  decided: number;
  rejected: number;
  verdicts: Record<Verdict, number>;
  /** Decisions that had no prices to assess market risk with. */
  withoutPrices: number;
  ignoredColumns: string[];
  policy: string;
}

export interface Batch {
  sheet: LoanSheet;
  policy: Policy;
  redact: Redactor;
  /** Without it, nothing is recorded. */
  ledger?: Ledger;
  /** Gets rows in order, once they are on disk. */
  report(results: RowResult[], tally: Tally): void | Promise<void>;
}

/** Bounds how long one transaction keeps a hook or a server waiting. */
const ROWS_AT_ONCE = 1000;

export async function decideSheet(batch: Batch): Promise<Tally> {
  const { sheet, policy, ledger } = batch;
  const tally: Tally = {
    rows: 0,
    decided: 0,
    rejected: 0,
    verdicts: noVerdicts(),
    withoutPrices: 0,
    ignoredColumns: sheet.ignored,
    policy: policy.hash,
  };
  for await (const rows of sheet.table.batches()) {
    while (rows.length > 0) {
      // Reading happens outside the lock, which gives other writers their turn.
      const read = rows.splice(0, ROWS_AT_ONCE).map((row) => sheet.read(row));
      const decideAll = (chain?: DecisionChain): RowResult[] =>
        read.map((row) => decideRow(row, batch, tally, chain));
      const results =
        ledger?.write((writer) => {
          const recorded = decideAll(DecisionChain.in(writer));
          advance(writer, verdictsIndex);
          return recorded;
        }) ?? decideAll();
      await batch.report(results, tally);
    }
  }
  return tally;
}

function decideRow(read: ReadRow, batch: Batch, tally: Tally, chain?: DecisionChain): RowResult {
  const { row } = read;
  const judged = judge(read, batch);
  tally.rows++;
  if (Array.isArray(judged)) {
    tally.rejected++;
    const { loan_id: given } = read.loan;
    return { row, loan_id: typeof given === 'string' ? String(batch.redact(given)) : null, errors: judged };
  }
  const { loan, decision } = judged;
  const { loan_id, final_verdict } = decision;
  tally.decided++;
  tally.verdicts[final_verdict]++;
  if (!loan.market_proxy_prices) tally.withoutPrices++;
  return {
    row,
    id: chain?.append(loan, decision, batch.policy).id,
    loan_id,
    final_verdict,
    codes: codesOf(decision),
  };
}

function judge(
  read: ReadRow,
  { sheet, policy, redact }: Batch,
): { loan: Loan; decision: Decision } | Fault[] {
  if (read.faults.length > 0) return read.faults;
  try {
    const loan = admit(read.loan, redact);
    return { loan, decision: decideLoan(loan, policy) };
  } catch (error) {
    if (error instanceof ShadowError) return sheet.faultsOf(error);
    throw error;
  }
}
