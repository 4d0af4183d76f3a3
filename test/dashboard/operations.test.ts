// What the views are drawn from.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Context } from '../../src/operations/context.ts';
import { bindOperations } from '../../src/operations/index.ts';
import { prompt, system, toolCall, toolError, toolResult } from '../../src/record/drafts.ts';
import { Intake } from '../../src/record/intake.ts';
import { git, newProject, planOf, row } from '../board/support.ts';
import { scratch } from '../support/needs.ts';
import { ROOT } from '../support/shadow.ts';

async function ledger(home = scratch()) {
  const context = new Context({ home });
  onTestFinished(() => context.close());
  const intake = new Intake(await context.recorder());
  const record = (drafts, more = {}) => {
    intake.take({ host: 'codex', session: 'one', cwd: '/shop', drafts, ...more }, new Date().toISOString());
    intake.commit(new Map());
  };
  return { shadow: bindOperations(context), record };
}

const said = (text) => prompt({ id: text }, text);
const edit = (id, old, text, path = 'a.js', input = {}) => [
  toolCall(id, { tool: 'Edit', input, edits: [{ path, old, new: text }] }),
  toolResult(id, 'ok'),
];
const failing = (id, command, error = 'exit 1') => [
  toolCall(id, { tool: 'Bash', input: { command } }),
  toolError(id, error),
];

describe('replay', () => {
  test('pages hold every step once, in time order, with each result beside its call', async () => {
    const { shadow, record } = await ledger();
    record(
      Array.from({ length: 60 }, (_, i) => said(`ask ${i}`)),
      { at: 5000 },
    );
    record(failing('late', 'make'), { at: 1000 });
    const pages = await Promise.all([0, 25, 9999].map((place) => shadow.replayPage({ id: 'one', place })));
    const steps = pages.flatMap((page) => page.steps);
    expect(steps.map(({ no }) => no)).toEqual([...Array(62).keys()]);
    expect([steps[0].event.type, steps[0].outcome.data]).toEqual(['tool_call', { error: 'exit 1' }]);
    expect((await shadow.replay({ id: 'one' })).firstFailure).toBe(0);
    expect(await shadow.replayLocate({ id: 'one', seq: 62 })).toBe(0);
    expect((await shadow.replayPage({ id: 'one', place: 0, words: 'ask 59' })).found).toBe(1);
  });

  test('it follows a session that grows, and keeps nothing of one that is erased', async () => {
    const { shadow, record } = await ledger();
    record([said('first'), ...edit('w', null, 'x', 'private.js')]);
    await shadow.replay({ id: 'one' });
    record([said('second')]);
    expect((await shadow.replay({ id: 'one' })).totals).toMatchObject({ prompts: 2, files: ['private.js'] });
    await shadow.erase({ id: 'one' });
    const shown = [await shadow.replay({ id: 'one' }), await shadow.replayScene({ id: 'one', step: 9 })];
    expect(JSON.stringify([...shown, await shadow.activity(), await shadow.sessionPage()])).not.toMatch(
      /private|"first"|shop/,
    );
  });

  test('a file is shown as it stood at each step, and never guessed', async () => {
    const { shadow, record } = await ledger();
    const [refused] = edit('refused', 'one', 'never');
    record([
      ...edit('part', 'zero', 'one'),
      ...edit('write', null, 'one\ntwo\ntwo\n'),
      refused,
      toolError('refused', 'no'),
      ...edit('all', 'two', '$&2', 'a.js', { replace_all: true }),
      ...edit('other', null, 'else', 'lib/a.js'),
      ...edit('misfit', 'three', '3'),
      ...edit('gone', '', null),
    ]);
    const states = [];
    for (let step = 0; step <= 7; step++) {
      const { file } = await shadow.replayScene({ id: 'one', step, path: 'a.js' });
      states.push(file.text ?? file.state);
    }
    const [written, replaced] = ['one\ntwo\ntwo\n', 'one\n$&2\n$&2\n'];
    expect(states).toEqual(['parts', 'parts', written, written, replaced, replaced, 'diverged', 'deleted']);
  });
});

test('the feed goes back by leaf with no gap or repeat, and filters by kind, host and text', async () => {
  const { shadow, record } = await ledger();
  record([said('say "Hi"'), ...failing('a', 'make')]);
  record([said('other')], { host: 'cline', session: 'two' });
  await shadow.remember({ content: 'Round once.', projectDir: scratch() });
  const leaves = [];
  for (let before = 99; before !== null; ) {
    const { entries, older } = await shadow.activity({ before, limit: 2 });
    leaves.push(...entries.map(({ leaf }) => leaf));
    before = older;
  }
  expect(leaves).toEqual([6, 5, 4, 3, 2, 1, 0]);
  const gists = async (filter) => (await shadow.activity(filter)).entries.map(({ gist }) => gist);
  expect(await gists({ kind: 'memory' })).toEqual(['Round once.']);
  expect(await gists({ kind: 'trouble' })).toEqual(['exit 1']);
  expect(await gists({ host: 'cline' })).toEqual(['other', '/shop']);
  expect(await gists({ text: '"hi"' })).toEqual(['say "Hi"']);
  expect(await gists({ text: 'salt' })).toEqual([]);
  expect((await shadow.pulse()).perMinute.at(-1)).toBe(7);
});

