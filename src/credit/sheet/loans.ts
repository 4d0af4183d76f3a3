// Reads a spreadsheet's rows as loans.
import { keyOf, openTable, type Row, type Table } from '../../csv/table.ts';
import { ShadowError } from '../../error.ts';
import { readHead } from '../../files.ts';
import type { JsonObject } from '../../json.ts';
import { FIELDS, type Field, InvalidLoan, REQUIRED } from '../engine/loan.ts';
import { DEFAULT_POLICY } from '../engine/policy.ts';
import { READERS, Unclear } from './cells.ts';

/** Why a row got no decision. `column` is the heading as it is in the file. */
export type Fault = { column: string | null; cause: string };

/** The loan is not validated yet. */
export type ReadRow = { row: number; loan: JsonObject; faults: Fault[] };

const ALIASES: Partial<Record<Field, string[]>> = {
  loan_id: ['id', 'loan', 'loannumber', 'loanno', 'applicationid', 'applicationnumber'],
  credit_score: ['fico', 'ficoscore', 'score'],
  debt_to_income: ['dti', 'dtiratio', 'debttoincomeratio'],
  loan_to_value: ['ltv', 'ltvratio', 'loantovalueratio'],
  amount: ['loanamount'],
  borrower_rating: ['rating'],
  market_proxy_prices: ['prices'],
  credit_score_factors: ['keyfactors'],
  kyc_status: ['kyc'],
};

const FIELD_BY_KEY = new Map(
  FIELDS.flatMap((field) =>
    [keyOf(field), keyOf(field.replace(/_flag$/, '')), ...(ALIASES[field] ?? [])].map((key) => [key, field]),
  ),
);

/** Columns that only describe. Any other unknown one may be a misspelt flag, so the user must name it. */
const DESCRIPTIVE = new RegExp(
  `^(applicant|borrower|customer|loan|application|property|first|last|full|annual|monthly)?(${[
    'name|applicant|borrower|customer|address|city|county|state|zip|email|phone|group|ethnicity',
    '#|notes?|comments?|remarks?|memo|description|branch|officer|date',
    'purpose|term(months|years)?|(interest)?rate|apr|income',
  ].join('|')})$`,
);
/** Such as `Total (3 loans)`, or the `East Average` of a spreadsheet's subtotals. Sum and Mean are also surnames. */
const SUMMARY =
  /(^(sum|mean)|(^|\s)((grand|sub)?-?totals?|averages?|avg\.?|median|minimum|maximum))( (\(|of |for ).{1,60})?:?$/i;
/** How a ZIP file begins, as .xlsx and .ods do, and how an .xls file does. */
const WORKBOOK = /504b0304|d0cf11e0/;
const PROHIBITED = DEFAULT_POLICY.rules.prohibited_features.map(keyOf);

export function fieldOf(heading: string): Field | undefined {
  return FIELD_BY_KEY.get(keyOf(heading));
}

export class LoanSheet {
  /** Columns that are neither read nor recorded. */
  readonly ignored: string[] = [];
  readonly #columns = new Map<Field, number>();
  readonly #unnamed: number[] = [];

  static open(path: string, ignore: string[]): LoanSheet {
    const table = openTable(path, (cell) => fieldOf(cell) !== undefined);
    if (table) return new LoanSheet(table, ignore.map(keyOf));
    if (WORKBOOK.test(readHead(path, 4).toString('hex')))
      throw new ShadowError(
        'INPUT_INVALID',
        `${path} is a workbook or an archive`,
        'save its sheet as CSV UTF-8',
      );
    const hint = `give one loan as JSON, or a CSV file with the columns ${REQUIRED.join(', ')}`;
    throw new ShadowError('INPUT_INVALID', `${path} has no header row that names the fields of a loan`, hint);
  }

  private constructor(
    readonly table: Table,
    ignore: string[],
  ) {
    const unknown: string[] = [];
    for (const [index, heading] of table.header.entries()) {
      const key = keyOf(heading);
      const field = fieldOf(heading);
      if (heading === '') this.#unnamed.push(index);
      else if (ignore.includes(key) || DESCRIPTIVE.test(key || heading) || PROHIBITED.includes(key))
        this.ignored.push(heading);
      else if (!field) unknown.push(heading);
      else if (!this.#columns.has(field)) this.#columns.set(field, index);
      else
        throw badHeader(
          `"${this.#headingOf(field)}" and "${heading}" are both ${field}`,
          'rename or remove one',
        );
    }
    const missing = REQUIRED.filter((field) => !this.#columns.has(field));
    if (missing.length > 0)
      throw badHeader(`there is no column for ${missing.join(', ')}`, 'add or rename it');
    if (unknown.length > 0) {
      const named = unknown.slice(0, 20).map((heading) => `"${heading}"`);
      const hint = `correct the heading or, if it must not bear on a verdict, add --ignore ${unknown.map(keyOf).join()}`;
      throw badHeader(`a loan has no field ${named.join(', ')}`, hint);
    }
  }

  read({ number: row, cells, fault }: Row): ReadRow {
    const loan: JsonObject = {};
    // A row of averages holds a valid loan, which nobody applied for.
    const isSummary = SUMMARY.test(cells.find((cell) => cell.trim())?.trim() ?? '');
    const cause = isSummary ? 'it sums up other rows, and is no loan' : fault;
    if (cause) return { row, loan, faults: [{ column: null, cause }] };
    const faults: Fault[] = this.#unnamed
      .filter((index) => cells[index]?.trim())
      .map((index) => ({
        column: null,
        cause: `cell ${index + 1} is filled, and its column has no heading`,
      }));
    for (const [field, index] of this.#columns) {
      const [text, column = ''] = [cells[index]?.trim(), this.table.header[index]];
      if (!text) continue;
      const value = text.includes('\ufffd')
        ? new Unclear('save the file as CSV UTF-8')
        : READERS[field](text, column);
      if (value instanceof Unclear) faults.push({ column, cause: value.cause });
      else if (value !== undefined) loan[field] = value;
    }
    return { row, loan, faults };
  }

  /** Places the engine's complaints in their columns. */
  faultsOf(error: ShadowError): Fault[] {
    if (!(error instanceof InvalidLoan)) return [{ column: null, cause: error.message }];
    return error.faults.map((cause) => ({ column: this.#headingOf(cause.split(' ')[0] as Field), cause }));
  }

  #headingOf(field: Field): string | null {
    return this.table.header[this.#columns.get(field) ?? -1] ?? null;
  }
}

function badHeader(cause: string, hint: string): ShadowError {
  return new ShadowError(
    'INPUT_INVALID',
    `the header cannot be read: ${cause}`,
    `${hint}; nothing was recorded`,
  );
}
