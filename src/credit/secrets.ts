// A loan is recorded exactly as it was decided, or it could not be run again. So one with a secret in it is refused.
import { stringsIn } from '../json.ts';
import { toPlainJson } from '../ledger/capture.ts';
import type { Redactor } from '../redact/index.ts';
import { FIELDS, type Field, InvalidLoan, type Loan, parseLoan } from './engine/loan.ts';

const FREE_TEXT: Field[] = [
  'loan_id',
  'adverse_action_reasons',
  'credit_score_factors',
  'aml_flags',
  'kyc_status',
  'collateral_positions',
  'borrower_exposure_weights',
];

/** One long numeric id in ten passes the check digit of a card. */
const LONG_NUMBER = /\d(?:[ -]?\d){12,}/g;

/** The loan, if it is valid and fit to be recorded. */
export function admit(given: unknown, redact: Redactor): Loan {
  const checked = parseLoan(given);
  // Read by name, as they were checked: JSON would drop a flag that is a getter of the loan's class.
  const fields = FIELDS.filter((field) => checked[field] !== undefined).map((field) => [
    field,
    checked[field],
  ]);
  const loan = toPlainJson(Object.fromEntries(fields)) as Loan;
  const leaking = FREE_TEXT.filter((field) => textsOf(loan, field).some((text) => redact(text) !== text));
  if (leaking.length === 0) return loan;
  throw new InvalidLoan(leaking.map((field) => `${field} holds what looks like a secret or a card number`));
}

function textsOf(loan: Loan, field: Field): string[] {
  const value = loan[field];
  if (value === undefined) return [];
  if (field === 'loan_id') return [String(value).replace(LONG_NUMBER, '0')];
  return field === 'borrower_exposure_weights' ? Object.keys(value) : stringsIn(value);
}
