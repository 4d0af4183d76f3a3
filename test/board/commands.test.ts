import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connect } from '../mcp/support.ts';
import { scratch } from '../support/needs.ts';
import { CLI, newUser } from '../support/shadow.ts';
import { checkout, failure, git, newProject, planOf, row } from './support.ts';

test('a first run works as the commands print it, from before the first commit', () => {
  const project = checkout(scratch());
  project.git('init', '-q');
  const sh = (line) =>
    spawnSync('sh', ['-c', `shadow() { node '${CLI}' "$@"; }; ${line}`], {
      cwd: project.root,
      env: project.user.env,
      encoding: 'utf8',
    });
  expect(sh('shadow init --here').stdout).toBe(`created local PLAN.md: ${join(project.root, 'PLAN.md')}\n`);
  expect([
    sh('shadow init --here').status,
    project.user.run('init', '--here').status,
    sh('shadow lint').stdout,
  ]).toEqual([1, 2, expect.stringMatching(/: clean\n$/)]);
  project.edit(/read PLAN.md.*/, 'cmd ls done.txt');
  const thrown = sh(/Claim: (.*)/.exec(sh("shadow status --by 'my seat'").stdout)[1]);
  expect(thrown).toMatchObject({
    stdout: expect.stringMatching(/^\/goal .*PROOF: cmd ls done.txt/s),
    stderr: expect.stringContaining('[throw] ~a1b2 claimed by my seat'),
  });
  expect(sh(/Continue: (.*)/.exec(sh("shadow status --by 'my seat'").stdout)[1]).stdout).toBe(thrown.stdout);
  expect(project.user.json('status', '--in-flight').rows).toMatchObject([
    { id: '~a1b2', by: 'my seat', stale: false },
  ]);
  project.commit({ 'done.txt': '' });
  expect(sh("shadow accept --repo . --row '~a1b2' --by 'my seat'").stdout).toMatch(/^accepted ~a1b2: /);
  expect(project.user.run('status').stdout).toContain('[completed/proven]');
  expect(project.user.run('throw', '--next', '--by', 'dev')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^shadow throw: /),
  });
});

test('rows that were added come before the placeholders of a new plan', async () => {
  const project = checkout(scratch());
  project.git('init', '-q');
  const [{ shadow }, repo] = [project, project.root];
  await shadow.init({ repo });
  const { id } = await shadow.add({ repo, text: 'totals include tax', proof: 'npm test' });
  const next = async (by) => (await shadow.throw({ repo, by, next: true })).row;
  expect([await next('one'), await next('other')]).toEqual([id, '~a1b2']);
});

test('a private plan is found from a worktree, never by a namesake, and leaves the repository alone', async () => {
  const project = newProject({});
  const namesake = newProject({}, project.user);
  const { path } = await project.shadow.init({ repo: project.root, private: true });
  expect(path).toBe(join(project.user.home, 'plans/shop/PLAN.md'));
  writeFileSync(path, planOf(row('a001')));
  expect((await failure(namesake.throw('a001'))).code).toBe('PLAN_MISSING');
  expect((await namesake.shadow.init({ repo: namesake.root, private: true })).path).not.toBe(path);

  const side = checkout(join(scratch(), 'side'), project.user);
  git(project.root, 'worktree', 'add', '-q', side.root);
  expect([(await side.finish('a001')).recordedIn, side.git('status', '--porcelain')]).toEqual([null, '']);
  await namesake.shadow.priority({ repo: namesake.root, value: 1 });
  expect(
    project.user
      .json('status')
      .v4_plans.map(({ finished }) => finished)
      .sort(),
  ).toEqual([false, true]);
});

test('boards are listed by priority', async () => {
  const first = newProject(planOf(row('a001')));
  const second = newProject(
    planOf(row('a001')).replace('Project: shop', 'Project: till\n- Priority: 2'),
    first.user,
  );
  const order = () => first.user.json('status').v4_plans.map(({ project }) => project);
  await first.throw('a001');
  await second.throw('a001');
  expect(order()).toEqual(['till', 'shop']);
  first.run('priority', '--value', '1');
  expect(order()).toEqual(['shop', 'till']);
});

test('add mints an id, keeps the plan clean, and refuses what would not read back', async () => {
  const project = newProject(planOf(row('a001')));
  const add = (more) =>
    project.shadow.add({ repo: project.root, text: 'refunds work', proof: 'node -e 0', ...more });
  const closing = await add({ milestone: 'm0', dod: true });
  const added = [await add({ needs: ['a001'] }), await add({ milestone: 'Later' }), await add({})];
  const { rows, findings } = await project.view();
  expect([rows.map(({ id }) => id), findings]).toEqual([
    ['~a001', added[0].id, closing.id, added[1].id, added[2].id],
    [],
  ]);
  const before = project.read();
  for (const bad of [
    { proof: 'a && b' },
    { text: 'one\ntwo' },
    { needs: ['zzzz'] },
    { text: 'x ~b001 | proof: cmd y' },
  ])
    await failure(add(bad));
  expect(project.read()).toBe(before);
});

