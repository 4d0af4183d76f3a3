// What accept takes from the user's repository, and what it does to it.
import { chmodSync, existsSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { scratch } from '../support/needs.ts';
import { checkout, failure, git, newProject, planOf, row, twoClones } from './support.ts';

function script(project, name, body) {
  project.write({ [name]: `#!/bin/sh\n${body}\n` });
  chmodSync(join(project.root, name), 0o755);
}
const accept = (project, id) => project.run('accept', id, '--by', 'dev');
const lastFiles = (project) => project.git('show', '--name-only', '--format=').split('\n');

test('a PATH into the working tree finds committed scripts and ignored tools, never uncommitted work', async () => {
  const project = newProject({ 'PLAN.md': planOf(row('a001', 'cmd check-tax')), '.gitignore': 'tools\n' });
  script(project, 'bin/check-tax', 'exit 1');
  project.commit();
  script(project, 'bin/check-tax', 'tax-tool');
  script(project, 'tools/tax-tool', 'exit 0');
  const { env } = project.user;
  env.PATH = [join(project.root, 'bin'), join(project.root, 'tools'), env.PATH].join(delimiter);
  await project.throw('a001');
  expect(accept(project, 'a001').stderr).toContain('the proof failed (exit 1)');
  project.commit();
  expect(accept(project, 'a001').status).toBe(0);
});

test('a project in two languages gets one install for each', async () => {
  const project = newProject({
    'PLAN.md': planOf(row('a001', 'cmd test -f yarn.out -a -f bundle.out')),
    '.gitignore': '*.out\n',
    ...Object.fromEntries(['yarn.lock', 'package-lock.json', 'Gemfile.lock'].map((name) => [name, ''])),
  });
  for (const tool of ['yarn', 'bundle']) script(project, `bin/${tool}`, `: > ${tool}.out`);
  script(project, 'bin/test', 'test "$@"');
  project.commit();
  project.user.env.PATH += delimiter + join(project.root, 'bin');
  await project.throw('a001');
  expect(accept(project, 'a001')).toMatchObject({ status: 0 });
});

test("a proof cannot push into the user's repository", async () => {
  const project = newProject(planOf(row('a001', 'cmd git push origin HEAD:refs/heads/moved')));
  expect((await failure(project.finish('a001'))).code).toBe('PROOF_FAILED');
  expect(project.git('branch')).toBe('* main');
});

test('nor can it where the user gives new remotes another name', async () => {
  const project = newProject(planOf(row('a001', "cmd sh -c 'git branch moved && git push upstream'")));
  project.user.env.GIT_CONFIG_GLOBAL = join(scratch(), 'gitconfig');
  git(
    project.root,
    'config',
    '-f',
    project.user.env.GIT_CONFIG_GLOBAL,
    'clone.defaultRemoteName',
    'upstream',
  );
  await project.throw('a001');
  expect([accept(project, 'a001').status, project.git('branch')]).toEqual([1, '* main']);
});

test("a hook that stages everything adds nothing to Shadow's commit", async () => {
  const project = newProject(planOf(row('a001')));
  script(project, '.git/hooks/pre-commit', 'git add -A');
  project.write({ 'draft.txt': 'one', 'staged.txt': 'two' });
  project.git('add', 'staged.txt');
  await project.finish('a001');
  expect(lastFiles(project)).toEqual(['PLAN.md', 'PLAN.receipts/a001.json']);
  expect(project.git('rev-list', '--count', 'HEAD')).toBe('2');
  expect(project.git('status', '--porcelain')).toBe('A  staged.txt\n?? draft.txt');
});

test('a commit that a hook refused leaves Git usable, and its receipt goes with the next', async () => {
  const project = newProject(planOf(row('a001'), row('a002')));
  script(project, '.git/hooks/pre-commit', 'echo no; exit 1');
  expect((await project.finish('a001')).warnings).toEqual([expect.stringContaining('not committed: no')]);
  project.git('stash');
  project.git('stash', 'pop');
  rmSync(join(project.root, '.git/hooks/pre-commit'));
  await project.finish('a002');
  expect(lastFiles(project)).toEqual(['PLAN.md', 'PLAN.receipts/a001.json', 'PLAN.receipts/a002.json']);
});

test('a receipt from an unrelated repository proves nothing', async () => {
  const [easy, real] = ['0', '1'].map((check) => newProject({ 'PLAN.md': planOf(row('a001')), check }));
  await easy.finish('a001');
  real.commit({ 'PLAN.md': easy.read(), 'PLAN.receipts/a001.json': easy.read('PLAN.receipts/a001.json') });
  expect((await real.row('a001')).evidence).toBe('unproven');
});

test('claims on the origin are closed from a branch with no upstream', async () => {
  const { one, two, origin } = twoClones(planOf(row('a001'), row('a002')));
  for (const id of ['a001', 'a002']) await one.throw(id);
  one.git('switch', '-qc', 'tax');
  await one.accept('a001');
  await one.return('a002');
  expect(git(origin, 'branch')).toBe('* main');
  expect((await two.view()).rows).toMatchObject([{ completedBy: 'dev' }, { availability: 'reachable' }]);
});

test('--push never sends a side branch to the main one that it was started from', async () => {
  const { one, origin } = twoClones(planOf(row('a001')));
  const main = git(origin, 'rev-parse', 'main');
  one.git('switch', '-qc', 'tax', 'origin/main');
  expect((await one.finish('a001', 'dev', { push: true })).pushed).toBe(false);
  expect(git(origin, 'rev-parse', 'main')).toBe(main);
});

test('the merge driver is named only once there is a branch, is announced once, and merges outlive Shadow', async () => {
  const project = newProject(planOf(row('a001'), row('a002'), row('a003')));
  for (const id of ['a001', 'a002', 'a003']) await project.throw(id);
  expect(accept(project, 'a001').stderr).toBe('');
  expect(existsSync(join(project.root, '.git/info/attributes'))).toBe(false);
  project.git('branch', 'side');
  expect(accept(project, 'a002').stderr).toContain('.git/info/attributes');
  expect(accept(project, 'a003').stderr).toBe('');

  project.write({ '.git/config': project.read('.git/config').replace('cli.cjs', 'gone.cjs') });
  project.git('switch', '-q', 'side');
  project.edit('# Shop', '# Store');
  project.commit();
  project.git('merge', '-q', '--no-edit', 'main');
  expect(project.read()).toMatch(/^# Store.*~a003 PROOF/s);
});

test('a proof may begin with variables', async () => {
  const project = newProject(planOf(row('a001', "cmd TAX='a=b c' ZERO= node -p process.env.TAX")));
  expect((await project.shadow.lint({ repo: project.root })).files[0].findings).toEqual([]);
  await project.finish('a001');
  expect((await project.shadow.receipt({ repo: project.root, row: 'a001' })).output).toBe('a=b c\n');
});

test("a submodule's own submodules are in the checkout", async () => {
  const [inner, middle] = [newProject({ 'rates.js': '' }), newProject({ 'a.txt': '' })];
  const project = newProject(planOf(row('a001', 'cmd node "vendor/tax é/data/rates.js"')));
  const submodule = (at, ...args) => at.git('-c', 'protocol.file.allow=always', 'submodule', ...args);
  submodule(middle, 'add', inner.root, 'data');
  middle.commit();
  submodule(project, 'add', middle.root, 'vendor/tax é');
  submodule(project, 'update', '--init', '--recursive');
  project.commit();
  expect((await project.finish('a001')).receipt.row).toBe('~a001');
});

test.each(['rebase', 'merge', 'cherry-pick'])('nothing is accepted in the middle of a %s', async (verb) => {
  const project = newProject(planOf(row('a001')));
  project.git('switch', '-qc', 'side');
  project.commit({ 'tax.txt': 'theirs' });
  project.git('switch', '-q', 'main');
  project.commit({ 'tax.txt': 'ours' });
  expect(() => project.git(verb, 'side')).toThrow();
  expect((await failure(project.finish('a001'))).message).toContain(`a ${verb} is under way`);
  project.git(verb, '--abort');
  expect((await project.accept('a001')).warnings.join()).not.toContain('not committed');
});

test('a plan that was never committed is said to keep its receipt here, unless Git ignores it', async () => {
  const project = newProject({ 'README.md': '' });
  project.write({ 'PLAN.md': planOf(row('a001')) });
  expect((await project.finish('a001')).warnings).toEqual([expect.stringContaining('not in Git')]);
  project.write({ '.gitignore': 'PLAN.md' });
  expect((await project.accept('a001')).warnings).toEqual([]);
  const commit = project.commit({ '.gitignore': '' });
  expect((await project.accept('a001')).warnings).toEqual([]);
  expect(project.git('diff', '--name-only', commit)).toBe('PLAN.receipts/a001.json');
});

test('a partial, sparse clone is told how to fetch what it lacks, and then commits its receipt', async () => {
  const whole = newProject({ 'PLAN.md': planOf(row('a001', 'cmd node far/check.js')), 'far/check.js': '1' });
  whole.git('config', 'uploadpack.allowFilter', 'true');
  const project = checkout(join(scratch(), 'part'));
  whole.git('clone', '-q', '--filter=blob:none', '--sparse', pathToFileURL(whole.root).href, project.root);
  const { message, hint } = await failure(project.finish('a001'));
  expect(message).toContain('it lacks far/check.js');
  project.git(.../`git (.*)`/.exec(hint)[1].split(' '));
  await project.accept('a001');
  expect(lastFiles(project)).toEqual(['PLAN.md', 'PLAN.receipts/a001.json']);

  const other = checkout(join(scratch(), 'other'));
  project.git('clone', '-q', '--sparse', '.', other.root);
  expect((await other.row('a001')).evidence).toBe('proven');
  expect((await other.shadow.receipt({ repo: other.root, row: 'a001' })).receipt.seat).toBe('dev');
});

test("a proof sees the user's branches, and the origin's, where the user does", async () => {
  const { one } = twoClones(
    planOf(
      row('a001', 'cmd git diff --quiet origin/main'),
      row('a002', 'cmd git diff --quiet main -- unpushed'),
    ),
  );
  one.commit({ unpushed: '' });
  expect((await failure(one.finish('a001'))).message).toContain('exit 1');
  one.git('checkout', '-q', '-b', 'side');
  expect((await one.finish('a002')).receipt.row).toBe('~a002');
});

test("a proof may leave what only the user's clone ignores, and Python's caches, from a worktree too", async () => {
  const project = newProject(
    planOf(row('a001', "cmd sh -c 'mkdir __pycache__ && touch __pycache__/m.pyc out'")),
  );
  project.write({ '.git/info/exclude': 'out\n' });
  const worktree = join(scratch(), 'side');
  project.git('worktree', 'add', '-q', worktree);
  expect((await checkout(worktree, project.user).finish('a001')).receipt.row).toBe('~a001');
});

test.each([
  ['ls checks/*.sh', /^fix it, commit, and accept again; .*no shell expanded checks\/\*\.sh/s],
  ["ls 'checks/*.sh'", /^fix it(?!.*no shell)/s],
  ['.venv/bin/python', /if it needs \.venv\/, make that with `- Setup/],
  ['checks/plain.sh', /is not marked as executable/],
  ['checks/crlf.sh', /ends in CRLF/],
])('a proof that fails only in a clean checkout, or without a shell, is told why: %s', async (proof, why) => {
  const project = newProject({ 'PLAN.md': planOf(row('a001', `cmd ${proof}`)), '.gitignore': '.venv\n' });
  script(project, '.venv/bin/python', 'exit 0');
  project.write({ 'checks/plain.sh': '#!/bin/sh\n', 'checks/crlf.sh': '#!/bin/sh\r\n' });
  chmodSync(join(project.root, 'checks/crlf.sh'), 0o755);
  project.commit();
  const { message, hint } = await failure(project.finish('a001'));
  expect(`${hint}\n${message}`).toMatch(why);
  expect(hint).not.toContain('uncommitted');
});

test('the commit that a receipt names is the one that was tested, whatever `git replace` puts in its place', async () => {
  const project = newProject(planOf(row('a001', 'cmd ls fixed'), row('a002')));
  const real = project.git('rev-parse', 'HEAD');
  const tree = project.git('rev-parse', 'HEAD^{tree}');
  project.commit({ fixed: '' });
  const stand = project.git('commit-tree', '-m', 'Other', 'HEAD^{tree}');
  project.git('reset', '-q', '--hard', real);
  project.git('replace', real, stand);
  expect((await failure(project.finish('a001'))).code).toBe('PROOF_FAILED');
  expect((await project.finish('a002')).receipt).toMatchObject({ commit: real, tree });
});

test('a shallow, partial clone is proven without the files of its other branches', async () => {
  const source = newProject(planOf(row('a001', 'cmd git log origin/other')));
  source.git('config', 'uploadpack.allowFilter', 'true');
  source.git('checkout', '-q', '-b', 'other');
  source.commit({ unfetched: 'only here' });
  const folder = scratch();
  const options = ['--depth=1', '--no-single-branch', '--filter=blob:none', '--branch=main'];
  git(folder, 'clone', '-q', ...options, `file://${source.root}`, 'shop');
  const clone = checkout(join(folder, 'shop'));
  clone.git('branch', '--unset-upstream');
  expect((await clone.finish('a001')).receipt.row).toBe('~a001');
});

test("a proof may leave what the clone's own settings ignore, and caches in a submodule, and finds no stash", async () => {
  const proof = "cmd sh -c 'mkdir lib/__pycache__ && touch lib/__pycache__/m.pyc out && ! git show stash'";
  const project = newProject(planOf(row('a001', proof)));
  project.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', newProject('').root, 'lib');
  project.commit();
  project.write({ '.git/ignored': 'out\n', unfinished: '' });
  project.git('config', 'core.excludesFile', '.git/ignored');
  project.git('stash', '-q', '-u');
  expect((await project.finish('a001')).receipt.row).toBe('~a001');
});
