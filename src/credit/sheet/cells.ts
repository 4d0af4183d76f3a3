// Turns the text of one cell into a field's value. What could be read in two ways is refused, never guessed.
import { keyOf } from '../../csv/table.ts';
import type { Json } from '../../json.ts';
import { type Field, SECTORS } from '../engine/loan.ts';

/** In place of a value. It is returned, not thrown, because a whole column may be at fault. */
export class Unclear {
  constructor(readonly cause: string) {}
}

/** Undefined leaves the field out. */
type Reader = (text: string, heading: string) => Json | Unclear | undefined;

const NOT_A_NUMBER = new Unclear('this is not a number');
const PLAIN = /^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED =
  /^[1-9]\d{0,2}(?<separator>[,.'’\s])\d{3}(?:\k<separator>\d{3})*(?<fraction>(?!\k<separator>)[.,]\d+)?$/;
const NOTHING = /^(none|no?|false|n\/?a|-)$/i;
const SECTOR_BY_KEY = new Map(SECTORS.map((sector) => [keyOf(sector), sector]));

/** For figures too small to have thousands, where a comma can only be the decimal mark. */
function decimal(text: string): number | Unclear {
  const spelt = text.replace(',', '.');
  return PLAIN.test(spelt) ? Number(spelt) : NOT_A_NUMBER;
}

function ratio(text: string, heading: string): number | Unclear {
  const hasSign = text.endsWith('%');
  const value = decimal(hasSign ? text.slice(0, -1).trimEnd() : text);
  if (value instanceof Unclear) return value;
  const isPercentColumn = heading.includes('%');
  // Moving the point is exact, where dividing by 100 could cross a threshold.
  if (hasSign || (isPercentColumn && (value > 2 || value === 0))) return Number(`${value}e-2`);
  if (value <= 2 && !isPercentColumn) return value;
  const other = isPercentColumn ? `${Number(`${value}e2`)}%` : Number(`${value}e-2`);
  return new Unclear(`${text} is ambiguous: write ${value}% or ${other}`);
}

function money(text: string): number | Unclear {
  const figure = text.replace(/^(?:US\$|USD|[$€£])\s*|\s*(?:USD|[$€£])$/gi, '');
  if (/^[1-9]\d{0,2}\.\d{3}$/.test(figure)) {
    return new Unclear(
      `${figure} is ambiguous: write ${figure.replace('.', '')} if the point marks thousands`,
    );
  }
  const { separator, fraction = '' } = GROUPED.exec(figure)?.groups ?? {};
  if (!separator) return /,\d{3}/.test(figure) ? NOT_A_NUMBER : decimal(figure);
  return decimal(figure.slice(0, figure.length - fraction.length).replaceAll(separator, '') + fraction);
}

function flag(text: string): boolean | Unclear {
  if (/^(true|yes|y|1)$/i.test(text)) return true;
  return /^(false|no|n|0)$/i.test(text) ? false : new Unclear('write yes or no');
}

function json(text: string): Json | Unclear {
  try {
    return JSON.parse(text) as Json;
  } catch {
    // The parser's message would quote the cell.
    return new Unclear('this must be written as JSON');
  }
}

function listOf(separator: RegExp): Reader {
  return (text) => {
    if (text.startsWith('[')) return json(text);
    if (NOTHING.test(text)) return undefined;
    const items = text.split(separator).map((item) => item.trim());
    return items.filter(Boolean);
  };
}

function prices(text: string): Json | Unclear | undefined {
  if (text.startsWith('[')) return json(text);
  if (NOTHING.test(text)) return undefined;
  const items = text.split(/,?[;|\s]+/);
  const values = (items.length > 1 ? items : text.split(',')).map((item) =>
    /^[1-9]\d{0,2},\d{3}$/.test(item) ? NOT_A_NUMBER : decimal(item.replace(/^\$/, '')),
  );
  return values.includes(NOT_A_NUMBER)
    ? new Unclear('write prices with no thousands separator, and with spaces between them')
    : (values as number[]);
}

export function readId(text: string): string | Unclear {
  return /^\d[.,]\d+E\+\d+$/i.test(text)
    ? new Unclear('the spreadsheet has rounded this id: format the column as text, and enter it again')
    : // Exports write ="0012" to keep leading zeros.
      text.replace(/^="([^"]+)"$/, '$1');
}

export const READERS: Record<Field, Reader> = {
  loan_id: readId,
  credit_score: decimal,
  debt_to_income: ratio,
  loan_to_value: ratio,
  amount: money,
  borrower_rating: (text) => (NOTHING.test(text) ? undefined : text.toUpperCase()),
  sector: (text) => (NOTHING.test(text) ? undefined : (SECTOR_BY_KEY.get(keyOf(text)) ?? text)),
  fair_lending_review_flag: flag,
  adverse_action_reasons: listOf(/[;|\n]/),
  market_proxy_prices: prices,
  collateral_positions: json,
  borrower_exposure_weights: json,
  credit_score_factors: listOf(/[;|\n]/),
  aml_flags: listOf(/[,;|\n]/),
  kyc_status: (text) => text,
  product_ineligibility_flag: flag,
  geographic_ineligibility_flag: flag,
  statutory_ineligibility_flag: flag,
};