test('what people read stays small, however large the plan', () => {
  const rows = Array.from({ length: 3000 }, (_, at) =>
    row(String(at).padStart(4, '0'), `cmd echo ${'x '.repeat(at ? 1 : 4000)}`),
  );
  const project = newProject(planOf(...rows));
  expect(project.run('status', '--by', 'dev').stdout.length).toBeLessThan(4000);
  expect(project.run('throw', '--next', '--by', 'dev').stdout).toMatch(/^.{200,3900}RAILS: .{0,200}$/s);
});

test("over MCP an agent works through a row in its worktree, and is offered no person's act", async () => {
  const main = newProject(planOf(row('a001', 'cmd ls fix')));
  const side = checkout(join(scratch(), 'side'), main.user);
  main.git('worktree', 'add', '-q', side.root);
  const commit = side.commit({ fix: '' });
  const { call, client } = await connect(main.user, { cwd: main.root });
  expect((await client.listTools()).tools.filter(({ name }) => /^board_(approve|answer)/.test(name))).toEqual(
    [],
  );
  expect(await call('board_throw', { by: 'dev' })).toMatchObject({ row: '~a001' });
  expect(await call('board_accept', { by: 'dev', row: '~a001' })).toMatchObject({
    code: 'PROOF_FAILED',
    isError: true,
  });
  expect(await call('board_accept', { by: 'dev', row: '~a001', repo: side.root })).toMatchObject({ commit });
  expect(await call('board_status')).toMatchObject({ isFinished: true });
  for (const command of ["shadow approve '~a001'", 'shadow answer a001 yes'])
    expect((await main.shadow.guardCheck({ command })).allowed).toBe(false);
});

test('goal keeps one block, and leaves every other byte', () => {
  const user = newUser();
  const path = join(user.folder, '.codex/AGENTS.md');
  mkdirSync(join(user.folder, '.codex'));
  writeFileSync(path, 'Mine, caf\xe9\r\n', 'latin1');
  const changes = (...args) => user.json('goal', ...args).changes.map(({ change }) => change);
  expect(changes('--install')).toEqual(['created', 'added', 'created']);
  expect(changes('--install', '--host', 'codex', '--host', 'grok')).toEqual(['current', 'current']);
  expect([changes('--remove', '--host', 'codex'), readFileSync(path, 'latin1')]).toEqual([
    ['removed'],
    'Mine, caf\xe9\r\n',
  ]);
  writeFileSync(path, user.run('goal').stdout);
  expect(changes('--install', '--host', 'codex')).toEqual(['adopted']);
  writeFileSync(path, readFileSync(path, 'utf8').replace('Never', 'Always'));
  expect(user.run('doctor')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('shadow goal --install'),
  });
});

test('slots and shadow.yaml are reported, and a wrong one fails', async () => {
  const project = newProject({
    'shadow.yaml': '# ours\r\nversion: 1\r\nadversarial-lenses: speed, safety\r\n',
  });
  Object.assign(project.user.env, { SHADOW_SLOT_MEMORY: 'off', SHADOW_SLOT_TASTE: 'relative' });
  expect(project.run('slots')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^\[PASS\].*\n\[FAIL\]/),
  });
  expect((await project.shadow.config({ repo: project.root })).adversarial_lenses).toEqual([
    'speed',
    'safety',
  ]);
  project.write({ 'shadow.yaml': 'verison: 1' });
  expect((await failure(project.shadow.config({ repo: project.root }))).message).toContain(
    'unknown key "verison"',
  );
});

test('the briefing names the next row after an accept, and the claims even when the plan cannot be read', async () => {
  const project = newProject(planOf(row('a001'), row('a002'), row('a003')));
  await project.throw('a002', 'ops');
  await project.finish('a001');
  expect(project.run('brief').stdout).toMatch(/~a002 is held by ops.*held by nobody on this machine: ~a003/s);
  project.write({ 'PLAN.md': '\0' });
  expect(project.run('brief').stdout).toMatch(/~a002 is held by ops.*shadow status/s);
});

test('add keeps the text as it was typed, and says when its milestone needs a (DoD) row', async () => {
  const project = newProject(planOf(row('a001')));
  const add = (text) =>
    project.shadow.add({ repo: project.root, text, proof: 'node -e 0', milestone: '*a*' });
  const typed = 'move __init__.py to C:\\_old &amp; [a](b)';
  expect(await add(typed)).toMatchObject({ text: typed, warnings: [] });
  expect(await add('`__main__` runs *.py')).toMatchObject({
    text: '__main__ runs *.py',
    warnings: [expect.stringContaining('DOD-COUNT')],
  });
});

test('projects whose folders are named in other scripts keep apart', async () => {
  const { shadow } = newProject('');
  const names = [];
  for (const name of ['Café Ünï', '店舗', 'магазин']) {
    const repo = join(scratch(), name);
    git(scratch(), 'init', '-q', repo);
    await shadow.init({ repo });
    names.push((await shadow.boards({ repo }))[0].project);
  }
  expect([names[0], new Set(names).size]).toEqual(['cafe-uni', 3]);
});

test('status gives the command that closes a claim in a deleted project', async () => {
  const project = newProject(planOf(row('a001')));
  await project.throw('a001');
  rmSync(project.root, { recursive: true });
  const run = (...args) => project.user.runIn(scratch(), ...args);
  const [, command] = /run: shadow (.*)/.exec(run('status').stdout);
  expect(run(...command.replaceAll("'", '').split(' ')).status).toBe(0);
  expect(run('status').status).toBe(0);
});
