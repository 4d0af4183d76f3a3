import { symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { globsIn } from '../../src/board/plan/globs.ts';
import { connect } from '../mcp/support.ts';
import { claudeSession } from '../support/claude-lines.ts';
import { checkout, newProject, planOf, row } from './support.ts';

const declaring = (globs) => planOf(row('a001')).replace('- Mode', `- Plans: ${globs}\n- Mode`);

/** Every plan has the row ~a001, and only the API's proof needs its own folder. */
const newMonorepo = (globs = 'apps/*/PLAN.md, libs/*/PLAN.md') =>
  newProject({
    'PLAN.md': declaring(globs),
    'apps/api/PLAN.md': planOf(row('a001', 'cmd node check.js')),
    'apps/api/check.js': '',
    'apps/api/src/index.js': '',
    'libs/money/PLAN.md': declaring('*/PLAN.md'),
    'libs/money/deeper/PLAN.md': planOf(row('a001')),
    'notes/PLAN.md': planOf(row('a001')),
  });

const plansOf = async ({ shadow, root }) =>
  (await shadow.boards({ repo: root })).map(({ path }) => path.slice(root.length + 1));

test.each([
  'apps/*/PLAN.md, libs/*/PLAN.md',
  'apps/**/PLAN.md; libs/money/PLAN.md',
  '`apps/*/PLAN.md`, `libs/*/PLAN.md`',
  './apps/\\*/PLAN.md libs/\\*/PLAN.md',
])('"Plans: %s" puts those plans on the board, and no others', async (globs) => {
  const project = newMonorepo(globs);
  symlinkSync('../notes', join(project.root, 'apps/linked'));
  expect(await plansOf(project)).toEqual(['PLAN.md', 'apps/api/PLAN.md', 'libs/money/PLAN.md']);
});

test('over MCP the top plan is shown whatever the priorities, with the folders of unfinished ones', async () => {
  const { root, user, shadow } = newProject({
    'PLAN.md': declaring('apps/*/PLAN.md'),
    'apps/api/PLAN.md': planOf(row('a001')).replace(/- Project: .*/, '- Project: api'),
  });
  const api = join(root, 'apps/api');
  await shadow.priority({ repo: api, value: 1 });
  expect((await plansOf({ shadow, root }))[0]).toBe('apps/api/PLAN.md');
  const { call } = await connect(user, { cwd: root });
  expect(await call('board_status')).toMatchObject({ path: join(root, 'PLAN.md'), otherRepos: [api] });
});

test.each(['../*/PLAN.md', '/apps/PLAN.md', 'apps/*', '{.,a}./PLAN.md'])('%s is refused', (glob) => {
  expect(globsIn(glob)).toBeUndefined();
});

test("a lesson cites the nearest plan's receipt, or the only one", async () => {
  const project = newMonorepo();
  const { root, shadow } = project;
  const finish = async (plan) => {
    await project.throw('a001', 'dev', { repo: join(root, plan) });
    await project.accept('a001', 'dev', { repo: join(root, plan) });
  };
  const cite = (content, folder) =>
    shadow.remember({ content, projectDir: join(root, folder), sources: ['receipt:a001'] });
  await finish('apps/api');
  await cite('Prices are in cents', '.');
  await finish('libs/money');
  await expect(cite('Prices are rounded', '.')).rejects.toMatchObject({ code: 'AMBIGUOUS' });
  await cite('Prices hold tax', 'libs/money/deeper');
  project.write({ 'apps/api/PLAN.receipts/a001.json': '{}' });
  const { lessons } = await shadow.lessons({ projectDir: root });
  expect(lessons.map(({ stale }) => stale)).toEqual([false, true]);
});

test("a plan's folder that was never committed is named, and no program is blamed", async () => {
  const project = newMonorepo();
  project.write({ 'apps/web/PLAN.md': planOf(row('a001')) });
  const web = checkout(join(project.root, 'apps/web'), project.user);
  await expect(web.finish('a001')).rejects.toThrow('HEAD has no folder apps/web');
});

test('no declared plan is left out, however many there are', async () => {
  const plans = Array.from({ length: 251 }, (_, at) => [`apps/${at}/PLAN.md`, planOf(row('a001'))]);
  const project = newProject({ 'PLAN.md': declaring('apps/*/PLAN.md'), ...Object.fromEntries(plans) });
  expect(await plansOf(project)).toHaveLength(252);
});

test('status names a Plans line that it cannot follow', () => {
  expect(newMonorepo('../PLAN.md').run('status').stdout).toContain('line 6: PLANS-ILLEGAL');
});

test("a nested row is claimed from its folder, and finished from a worktree by its packet's command", async () => {
  const project = newMonorepo();
  const { packet } = await project.throw('a001', 'dev', { repo: join(project.root, 'apps/api/src') });
  const finish = /shadow (accept .*)/.exec(packet)[1];
  expect((await project.shadow.brief({ projectDir: project.root })).text).toContain(finish);

  const linked = checkout(join(dirname(project.root), 'linked'), project.user);
  project.git('worktree', 'add', '-q', linked.root);
  expect(linked.run(...finish.replaceAll("'", '').split(' '))).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('accepted ~a001'),
  });
  expect(linked.git('show', '--name-only', '--format=').split('\n')).toEqual([
    'apps/api/PLAN.md',
    'apps/api/PLAN.receipts/a001.json',
  ]);
  expect((await project.row('a001')).state).toBe('pending');
});

