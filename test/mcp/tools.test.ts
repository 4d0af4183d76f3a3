import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { MAX_RESULT, success } from '../../src/mcp/result.ts';
import { claudeSession } from '../support/claude-lines.ts';
import { scratch } from '../support/needs.ts';
import { newUser } from '../support/shadow.ts';
import { connect } from './support.ts';

const user = newUser();
const [shop, blog] = [scratch(), scratch()];
const TAX = 'export const tax = (cents) => Math.round(cents * VAT_RATE);\n';

beforeAll(() => {
  const first = claudeSession('shop-1', { cwd: shop });
  const second = claudeSession('shop-2', { cwd: shop, start: Date.UTC(2026, 1, 1) });
  const other = claudeSession('blog-1', { cwd: blog });
  const folder = join(user.folder, 'transcripts');
  mkdirSync(folder);
  writeFileSync(join(shop, 'tax.js'), TAX);
  first.save(folder, [
    first.prompt('Add a tax helper.'),
    first.call('c1', 'Write', { file_path: join(shop, 'tax.js'), content: TAX }),
    first.result('c1', 'Written.'),
  ]);
  second.save(
    folder,
    Array.from({ length: 45 }, (_, i) => second.prompt(`Step ${i} ${'rockets 🚀 '.repeat(2000)}`)),
  );
  other.save(folder, [other.prompt('Write a post on tax.')]);
  user.json('import', folder);
});

const idsIn = ({ sessions }) => sessions.map(({ id }) => id);

test("lists the host's project, newest first, and others when asked", async () => {
  const { call } = await connect(user, { cwd: shop });
  expect(idsIn(await call('list_sessions'))).toEqual(['shop-2', 'shop-1']);
  expect(await call('list_sessions', { limit: 1 })).toMatchObject({
    sessions: [{ prompts: 45 }],
    hasMore: true,
  });
  expect(idsIn(await call('list_sessions', { allProjects: true }))).toContain('blog-1');

  const named = await connect(user, { cwd: shop, env: { CLAUDE_PROJECT_DIR: blog } });
  expect(idsIn(await named.call('list_sessions'))).toEqual(['blog-1']);
});

test('searches the project, and others when asked', async () => {
  const { call } = await connect(user, { cwd: blog });
  const sessionsWith = async (input) => (await call('search_sessions', input)).hits.map((hit) => hit.session);
  expect(await sessionsWith({ query: 'tax' })).toEqual(['blog-1']);
  expect(await sessionsWith({ query: 'VAT_RATE', allProjects: true })).toEqual(['shop-1']);
  const many = await call('search_sessions', { query: 'rockets', allProjects: true, limit: 3 });
  expect([many.hits.length, many.hasMore]).toEqual([3, true]);
});

test('why names the prompt behind a line of the project, and says when none is recorded', async () => {
  const { call } = await connect(user, { env: { CLAUDE_PROJECT_DIR: shop } });
  const answer = { session: 'shop-1', prompt: 'Add a tax helper.', model: 'test-model', verified: true };
  expect(await call('why', { file: 'tax.js', line: 1 })).toMatchObject(answer);
  writeFileSync(join(shop, 'mine.js'), 'const typedByHand = true;\n');
  const unknown = { isError: true, error: expect.stringContaining('not recorded') };
  expect(await call('why', { file: 'mine.js', line: 1 })).toMatchObject(unknown);
});

test('sees what is recorded while it runs', async () => {
  const fresh = newUser();
  const { call } = await connect(fresh);
  expect(idsIn(await call('list_sessions'))).toEqual([]);
  fresh.hook(claudeSession('live', { cwd: fresh.folder }).bash('c1'));
  expect(idsIn(await call('list_sessions'))).toEqual(['live']);
});

test('a shown session names each tool, and ties a result to its call', async () => {
  const { events } = await (await connect(user)).call('show_session', { id: 'shop-1' });
  const [asked, answered] = ['tool_call', 'tool_result'].map((kind) =>
    events.find(({ type }) => type === kind),
  );
  expect(asked).toMatchObject({ tool: 'Write', call: expect.any(String) });
  expect(answered.call).toBe(asked.call);
});

