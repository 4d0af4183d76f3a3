import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratch } from '../support/needs.ts';
import { fakePassword, git, newMemory } from './support.ts';

test('words are found in any order, by their stems, inside names and inside Chinese', async () => {
  const { remember, found } = newMemory();
  const lessons = {
    'plugin version left orphaned': ['orphaned plugin version', 'plugins'],
    '登录前先验证用户身份，重跑gen-itgc后通过': ['用户身份', '用户', 'itgc'],
    'Call `add_episode` before parseHttpHeader': [
      '`add_episode`',
      'episode',
      'http header',
      'parsehttpheader',
    ],
    'Build the C++ part in C:\\XYZ\\': ['C++', 'C:\\XYZ\\'],
    "don't use agents for a-b tests": ["don't use agents", 'a-b', 'DO NOT USE FIND /'],
  };
  for (const content of Object.keys(lessons)) await remember(content);
  for (const [content, queries] of Object.entries(lessons)) {
    for (const query of queries) expect([query, (await found(query))[0]]).toEqual([query, content]);
  }
  for (const query of ['the', '"', '', 'zebra']) expect(await found(query)).toEqual([]);
});

test('any text can be stored and is a valid query', async () => {
  const { remember, recall } = newMemory();
  const syntax = fc.constantFrom('"', '*', 'NEAR(', ' OR ', '\0', '\ud800', '-', ':', '^', '§', '🚀');
  const text = fc.array(fc.oneof(syntax, fc.string({ unit: 'binary' }))).map((parts) => parts.join(''));
  const property = fc.asyncProperty(text, async (any) => {
    await recall(any);
    const { id } = await remember(`landmark ${any}`);
    expect((await recall(`landmark ${any}`, { limit: 100 })).map((hit) => hit.id)).toContain(id);
  });
  await fc.assert(property, { numRuns: 40 });
});

test('a damaged index is an error, never an empty answer', async () => {
  const { remember, user, run } = newMemory();
  await remember('Keep prices in cents');
  user.tamper('DROP TABLE lesson_words');
  expect(run('recall', 'prices')).toMatchObject({ status: 1, stdout: '' });
  user.json('reindex');
  expect(run('recall', 'prices').stdout).toContain('Keep prices');
});

test('relevance sorts, and confidence only filters', async () => {
  const { remember, recall } = newMemory();
  await remember('Refunds need an idempotency key', { importance: 0 });
  for (const agent of ['aider', 'codex', 'cursor'])
    await remember('Never lose the signing key', { agent, importance: 1 });
  const [first, second] = await recall('refund idempotency key');
  expect(first.content).toMatch(/^Refunds/);
  expect(first.confidence).toMatchObject({
    score: 0.5,
    level: 'medium',
    signals: { relevance: 1, recency: 1 },
  });
  expect(await recall('refund idempotency key', { minConfidence: 0.55 })).toMatchObject([{ id: second.id }]);
});

test('filters by agent, category and tag', async () => {
  const { remember, found } = newMemory();
  await remember('deploy one', { agent: 'Codex', category: 'decision' });
  await remember('deploy two', { agent: 'cursor', tags: ['Ops', 'vpn'] });
  expect(await found('deploy', { agent: 'codex' })).toEqual(['deploy one']);
  expect(await found('deploy', { category: 'decision' })).toEqual(['deploy one']);
  expect(await found('deploy', { tag: 'ops' })).toEqual(['deploy two']);
  expect(await found('deploy', { tag: 'ops', agent: 'codex' })).toEqual([]);
});

test('a worktree and a subfolder share a project, and a namesake does not', async () => {
  const { remember, found, root, user } = newMemory();
  await remember('Keep prices in cents');
  const [worktree, namesake] = [join(scratch(), 'other'), newMemory({ own: 'file' }, user).root];
  git(root, 'worktree', 'add', '-q', worktree);
  mkdirSync(join(root, 'web'));
  for (const projectDir of [worktree, join(root, 'web')])
    expect(await found('prices', { projectDir })).toHaveLength(1);
  expect(await found('prices', { projectDir: namesake })).toEqual([]);
  expect(await found('prices', { projectDir: namesake, allProjects: true })).toHaveLength(1);
  await expect(found('prices', { projectDir: join(root, 'nowhere') })).rejects.toMatchObject({
    code: 'NOT_FOUND',
  });
});

test('lessons from before the first commit stay with the repository', async () => {
  const [{ remember, found }, projectDir] = [newMemory(), scratch()];
  git(projectDir, 'init', '-q');
  await remember('Keep prices in cents', { projectDir });
  git(projectDir, 'commit', '-q', '--allow-empty', '-m', 'First');
  expect(await remember('Keep prices in cents', { projectDir })).toMatchObject({ outcome: 'repeated' });
  expect(await found('prices', { projectDir })).toHaveLength(1);
});

test('recall gives the lesson that superseded, and history keeps both', async () => {
  const { remember, found, shadow, projectDir } = newMemory();
  const old = await remember('Use port 3000', { tags: ['dev'] });
  const { id } = await remember('Use port 4000', { supersedes: old.id.slice(0, 6) });
  expect(await found('port')).toEqual(['Use port 4000']);
  expect(await shadow.lesson({ id })).toMatchObject({
    tags: ['dev'],
    history: [{ content: 'Use port 3000', state: 'superseded', supersededBy: id }],
  });
  expect((await shadow.lessons({ projectDir, history: true })).total).toBe(2);
  await expect(remember('Use port 5000', { supersedes: old.id })).rejects.toMatchObject({ code: 'CONFLICT' });
});

