import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { checkout, newProject } from '../board/support.ts';
import { bearer, startServer } from '../http/support.ts';
import { connect } from '../mcp/support.ts';
import { claudeSession } from '../support/claude-lines.ts';
import { scratch } from '../support/needs.ts';
import { CLI } from '../support/shadow.ts';
import { newMemory } from './support.ts';

test('eight servers that write at once lose nothing', async () => {
  const { user, root: cwd, shadow } = newMemory();
  const servers = await Promise.all(Array.from({ length: 8 }, () => connect(user, { cwd })));
  const write = async ({ call }, writer) => {
    const ids = [(await call('remember', { content: 'All eight learn this' })).id];
    for (let n = 0; n < 10; n++)
      ids.push((await call('remember', { content: `Lesson ${n} of ${writer}` })).id);
    return ids;
  };
  const acknowledged = new Set((await Promise.all(servers.map(write))).flat());
  const { lessons } = await shadow.lessons({ projectDir: cwd, limit: 100 });
  expect([acknowledged.size, new Set(lessons.map(({ id }) => id))]).toEqual([81, acknowledged]);
  expect(await shadow.verify()).toMatchObject({ ok: true });
}, 120_000);

test("an agent that has moved to a worktree cites that worktree's files", async () => {
  const project = newProject({ 'cart.js': 'floats' });
  const side = checkout(join(scratch(), 'side'), project.user);
  project.git('worktree', 'add', '-q', side.root);
  side.commit({ 'cart.js': 'cents' });
  const { call } = await connect(project.user, { cwd: project.root });
  const projectDir = side.root;
  await call('remember', { content: 'Prices are in cents', sources: ['cart.js'], projectDir });
  expect((await call('global_recall', { projectDir })).memories).toMatchObject([{ stale: false }]);
  expect((await call('global_recall', {})).memories).toMatchObject([{ stale: true }]);
});

test('an MCP call is signed with its recorded session, and a recall counts as one use', async () => {
  const { user, root: cwd, recall } = newMemory();
  const session = claudeSession(undefined, { cwd });
  user.hook(session.hook('SessionStart'));
  const { call, client } = await connect(user, {
    cwd,
    args: ['--tools', 'all'],
    env: { CLAUDE_CODE_SESSION_ID: session.id },
  });
  const old = await call('remember', { content: 'Use port 3000' });
  const { id } = await call('supersede', { id: old.id, content: 'Use port 4000', sources: ['cart.js:2'] });
  const search = { keywords: ['port'], agentTool: 'claude-code' };
  for (const [tool, input] of Object.entries({
    global_recall: search,
    global_recall_scored: { ...search, projectDir: '/', projectId: hash('sha1', cwd).slice(0, 16) },
    global_timeline: {},
  })) {
    expect((await call(tool, input)).memories).toMatchObject([{ id, stale: false }]);
  }
  expect(await recall('port')).toMatchObject([{ agent: 'claude-code', session: session.id, uses: 1 }]);

  const reports = {
    live_brain_brief: {},
    subconscious_inject: { currentTask: 'port' },
    agent_handoff: { fromAgent: 'a', toAgent: 'b' },
    live_brain_train_pack: {},
    get_lesson: { id },
  };
  for (const [tool, input] of Object.entries(reports))
    expect(JSON.stringify(await call(tool, input))).toContain('Use port 4000');
  const other = await call('remember', { content: 'Use port 5000 in tests' });
  expect((await call('agent_handoff', { fromAgent: 'a', toAgent: 'b', limit: 1 })).lessons).toHaveLength(1);
  await call('retract', { id: other.id });
  expect(await call('seed_draft', { content: 'Later' })).toMatchObject({
    state: 'draft',
    agent: 'claude-code',
  });
  expect((await call('attach_status')).tools).toEqual([]);
  user.runIn(cwd, 'attach', 'zed', '--project');
  expect((await call('attach_status', { projectDir: cwd })).tools).toMatchObject([
    { name: 'zed', attached: { length: 1 } },
  ]);
  await call('retract', { id });
  for (const tool of ['global_stats', 'live_brain_status'])
    expect(await call(tool)).toMatchObject({ lessons: 0, drafts: 1 });
  expect((await client.listTools()).tools.filter(({ name }) => /forget|approve/.test(name))).toEqual([]);
});

