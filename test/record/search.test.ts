import fc from 'fast-check';
import { expect, test } from 'vitest';
import { erasePayloads } from '../../src/ledger/erasure/erase.ts';
import { prompt, toolCall } from '../../src/record/drafts.ts';
import { RECORD_INDEXES } from '../../src/record/indexes.ts';
import { newLedger, projectIn } from './queries.ts';

const said = (text) => prompt({ id: text }, text);

async function holding(...texts) {
  const ledger = newLedger();
  await ledger.record({}, ...texts.map(said));
  const find = async (query, more) =>
    (await ledger.shadow.search({ query, ...more })).map((hit) => hit.snippet);
  return { ...ledger, find };
}

test.each([
  [
    'call getUserName() here',
    ['getUserName', 'getusername', 'user', 'UserName', 'user_name'],
    ['getName', 'use'],
  ],
  ['MAX_RETRY_COUNT', ['max_retry_count', 'retry', 'retryCount'], ['max_count']],
  ['parseHTTPResponse on GitHub.com', ['http', 'response', 'github.com', 'GITHUB'], ['parse_response']],
  ['src/cart/total.test.ts:12', ['total.test.ts', 'cart', 'src\\cart'], ['cart.ts']],
  ['修复用户登录的错误bug', ['登录', '用户登录', '错', 'bug', '错误 用户'], ['登用', '注册']],
  ['データベースの接続エラー', ['接続', 'データベース', 'ｴﾗｰ'], ['テータ']],
  [
    '\x1b[31merror\x1b[0m in \x1b[01;31m\x1b[Kcheck\x1b[m\x1b[Kout',
    ['error', 'checkout'],
    ['31merror', '0m'],
  ],
  ['로그인을 고쳐', ['로그인'], ['로그아웃']],
  ['Café “Привет” Straße—done', ['cafe', 'CAFÉ', 'Cafe\u0301', 'привет', 'straße', 'done'], ['caf']],
  ['ship it🚀 after\0nul ❤️', ['🚀', 'nul', 'after\0it', '❤'], ['🎉']],
  [
    'this AND that, "NEAR" the end',
    ['AND', '"near', '-that', 'end*', 'this:', '(the)'],
    ['this OR x', 'th*', '*', ''],
  ],
])('%j is found by its words and parts, and by nothing else', async (text, found, missed) => {
  const { find } = await holding(text);
  for (const query of found) expect(await find(query), query).toHaveLength(1);
  for (const query of missed) expect(await find(query), query).toEqual([]);
});

test('any text is a valid query, and one with a word finds itself', async () => {
  const piece = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.string(),
    fc.constantFrom('"', '\0', '中文', 'aB', '_'),
  );
  const texts = fc.sample(
    fc.array(piece).map((pieces) => `word ${pieces.join('')}`),
    { seed: 1, numRuns: 200 },
  );
  const { shadow, find } = await holding(...new Set(texts));
  for (const [at, query] of [...new Set(texts)].entries()) {
    expect(
      (await shadow.search({ query, limit: 200 })).map(({ seq }) => seq),
      query,
    ).toContain(at + 1);
  }
  expect(await find(`\ud800 ${Array.from({ length: 20_000 }, (_, n) => `aB${n}.c`).join(' ')}`)).toEqual([]);
});

test('a hit names its event, and shows the text around the word', async () => {
  const ledger = newLedger();
  const command = `${'before '.repeat(100)}needle${' after'.repeat(100)}`;
  await ledger.record({}, toolCall('1', { tool: 'mcp__github__create_issue', input: { command } }));
  expect(ledger.json('search', 'needle', 'create_issue')).toHaveLength(1);
  expect(ledger.json('search', 'needle')).toEqual([
    {
      session: 'one',
      host: 'claude-code',
      seq: 1,
      type: 'tool_call',
      at: '2026-09-10T00:00:01.000Z',
      snippet: expect.stringMatching(/^….{20,60}needle.{100,200}…$/),
    },
  ]);
  expect(ledger.json('search', 'salt')).toEqual([]);
  expect(ledger.json('search', '--force')).toEqual([]);
});

test('the newest come first, in whatever order they were imported, and filters narrow them', async () => {
  const ledger = await holding();
  const cwd = projectIn(ledger, 'shop').root;
  await ledger.record({ session: 'march', at: '2026-03-01', host: 'codex' }, said('fix march'));
  await ledger.record({ session: 'may-late', at: '2026-05-01T10:30Z' }, said('fix late'));
  await ledger.record({ session: 'may-early', at: '2026-05-01T10:10Z' }, said('fix early'));
  await ledger.record({ session: 'january', at: '2026-01-01', cwd }, said('fix january'));
  expect(await ledger.find('fix')).toEqual(['fix late', 'fix early', 'fix march', 'fix january']);
  expect(await ledger.find('fix', { limit: 2 })).toEqual(['fix late', 'fix early']);
  await ledger.shadow.reindex();
  expect(await ledger.find('fix', { host: 'codex' })).toEqual(['fix march']);
  expect(await ledger.find('fix', { projectDir: cwd })).toEqual(['fix january']);
  expect(await ledger.find('fix', { session: 'may-e' })).toEqual(['fix early']);
  await expect(ledger.find('fix', { session: 'june' })).rejects.toThrow('june');
});

test('erasing an event leaves none of its terms in the file', async () => {
  const { context, find, stored } = await holding('keep this', 'drop ZEBRAFISH');
  const ledger = await context.ledger();
  const isStored = () => {
    ledger.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    return stored().includes('zebrafish');
  };
  expect(isStored()).toBe(true);
  erasePayloads(ledger, { leaves: [0, 2], indexes: RECORD_INDEXES });
  expect([isStored(), await find('zebrafish'), await find('keep')]).toEqual([false, [], ['keep this']]);
});
