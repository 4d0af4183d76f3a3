// Finds decisions and notices by their loan. It also counts what the voices said.
import type { Index } from '../ledger/indexes.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { OF_KIND } from '../ledger/schema.ts';

const ADD = `
  INSERT INTO credit_loans
  SELECT leaf, extensions ->> 'verdict', coalesce(text ->> '$.data.request.loan.loan_id', text ->> '$.data.loan_id'),
    (SELECT json_group_object(value ->> 'voice', value ->> 'verdict') FROM json_each(
      coalesce(text -> '$.data.response.loan_council.voices', text -> '$.data.response.voices')))
  FROM events LEFT JOIN payloads USING (leaf)
  WHERE ${OF_KIND} AND leaf >= ? AND leaf < ? AND type IN ('credit.decision', 'credit.notice')`;

export const loansIndex: Index = {
  name: 'credit',
  version: 2,
  kind: 'credit',
  // A notice has no verdict. `voices` is a JSON object of each one's verdict.
  tables: { credit_loans: '(leaf INTEGER PRIMARY KEY, verdict TEXT, loan_id TEXT, voices TEXT)' },
  lookups: 'CREATE INDEX credit_by_loan ON credit_loans (loan_id)',
  isAudited: true,
  add(ledger, from, to) {
    ledger.sql(ADD).run('credit', from, to);
  },
  forget(ledger, erased) {
    for (const { leaf } of erased)
      ledger.sql("UPDATE credit_loans SET loan_id = NULL, voices = '{}' WHERE leaf = ?").run(leaf);
  },
};

/** Those of the loan's decisions and notices. */
export function leavesOfLoan(ledger: Ledger, loanId: string): number[] {
  const rows = ledger.sql<{ leaf: number }>('SELECT leaf FROM credit_loans WHERE loan_id = ?').all(loanId);
  return rows.map(({ leaf }) => leaf);
}