test('over HTTP a token is needed, and it alone says who approves', async () => {
  const { user, root: projectDir, found } = newMemory();
  const { get, post, stop } = await startServer(user);
  onTestFinished(async () => void (await stop()));
  const api = (name, body, headers?) => post(`/api/v6/${name}`, body, headers);
  const tokenOf = (name, scope) => bearer(user.json('token', 'create', name, '--scope', scope).token);
  const [reviewer, reader] = [tokenOf('user', 'write'), tokenOf('reader', 'read')];
  const lesson = { content: 'Deploys need the VPN', projectDir };
  expect((await api('remember', lesson, { authorization: undefined })).status).toBe(401);
  expect((await api('remember', lesson, reader)).status).toBe(403);
  const forUser = (await api('seed-draft', lesson)).json.id;
  expect((await api('seed-approve', { id: forUser, approver: 'user' }, reviewer)).status).toBe(403);
  expect((await api('seed-reject', { id: forUser })).json.state).toBe('rejected');

  const { id } = (await api('seed-draft', { ...lesson, approvalMode: 'agent' })).json;
  expect((await api('seed-approve', { id, approver: 'someone-else' })).status).toBe(403);
  expect([(await get('/api/v6/seed-drafts')).json.length, await found('VPN')]).toEqual([1, []]);
  await api('seed-approve', { id }, reviewer);
  expect((await api('seed-commit', { id })).json.state).toBe('seeded');

  const here = `projectDir=${encodeURIComponent(projectDir)}`;
  const reads = [
    `live-brain?format=markdown&${here}`,
    `resume-pack?${here}`,
    `ww2br-recall?query=vpn&${here}`,
    'memory-browser',
    'memory-browser?query=vpn',
    'memory-graph',
    'memory-intelligence',
  ];
  for (const path of reads)
    expect(String((await get(`/api/v6/${path}`, reader)).bytes)).toContain(lesson.content);
  expect((await api('live-brain', { projectDir }, reader)).json.lessons).toBe(1);
  // A search has no second page, so a client that asks for one must not get the first again.
  for (const paged of ['offset=1', 'history=true'])
    expect((await get(`/api/v6/memory-browser?query=vpn&${paged}`)).json.error).toContain('a search takes');
  expect((await get('/api/v6/memory-browser?query=vpn&offset=0&history=false')).json.total).toBe(1);
});

test('the command keeps a leading dash, refuses a misspelt option, and prints no control character', () => {
  const { run, json } = newMemory();
  json(
    'remember',
    '-static breaks \x1b[2Jlinking',
    '--source',
    'cart.js:1',
    '--source',
    'cart.js:2',
    '--tag',
    'a, b',
  );
  expect(json('recall', '-static')).toMatchObject([{ tags: ['a', 'b'], sources: [{}, {}], agent: 'shell' }]);
  expect(run('recall', 'static').stdout).toContain('-static breaks linking');
  for (const bad of [
    ['--sorce', 'cart.js'],
    ['--importance', 'high'],
  ])
    expect(run('remember', 'Text', ...bad).status).toBe(2);
});

test('reports take a project by its folder, and recall its words by --query', async () => {
  const { user, root, remember, json } = newMemory();
  await remember('Keep prices in whole cents');
  for (const command of ['brief', 'handoff a b', 'memory timeline', 'memory hygiene', 'memory train-pack']) {
    expect(JSON.stringify(user.json(...command.split(' '), root))).toContain('whole cents');
  }
  for (const report of ['status', 'stats']) expect(user.json('memory', report, root).lessons).toBe(1);
  expect(user.json('memory', 'eval', root, '--queries', 'cents').answered).toBe(1);
  expect(json('recall', '--query', 'cents')).toMatchObject([{ confidence: { signals: { relevance: 1 } } }]);
});

test('a lesson can be piped in and found by its tag alone, and a second source is not taken for its text', () => {
  const { run, json, root, user } = newMemory({ 'tax.js': '' });
  const args = [CLI, 'remember', '-', '--tag', 'money'];
  execFileSync(process.execPath, args, { cwd: root, env: user.env, input: 'Prices are cents\n' });
  json('remember', 'Tax is rounded');
  expect(json('recall', '--tag', 'money')).toMatchObject([{ content: 'Prices are cents' }]);
  const { status, stderr } = run('remember', 'Both round down', '--source', 'cart.js', 'tax.js');
  expect([status, stderr]).toEqual([2, expect.stringContaining('tax.js would become part of the lesson')]);
});