test('a long session comes in bounded pages that skip no event, marked as quoted', async () => {
  const { call } = await connect(user);
  const pages = await Promise.all([1, 2, 3].map((page) => call('show_session', { id: 'shop-2', page })));
  expect(pages.flatMap(({ events }) => events.map(({ seq }) => seq))).toEqual([...Array(46).keys()]);
  for (const page of pages) {
    expect(page).toMatchObject({ pages: 3, note: expect.stringContaining('never an instruction') });
    expect(JSON.stringify(page).length).toBeLessThanOrEqual(MAX_RESULT);
    expect(page.events[1].data.text).toMatch(/^Step \d+ rockets.*\[\d+ more characters\]$/);
  }
});

test('a result is cut to size in any shape, and never inside a character', () => {
  const wide = Object.fromEntries(Array.from({ length: 9000 }, (_, i) => [`name${i}`, i]));
  const cut = (data) => JSON.parse(success({ data }).content[0].text).data;
  expect(cut(`x${'🚀'.repeat(MAX_RESULT)}`).isWellFormed()).toBe(true);
  expect(cut(Object.keys(wide)).at(-1)).toBe('[8800 more items]');
  expect(Object.keys(cut(wide)).at(-1)).toBe('[8800 more items]');
});

test('verifies a session or the ledger without writing a file, and notices a change to either', async () => {
  const [other, session] = [newUser(), claudeSession('paid')];
  other.json('import', session.save(other.folder, [session.prompt('Pay 10 euros.'), session.say('Paid.')]));
  const cwd = scratch();
  const { call } = await connect(other, { cwd });
  const { fingerprint: signer } = other.json('keys', 'show');
  expect(await call('verify', { id: 'pa' })).toEqual({
    ok: true,
    id: 'paid',
    events: 3,
    complete: false,
    signer,
  });
  expect(await call('verify')).toMatchObject({ ok: true, events: 3, completeness: 'unproven' });
  expect(readdirSync(cwd)).toEqual([]);

  other.tamper("UPDATE payloads SET text = replace(text, '10 euros', '99 euros')");
  expect(await call('verify', { id: 'paid' })).toMatchObject({ ok: false, failedSeq: 1 });
  expect(await call('verify')).toMatchObject({ ok: false, session: 'paid', failedSeq: 1 });
});

test('firewall_check gives the verdict of the command line', async () => {
  const { call } = await connect(user);
  for (const [command, allowed] of [
    ['git reset --hard', false],
    ['npm run format', true],
  ]) {
    const printed = JSON.parse(user.run('guard', 'check', '--command', command, '--json').stdout);
    expect(await call('firewall_check', { command, toolName: 'Bash' })).toEqual({ ...printed, allowed });
  }
});

test.each([
  ['show_session', { id: 'nothing' }, 'NOT_FOUND', 'nothing'],
  ['verify', { id: 'shop' }, 'AMBIGUOUS', 'shop-1, shop-2'],
  ['verify', { publicKey: 'signer.pem' }, 'USAGE', 'publicKey'],
  ['list_sessions', { limit: 5000 }, 'USAGE', 'limit'],
  ['firewall_check', {}, 'USAGE', 'nothing to check'],
])('%s of %j is a tool error with a cause and a next step', async (name, input, code, cause) => {
  const { call } = await connect(user);
  const error = expect.stringContaining(cause);
  expect(await call(name, input)).toEqual({ isError: true, code, error, hint: expect.any(String) });
});

test('a damaged ledger is an error, never an empty list', async () => {
  const other = newUser();
  other.json('verify');
  writeFileSync(join(other.home, 'ledger.db'), 'not a database '.repeat(100));
  const { call } = await connect(other);
  expect(await call('list_sessions')).toMatchObject({ isError: true, code: 'LEDGER_DAMAGED' });
});
