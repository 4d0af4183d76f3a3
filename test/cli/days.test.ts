import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { parseDay, parseMoment } from '../../src/operations/days.ts';

beforeAll(() => {
  vi.stubEnv('TZ', 'Asia/Tokyo');
  vi.setSystemTime('2027-03-15T03:00:00Z');
});
afterAll(() => void vi.useRealTimers().unstubAllEnvs());

test.each(['2027/3/1', '1 Mar 2027', 'March 1, 2027', '01-MAR-2027', '2w', '14 days ago'])(
  '%s is a day',
  (text) => {
    expect(parseDay(text)).toBe('2027-03-01');
  },
);

test.each([
  ['2027-03-01 09:30', '2027-03-01T00:30'],
  ['2027-03-01T09:30:00-0500', '2027-03-01T14:30'],
  ['1 March 2027 09:30 UTC', '2027-03-01T09:30'],
  ['yesterday', '2027-03-13T15:00'],
  ['2 hours ago', '2027-03-15T01:00'],
])('%s is a moment, in local time unless it has a zone', (text, moment) => {
  expect(parseMoment(text)).toBe(`${moment}:00.000Z`);
});

test.each(['01/03/2027', '3m', '90', '30 Feb 2027', '1 Marx 2027', '2027-03-01 25:00'])(
  '%s is refused',
  (text) => {
    expect(() => parseMoment(text)).toThrow('is not a day, a time or a span');
  },
);
