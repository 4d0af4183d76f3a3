// Days and moments as people type them.
import { ShadowError } from '../error.ts';
import { localDay } from '../record/cost/cost.ts';

type Period = { since?: string; until?: string };

export function parsePeriod(given: Period): Period {
  const [since, until] = [given.since, given.until].map((day) => (day === undefined ? day : parseDay(day)));
  if (since && until && since > until) {
    throw new ShadowError('USAGE', `${since} is after ${until}`, 'give the earlier day as `since`');
  }
  return { since, until };
}

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
/** A bare `m` is refused, since months taken for minutes would erase nearly everything. */
const SPAN = /^(\d{1,5}) ?(?=(.))(?:min(?:utes?)?|h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)(?: ago)?$/;

export function parseDay(given: string): string {
  const day = dayOf(given.trim().toLowerCase());
  if (day) return day;
  const hint = 'write it year first, as in 2027-01-31, or as today, yesterday or 7d';
  throw new ShadowError('USAGE', `"${given}" is not a day`, hint);
}

/** The year comes first unless the month is named, since 01/02/2027 is two different days. */
function dayOf(text: string): string | undefined {
  const [, amount, unit = ''] = SPAN.exec(text.replace(/^today$/, '0d').replace(/^yesterday$/, '1d')) ?? [];
  const now = new Date();
  const days = { d: 1, w: 7 }[unit];
  if (days) return localDay(new Date(now.setDate(now.getDate() - days * Number(amount))));

  const parts = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/.exec(text) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text);
  const day = (parts?.slice(1) ?? withNamedMonth(text)).map((part) => part.padStart(2, '0')).join('-');
  return day && new Date(day).toJSON()?.startsWith(day) ? day : undefined;
}

/** The year, month and day of `31 Jan 2027` or `January 31, 2027`. */
function withNamedMonth(text: string): string[] {
  const dayFirst = text.replace(/^([a-z]+)\W+(\d\d?)/, '$2 $1');
  const [, day = '', name, year = ''] = /^(\d\d?)\W+([a-z]{3,})\W+(\d{4})$/.exec(dayFirst) ?? [];
  return name ? [year, String(MONTHS.findIndex((month) => month.startsWith(name)) + 1), day] : [];
}

/**
 * As an ISO time: a span from now such as `90d`, into the past unless `direction` is 1, a time, or the start of a day.
 * Without a zone it is local, as the times that Shadow prints are.
 */
export function parseMoment(given: string, direction: 1 | -1 = -1): string {
  const text = given.trim().toLowerCase();
  const [, amount, unit = ''] = SPAN.exec(text) ?? [];
  const span = UNIT_MS[unit];
  if (span)
    return new Date(
      Date.now() + (text.endsWith('ago') ? -1 : direction) * Number(amount) * span,
    ).toISOString();
  const [, date = text, time = '00:00', zone = ''] =
    /^(.+)[t ](\d\d:\d\d(?::[\d.]+)?) ?(z|utc|[+-]\d\d:?\d\d)?$/.exec(text) ?? [];
  const day = dayOf(date);
  const moment = day && new Date(`${day}T${time}${zone.replace(/z|utc/, 'Z')}`).toJSON();
  if (moment) return moment;
  const hint = 'write it year first, as in 2027-01-31 or 2027-01-31 09:30, or as 30min, 12h, 7d or 2w';
  throw new ShadowError('USAGE', `"${given}" is not a day, a time or a span`, hint);
}