test('another agent corroborates once, and the author never does', async () => {
  const { remember, recall } = newMemory();
  await remember('Run migrations first', { agent: 'codex' });
  const outcomes = [];
  for (const agent of ['Codex', 'cursor', 'cursor'])
    outcomes.push((await remember('run  MIGRATIONS first.', { agent })).outcome);
  expect(outcomes).toEqual(['repeated', 'corroborated', 'repeated']);
  expect(await recall('migrations')).toMatchObject([
    { corroboratedBy: ['cursor'], confidence: { signals: { corroboration: 0.5 } } },
  ]);
});

test.each([
  ['Clean up with git branch -d', 'Clean up with git branch -D'],
  ['Clean up src/Cart.js', 'Clean up src/cart.js'],
  ['Clean up after 10² runs', 'Clean up after 102 runs'],
])('"%s" and "%s" are two lessons', async (one, other) => {
  const { remember, found, brief, shadow } = newMemory();
  const outcomes = [];
  for (const text of [one, other, `${one.replace('Clean up', 'clean  UP')}.`])
    outcomes.push((await remember(text)).outcome);
  expect(outcomes).toEqual(['saved', 'saved', 'repeated']);
  expect((await found('clean')).sort()).toEqual([one, other].sort());
  expect((await brief()).text.match(/Clean up/g)).toHaveLength(2);
  await shadow.forget({ id: (await remember(one)).id });
  expect(await found('clean')).toEqual([other]);
});

test('a lesson that corrects the case of an option inherits no witnesses, and is not forgotten with it', async () => {
  const { remember, recall, shadow } = newMemory();
  const { id } = await remember('Clean up with git branch -d', { agent: 'codex' });
  await remember('Clean up with git branch -d', { agent: 'cursor' });
  await remember('Clean up with git branch -D', { agent: 'codex', supersedes: id });
  await shadow.forget({ id });
  await shadow.forget({ id });
  expect(await recall('clean')).toMatchObject([
    { content: 'Clean up with git branch -D', corroboratedBy: [] },
  ]);
});

test('a briefing that is saved back fifty times adds nothing', async () => {
  const { remember, recall, brief } = newMemory();
  await remember('Run migrations first,\nthen seed', { agent: 'codex', sources: ['cart.js'] });
  const before = await recall('migrations');
  const line = (await brief()).text.split('\n').find((shown) => shown.includes('migrations'));
  for (let n = 0; n < 50; n++) {
    const echo = n % 2 ? line : 'Run migrations first, then seed';
    expect(await remember(echo, { agent: `agent-${n}` })).toMatchObject({ outcome: 'echoed' });
  }
  expect(await recall('migrations')).toEqual(before);
});

test('a retracted lesson leaves recall, briefings and exports, and the ledger verifies', async () => {
  const { remember, found, brief, shadow, projectDir } = newMemory();
  const { id } = await remember('Use port 3000');
  await brief();
  await shadow.retract({ id, reason: 'it is taken' });
  await remember('Use port 3000', { agent: 'an-echo' });
  expect(await found('port')).toEqual([]);
  expect((await brief()).text).not.toContain('3000');
  expect((await shadow.trainPack({ projectDir })).rows).toEqual([]);
  expect(await shadow.verify()).toMatchObject({ ok: true });
});

test('a secret reaches neither the disk nor an error', async () => {
  const { remember, brief, user, shadow } = newMemory();
  const secret = `password=${fakePassword()}`;
  const saved = await remember(`Log in with ${secret}`, { tags: [secret], category: secret, agent: secret });
  expect(saved.redacted).toBe(true);
  await brief({ task: secret });
  await shadow.retract({ id: saved.id, reason: secret });
  const refused = await remember('Log in', { sources: [secret] }).catch(String);
  expect(refused).toContain('does not exist');
  expect(user.stored() + refused).not.toContain('value-0123456789');
});

test('verify notices a lesson whose state was edited', async () => {
  const { remember, shadow, user } = newMemory();
  await shadow.retract({ id: (await remember('Use port 3000')).id });
  user.tamper("UPDATE lessons SET state = 'current'");
  expect(await shadow.verify()).toMatchObject({ ok: false, reason: 'index_mismatch' });
});

test("what a token recalled or was briefed is its own echo, and nobody else's", async () => {
  const { remember, token, projectDir } = newMemory();
  const lesson = { content: 'Deploys need the VPN', projectDir };
  await remember(lesson.content);
  await token('searcher').recall({ query: 'vpn', projectDir });
  expect(await token('searcher').remember(lesson)).toMatchObject({ outcome: 'echoed' });
  await token('briefed').brief({ projectDir });
  expect(await token('briefed').remember(lesson)).toMatchObject({ outcome: 'echoed' });
  expect(await token('witness').remember(lesson)).toMatchObject({ outcome: 'corroborated' });
});

test('a word is found in another case, and as people type it', async () => {
  const { remember, found } = newMemory();
  const lessons = {
    'Смените пароли администраторов базы': ['пароль', 'администратор', 'базами'],
    'Τα λάθη της βάσης': ['λάθος', 'βάση'],
    'انسخ البيانات احتياطيًا': ['بيانات', 'احتياطيا'],
    'کلید در پورت ۹۰۹۰ است': ['كليد', '9090', '٩٠٩٠'],
    'बैकअप ज़रूर लें': ['जरूर'],
    'Die Daten\u00adbank': ['Datenbank', 'Da\u00adtenbank'],
    'نرم\u200cافزار': ['نرمافزار', 'افزار'],
    'Die Größe der Straße': ['grosse', 'STRASSE'],
    'Işık kapalı, đường dẫn, Łódź': ['isik', 'duong', 'lodz'],
  };
  for (const content of Object.keys(lessons)) await remember(content);
  for (const [content, queries] of Object.entries(lessons))
    for (const query of queries) expect([query, await found(query)]).toEqual([query, [content]]);
  expect(await found('пар')).toEqual([]);
});