test('a session is running until it ends or falls quiet', async () => {
  const { shadow, record } = await ledger();
  record([said('at work')]);
  record([said('done'), system('session_end', { id: 'end' })], { session: 'ended' });
  record([said('killed')], { session: 'quiet', at: Date.now() - 3_600_000 });
  const { total, sessions } = await shadow.sessionPage({ only: 'running' });
  expect([total, sessions[0].title, sessions[0].isRunning]).toEqual([1, 'at work', true]);
});

test('risk counts the failures that name a file apart from those of sessions that edited it', async () => {
  const { shadow, record } = await ledger();
  record([
    ...edit('w', null, 'x', 'cart.js'),
    ...failing('a', 'npm test', 'at Cart.js:3'),
    ...failing('b', 'make'),
  ]);
  record(failing('c', 'npm test'), { session: 'two' });
  expect(await shadow.risk({ text: 'cart.js' })).toMatchObject({
    sample: { troubles: 3, sessions: 2 },
    failed: { count: 1 },
    nearby: { count: 1, entries: [{ gist: 'Bash make' }] },
    sessions: { changed: 1, withFailures: 1 },
  });
  expect((await shadow.risk({ text: 'npm test' })).failed.entries).toMatchObject([{ times: 2 }]);
});

test('a gate and a stale claim need a person, and chains follow tasks and lessons', async () => {
  const project = newProject(
    planOf(row('aaaa'), row('bbbb'), row('cccc', 'gate owner resume: it is agreed')),
  );
  const { shadow, root: projectDir } = project;
  await project.finish('aaaa');
  await project.throw('bbbb', 'bo', { lease: '1s' });
  const { id } = await shadow.remember({ content: 'Use npm.', projectDir });
  await shadow.remember({ content: 'Use pnpm.', projectDir, supersedes: id });
  const { chains } = await shadow.chains();
  expect(chains.map(({ links }) => links.map(({ type }) => type).join())).toEqual([
    'memory.remember,memory.remember',
    'board.claim,board.accept',
  ]);
  const needed = async () =>
    (await shadow.needs()).board
      .filter((need) => need.project === 'shop')
      .map((need) => need.kind + need.row);
  await expect.poll(needed).toEqual(['stale~bbbb', 'gate~cccc']);
});

test('a session counts on the branch where it began, and an old one on none that it did not name', async () => {
  const cwd = join(scratch(), 'shop');
  mkdirSync(cwd);
  git(cwd, 'init', '-q', '-b', 'main');
  git(cwd, 'commit', '-q', '--allow-empty', '-m', 'Start');
  git(cwd, 'checkout', '-q', '-b', 'fix/tax');
  writeFileSync(join(cwd, 'tax.js'), '1');
  git(cwd, 'add', '-A');
  git(cwd, 'commit', '-q', '-m', 'Tax');
  const { shadow, record } = await ledger();
  record([said('now')], { cwd });
  record([said('named')], { cwd, session: 'named', at: 2000, branch: 'gone' });
  record([said('old')], { cwd, session: 'old', at: 1000 });
  const projectId = (await shadow.origins()).projects[0].id;
  const states = async () =>
    (await shadow.branches({ projectId })).branches.map(({ name, state }) => `${name} ${state}`);
  expect(await states()).toEqual(['fix/tax unmerged', 'gone absent', 'null null']);
  git(cwd, 'branch', '-f', 'main');
  expect((await states())[0]).toBe('fix/tax merged');
});

test('a closing tag is escaped in a briefing, and left as written on the map and in Health', async () => {
  const { shadow } = await ledger();
  const [content, projectDir] = ['Close each <b> with </b>.', scratch()];
  await shadow.remember({ content, projectDir });
  expect((await shadow.memoryGraph({ projectDir })).nodes[0].label).toBe(content);
  expect(JSON.stringify(await shadow.memoryHealth({ projectDir }))).toContain(content);
  expect((await shadow.brief({ projectDir, task: content })).text).not.toContain('</b>');
});

test('the feed names the loan of a decision, and does not call a policy signed that nobody signed', async () => {
  const { shadow } = await ledger();
  await shadow.creditDecideSheet({ path: join(ROOT, 'examples/credit/loans.csv'), ignore: ['Group'] });
  const gists = (await shadow.activity({ kind: 'credit' })).entries.map(({ gist }) => gist);
  expect(gists.slice(-2)).toEqual(['L-1001: approve', expect.stringMatching(/^[^{]+, not signed$/)]);
});

test('Health examines the newest 2,500 memories, and counts those that it left out', async () => {
  const { shadow } = await ledger();
  const [projectDir, path] = [scratch(), join(scratch(), 'global.json')];
  const entries = Array.from({ length: 2502 }, (_, n) => ({
    id: `lesson-${n}`,
    projectId: 'shop',
    agentTool: 'codex',
    content: ['Fix stuff', 'Tidy up', 'Be careful'][n] ?? `Warehouse ${n} ships pallet ${7 * n} by rail`,
    createdAt: new Date(Date.UTC(2026, 0, 1, 0, n)).toISOString(),
  }));
  writeFileSync(
    path,
    JSON.stringify({ schemaVersion: 1, entries, projects: [{ id: 'shop', rootDir: projectDir }] }),
  );
  await shadow.import({ paths: [path] });
  expect(await shadow.memoryHealth({ projectDir })).toMatchObject({
    lessons: 2500,
    skipped: 2,
    faults: { vague: { total: 1 } },
  });
});
