// Tells a number or date that a field has respelled from one that it has changed.

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
/** A telephone number keeps so many last digits, whatever comes before them. */
const LOCAL_DIGITS = 7;

/** What a lone amount may mean, with a point or a comma before its fraction. */
function amountsIn(text: string): number[] {
  const [, before = '', digits] =
    /^([^\d+]*?)((?:(?<!\p{L})[.,])?\d(?:[\d.,'’\s]*\d)?)\D*$/u.exec(text) ?? [];
  if (!digits) return [];
  // The hyphen in AB-123 is no sign, and accounts put a debt in brackets.
  const signs = /(?<!\p{L})[-−]/u.test(before) ? [-1] : /[(-]/.test(text) ? [1, -1] : [1];
  const readings = [
    digits.replace(/[,'’\s](?=\d{3}(?!\d))/g, ''),
    digits.replace(/[.'’\s](?=\d{3}(?!\d))/g, '').replace(',', '.'),
  ];
  return readings.flatMap((reading) => signs.map((sign) => sign * Number(reading))).filter(Number.isFinite);
}

const numbersIn = (text: string): number[] => (text.match(/\d+/g) ?? []).map(Number);

export function isSameAmount(shown: string, typed: string): boolean {
  return amountsIn(shown).some((amount) => amountsIn(typed).includes(amount));
}

export function keepsNumbers(shown: string, typed: string): boolean {
  // One number may become several, as 1.5 does 1:30.
  if (amountsIn(typed).length > 0)
    return amountsIn(shown).length > 0 ? isSameAmount(shown, typed) : /\d/.test(shown);
  const digits = (text: string): string => text.replace(/\D/g, '').replace(/^0+/, '');
  return digits(shown).endsWith(digits(typed).slice(-LOCAL_DIGITS)) || keepsParts(shown, typed);
}

/** A date's parts may change places, its year its length, its hour its half of the day, and its month to a name. */
function keepsParts(shown: string, typed: string): boolean {
  const [parts, spare] = [numbersIn(typed), numbersIn(shown)];
  const hours = /\d ?[ap]\.?m\b/i.test(`${shown} ${typed}`) ? 12 : 0;
  const lost = parts.filter((part) => {
    const spellings = [part, part % 100, part + 2000, part - hours, part + hours];
    const [at] = spellings.map((each) => spare.indexOf(each)).filter((index) => index >= 0);
    return at === undefined || spare.splice(at, 1).length === 0;
  });
  const mayBeNamed = spare.length === 0 && parts.length > 1 && lost.length === 1 && /\p{L}{3}/u.test(shown);
  return lost.every((part) => {
    const month = MONTHS[part - 1];
    return month ? mayBeNamed || shown.toLowerCase().includes(month) : part === 0 && spare.length === 0;
  });
}
