// What stays of a cell when a spreadsheet opens a file and saves it again.

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH = new RegExp(`(${MONTHS.join('|')})[a-z]*`, 'g');
const TIME = /t?(\d\d?):(\d\d)(?::[\d.]+)?z? ?(?:([ap])m)?/;

/** Cells with one gist are the same value. `007` and `1.50` lose their zeros. */
export function gistOf(cell: string): string {
  const text = cell.replace(/\s+/g, ' ').trim().normalize();
  return /^[+-]?(?=.{1,15}$)\d+(?:\.\d+)?$/.test(text) ? String(Number(text)) : text;
}

/** Cells with one sketch may be the same value, as `2027-01-02`, `1/2/27` and `2 Jan 2027` may. */
export function sketchOf(cell: string): string {
  const text = gistOf(cell).toLowerCase();
  const figures = text
    .replace(MONTH, (_, month) => ` ${MONTHS.indexOf(month) + 1} `)
    .replace(TIME, (_, hour, minute, half) => {
      const hours = half ? (hour % 12) + (half === 'p' ? 12 : 0) : Number(hour);
      return ` ${hours * 60 + Number(minute)} `;
    });
  if (!/\d/.test(text) || /\p{L}/u.test(figures)) return text;
  const amount = /^\D*(\d{1,3}(?:[.,' ]\d{3})+|\d+)(?:[.,](\d{1,15}))?\D*$/.exec(figures);
  const parts = amount
    ? [amount[1]?.replace(/\D/g, ''), amount[2]?.replace(/0+$/, '')]
    : figures.split(/\D+/).map((part) => part.replace(/^(?:19|20)(?=\d\d$)/, ''));
  return parts
    .map((part = '') => part.replace(/^0+/, ''))
    .filter(Boolean)
    .sort()
    .join();
}

/** A spreadsheet saves a number of twelve digits or more so, and its last digits are lost. */
export const isShortened = (cell: string): boolean => /^\d(?:[.,]\d+)?E\+0?[12]\d$/.test(cell);