test('why names the nested row that a line was written for', () => {
  const { root, user, write, run } = newMonorepo();
  const session = claudeSession('3b0861a9', { cwd: root });
  user.hook(session.bash('c1', 'shadow throw a001 --by dev --repo apps/api'));
  const { entity } = JSON.parse(run('throw', 'a001', '--by', 'dev', '--repo', 'apps/api', '--json').stdout);
  const [file_path, content] = [join(root, 'tax.js'), 'export const TAX_RATE = 0.2;\n'];
  const call = { tool_name: 'Write', tool_use_id: 'c2', tool_input: { file_path, content } };
  user.hook(session.hook('PreToolUse', call));
  write({ 'tax.js': content });
  user.hook(session.hook('PostToolUse', { ...call, tool_response: { type: 'create', content } }));
  expect(JSON.parse(run('why', 'tax.js:1', '--json').stdout).row).toMatchObject({
    command: `shadow receipt '~a001' --entity ${entity.slice(0, 12)}`,
  });
});

test('a folder whose plan is not declared belongs to the top plan', async () => {
  const project = newMonorepo();
  const { entity } = await project.throw('a001', 'dev', { repo: join(project.root, 'notes') });
  expect(entity).toBe((await project.view()).entity);
});

test('--shadowed names a copy in another checkout, and a plan with no rows', () => {
  const project = newProject(planOf(row('a001')));
  const at = (...parts) => join(dirname(project.root), ...parts);
  project.git('worktree', 'add', '-q', at('linked'));
  project.git('init', '-q', at('other'));
  project.write({ '../other/PLAN.md': '# Ideas\n' });
  const { plans } = JSON.parse(project.run('status', '--shadowed', '--root', '..', '--json').stdout);
  expect(plans).toMatchObject([
    { plan: at('linked/PLAN.md'), shown: at('shop/PLAN.md') },
    { plan: at('other/PLAN.md'), shown: null },
  ]);
});

test('at the top, lint checks the nested plans too, and a nested row is pointed to', async () => {
  const project = newMonorepo();
  project.commit({ 'apps/api/PLAN.md': planOf(row('b002', 'cmd node check.js'), row('b003', 'run it')) });
  const { files } = await project.shadow.lint({ repo: project.root });
  expect(files.map(({ findings }) => findings.map(({ check }) => check))).toEqual([[], ['PROOF-CLASS'], []]);
  await expect(project.throw('b002')).rejects.toMatchObject({ hint: expect.stringContaining('--repo') });
});
