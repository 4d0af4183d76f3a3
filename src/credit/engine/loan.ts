// What a loan is. Nothing is coerced, and a field that is not known is refused, since it may be a misspelt flag.
import { DetailedError } from '../../error.ts';
import { isObject } from '../../json.ts';

export type Position = { sector: string; weight: number };

export type Loan = {
  loan_id?: string | number;
  credit_score: number;
  debt_to_income: number;
  loan_to_value: number;
  amount: number;
  borrower_rating?: string;
  sector?: string;
  fair_lending_review_flag?: boolean;
  adverse_action_reasons?: string[];
  market_proxy_prices?: number[];
  collateral_positions?: Position[];
  borrower_exposure_weights?: Record<string, number>;
  /** What the credit bureau says lowered the score. They go in the notice, and bear on no verdict. */
  credit_score_factors?: string[];
  aml_flags?: string[];
  kyc_status?: string;
  product_ineligibility_flag?: boolean;
  geographic_ineligibility_flag?: boolean;
  statutory_ineligibility_flag?: boolean;
};
export type Field = keyof Loan;

export const REQUIRED: readonly Field[] = ['credit_score', 'debt_to_income', 'loan_to_value', 'amount'];

export const SECTORS = [
  'consumer_discretionary',
  'consumer_staples',
  'energy',
  'financials',
  'healthcare',
  'industrials',
  'information_technology',
  'materials',
  'real_estate',
  'telecom',
  'utilities',
  'commercial_real_estate',
  'cre',
];

export const EXAMPLE: Loan = { credit_score: 740, debt_to_income: 0.3, loan_to_value: 0.7, amount: 250_000 };

const MAX_TEXT = 1000;
const MAX_ITEMS = 1000;
const MAX_PRICES = 100_000;
/** Within these, no return or sum overflows. */
const SMALLEST = 1e-100;
const LARGEST = 1e100;

type Test = (value: unknown) => boolean;
type Rule = [expected: string, holds: Test];

const between =
  (least: number, most: number): Test =>
  (value) =>
    typeof value === 'number' && value >= least && value <= most;
// `Array.from` fills the holes that `every` would skip.
const listOf =
  (holds: Test, least = 0, most = MAX_ITEMS): Test =>
  (value) =>
    Array.isArray(value) && value.length >= least && value.length <= most && Array.from(value).every(holds);
const isText: Test = (value) =>
  typeof value === 'string' && value.length <= MAX_TEXT && value.isWellFormed() && !value.includes('\0');
const isPositive = between(SMALLEST, LARGEST);
const isWeight = between(0, LARGEST);
const isPosition: Test = (value) =>
  isObject(value) && Object.keys(value).length === 2 && isText(value.sector) && isWeight(value.weight);

const RATIO: Rule = ['a fraction from 0 to 2, such as 0.36 for 36%', between(0, 2)];
const FLAG: Rule = ['true or false', (value) => typeof value === 'boolean'];
const TEXTS: Rule = [`a list of up to ${MAX_ITEMS} texts of up to ${MAX_TEXT} characters`, listOf(isText)];

const RULES: Record<Field, Rule> = {
  credit_score: ['a number from 300 to 850', between(300, 850)],
  debt_to_income: RATIO,
  loan_to_value: RATIO,
  amount: ['a number above 0', isPositive],
  borrower_rating: [
    'a rating from AAA to D, in capitals',
    (value) => typeof value === 'string' && /^(AAA|(AA?|B{1,3}|CCC)[+-]?|CC?|D)$/.test(value),
  ],
  sector: [
    `one of ${SECTORS.join(', ')}`,
    (value) => typeof value === 'string' && SECTORS.includes(value.toLowerCase()),
  ],
  fair_lending_review_flag: FLAG,
  adverse_action_reasons: TEXTS,
  market_proxy_prices: [`a list of 3 to ${MAX_PRICES} numbers above 0`, listOf(isPositive, 3, MAX_PRICES)],
  collateral_positions: [`a list of up to ${MAX_ITEMS} {sector, weight}`, listOf(isPosition)],
  borrower_exposure_weights: [
    `an object of up to ${MAX_ITEMS} names, each with a weight of 0 or more`,
    (value) => isObject(value) && listOf(isText)(Object.keys(value)) && Object.values(value).every(isWeight),
  ],
  loan_id: [
    `a text of 1 to ${MAX_TEXT} characters, or a whole number below 2^53`,
    (value) => Number.isSafeInteger(value) || (isText(value) && value !== ''),
  ],
  credit_score_factors: TEXTS,
  aml_flags: TEXTS,
  kyc_status: [`a text of up to ${MAX_TEXT} characters`, isText],
  product_ineligibility_flag: FLAG,
  geographic_ineligibility_flag: FLAG,
  statutory_ineligibility_flag: FLAG,
};

export const FIELDS = Object.keys(RULES) as Field[];

/** Every fault, each starting with its field's name. No value is quoted, since it may be a secret. */
function faultsOf(loan: unknown): string[] {
  if (!isObject(loan)) return ['loan must be an object'];
  const faults: string[] = [];
  for (const field of FIELDS) {
    const [expected, holds] = RULES[field];
    if (loan[field] === undefined) {
      if (REQUIRED.includes(field)) faults.push(`${field} is missing: it must be ${expected}`);
    } else if (!holds(loan[field])) faults.push(`${field} must be ${expected}`);
  }
  const unknown = Object.keys(loan).filter((name) => !Object.hasOwn(RULES, name));
  for (const name of unknown.slice(0, 20)) faults.push(`${name.slice(0, 60)} is not a field of a loan`);
  return faults;
}

export function parseLoan(loan: unknown): Loan {
  const faults = faultsOf(loan);
  if (faults.length > 0) throw new InvalidLoan(faults);
  return loan as Loan;
}

export class InvalidLoan extends DetailedError {
  constructor(readonly faults: string[]) {
    super('INPUT_INVALID', `invalid loan: ${faults.join('; ')}`, 'correct the loan; nothing was recorded', {
      error: 'invalid loan',
      validation_errors: faults,
      example: { loan: EXAMPLE },
    });
  }
}

/** Flags, statuses and features are compared in this form, so `Not verified` is `not_verified`. */
export function nameOf(text: string): string {
  return text
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/\.$/, '')
    .replace(/[\s-]+/g, '_');
}
