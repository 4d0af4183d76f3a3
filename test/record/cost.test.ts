import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Prices } from '../../src/record/cost/prices.ts';
import { modelOutput } from '../../src/record/drafts.ts';
import { scratch } from '../support/needs.ts';
import { newLedger, projectIn } from './queries.ts';

let responses = 0;
const used = (model, input, output = 0, cacheRead = 0, cacheWrite = 0) =>
  modelOutput(String(++responses), { model, tokens: { input, output, cacheRead, cacheWrite } });

test('each kind of token has its rate, and tokens with no price are left out and named', async () => {
  const ledger = newLedger();
  await ledger.record(
    {},
    used('claude-sonnet-4-5', 1000, 2000, 30_000, 4000),
    used('mystery', 7),
    used(undefined, 2),
  );
  const { rows, total, unknownModels } = await ledger.shadow.cost({ by: ['model'] });
  expect(rows.map(({ model, cost }) => [model, cost])).toEqual([
    [null, null],
    ['claude-sonnet-4-5', 0.057],
    ['mystery', null],
  ]);
  expect(total).toMatchObject({ cost: 0.057, unpricedTokens: 9, tokens: { input: 1009, cacheRead: 30_000 } });
  expect(unknownModels).toEqual(['mystery', null]);
  expect(ledger.run('cost').stdout).toMatch(
    /mystery.* unknown\nTotal.*\$0\.06 \+ unknown\n.*leaves out 9 tokens/s,
  );
});

test('a long request, and a day before a change of price, have their own rates', async () => {
  const ledger = newLedger();
  await ledger.record({}, used('gemini-2.5-pro', 200_000), used('gemini-2.5-pro', 300_000));
  await ledger.record({ at: '2026-08-15' }, used('claude-sonnet-5', 100_000));
  await ledger.record({ at: '2026-09-15' }, used('claude-sonnet-5', 100_000));
  expect((await ledger.shadow.cost({ by: ['day'] })).rows.map(({ cost }) => cost)).toEqual([0.2, 1, 0.3]);
});

test.each([
  ['claude-sonnet-4-5-20250929', 3],
  ['anthropic/claude-sonnet-4.5', 3],
  ['us.anthropic.claude-sonnet-4-5-20250929-v1:0', 3],
  ['claude-opus-4-1@20250805', 15],
  ['claude-opus-4-5[1m]', 5],
  ['claude-opus-4-20250514', 15],
  ['models/gemini-2.5-flash-lite', 0.1],
  ['GPT-4o', 2.5],
  ['gpt-4o-2024-05-13', 5],
  ['gpt-4o-2031-01-01', undefined],
  ['claude-opus-4-9', undefined],
  ['gpt-5-turbo', undefined],
  ['ollama/gpt-4o', undefined],
  ['ft:gpt-4o:shop', undefined],
  ['constructor', undefined],
])('input to %s costs %s', (model, rate) => {
  expect(new Prices(scratch()).ratesOf(model, '2026-09-01', 0)?.[0]).toBe(rate);
});

test('the user’s prices come first, and a mistake in them is named', async () => {
  const ledger = newLedger({
    'prices.json': { 'gpt-4o': { input: 1, output: 2 }, local: { input: 0, output: 0 } },
  });
  await ledger.record({}, used('openai/gpt-4o-2024-08-06', 1e5, 1e5, 1e4), used('local', 5));
  expect((await ledger.shadow.cost({ by: ['model'] })).rows.map(({ cost }) => cost)).toEqual([0, 0.31]);
  for (const [text, cause] of [
    ['\ufeff{"a": {"input": 1,\r\n"output": "2"}}', '"output" for a as a number'],
    ['{"a": {"input": 1, "output": 2, "cache_read": 1}}', '"cache_read"'],
    ['// Ours\n{"a": ', 'on line 2'],
  ]) {
    writeFileSync(join(ledger.home, 'prices.json'), text);
    await expect(ledger.shadow.cost()).rejects.toThrow(cause);
  }
});

test.each([
  ['UTC', { '2026-03-08': 7, '2026-03-09': 24 }],
  ['Asia/Kathmandu', { '2026-03-08': 3, '2026-03-09': 28 }],
  ['America/New_York', { '2026-03-07': 1, '2026-03-08': 14, '2026-03-09': 16 }],
])('a day is the user’s own in %s', async (zone, expected) => {
  const ledger = newLedger();
  const times = ['08T04:59', '08T18:14', '08T18:15', '09T03:59', '09T04:00'];
  for (const [n, time] of times.entries()) await ledger.record({ at: `2026-03-${time}Z` }, used('m', 2 ** n));
  ledger.env.TZ = zone;
  const days = (...args) =>
    Object.fromEntries(
      ledger.json('cost', '--by', 'day', ...args).rows.map((row) => [row.day, row.tokens.input]),
    );
  expect(days()).toEqual(expected);
  expect(days('--since', '2026/3/8', '--until', '2026-03-08')).toEqual({
    '2026-03-08': expected['2026-03-08'],
  });
});

test('rows are split and filtered by project and host', async () => {
  const ledger = newLedger();
  const [shop, blog] = ['shop', 'blog'].map((name) => projectIn(ledger, name).root);
  await ledger.record({ session: 'a', cwd: shop }, used('m', 1));
  await ledger.record({ session: 'b', cwd: shop, host: 'codex' }, used('m', 2));
  await ledger.record({ session: 'c', cwd: blog, host: 'codex' }, used('m', 4));
  const sums = async (query) =>
    (await ledger.shadow.cost(query)).rows
      .map((row) => [row.project ?? row.host, row.tokens.input])
      .join(' ');
  expect(await sums({ by: ['project'] })).toBe(`${blog},4 ${shop},3`);
  expect(await sums({ by: ['host'], projectDir: shop })).toBe('claude-code,1 codex,2');
  expect(await sums({ by: ['host'], host: 'codex' })).toBe('codex,6');
});

test.each([
  { since: '01/02/2026' },
  { until: '2026-02-30' },
  { since: 'today', until: '7d' },
  { by: ['week'] },
])('%j is refused', async (query) => {
  await expect(newLedger().shadow.cost(query)).rejects.toMatchObject({ code: 'USAGE' });
});

test('verify notices changed sums, and reindex puts them right', async () => {
  const ledger = newLedger();
  await ledger.record({}, used('m', 5));
  ledger.tamper('UPDATE token_usage SET input = 1');
  expect(await ledger.shadow.verify()).toMatchObject({ ok: false, reason: 'index_mismatch' });
  await ledger.shadow.reindex();
  expect((await ledger.shadow.cost()).total.tokens.input).toBe(5);
});

test('sums that were brought up to date a little at a time are those that verify derives at once', async () => {
  const ledger = newLedger();
  for (const [at, model] of [
    ['2026-03-02', 'z'],
    ['2026-03-01', 'a'],
    ['2026-03-02', 'z'],
  ]) {
    await ledger.record({ at }, used(model, 1));
    await ledger.shadow.cost();
  }
  expect((await ledger.shadow.cost({ by: ['model'] })).rows.map(({ tokens }) => tokens.input)).toEqual([
    1, 2,
  ]);
  expect(await ledger.shadow.verify()).toMatchObject({ ok: true });
});
