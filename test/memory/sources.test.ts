import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { planOf, row } from '../board/support.ts';
import { claudeSession } from '../support/claude-lines.ts';
import { scratch } from '../support/needs.ts';
import { CART, newMemory } from './support.ts';

test.each([
  ['cart.js:3-5', 'lines are added above', `// New\n${CART}`, 'fresh'],
  ['cart.js:3-5', 'another line changes', CART.replace('price9', 'cost'), 'fresh'],
  ['cart.js#L3-L5', 'a cited line changes', CART.replace('price4', 'prize4'), 'changed'],
  ['cart.js:12', 'the file is cut short', CART.slice(0, 50), 'changed'],
  ['cart.js:1', 'it is saved on Windows', `\ufeff${CART.replaceAll('\n', '\r\n')}`, 'fresh'],
  ['./cart.js', 'it is saved on Windows', CART.replaceAll('\n', '\r\n'), 'fresh'],
  ['cart.js', 'any line changes', CART.replace('price9', 'cost'), 'changed'],
])('%s, when %s', async (source, _, text, status) => {
  const { remember, recall, write } = newMemory();
  await remember('Prices are cents', { sources: [source] });
  write({ 'cart.js': text });
  expect(await recall('cents')).toMatchObject([
    { stale: status !== 'fresh', sources: [{ kind: 'file', status }] },
  ]);
});

test('a stale lesson loses confidence and says why, until it is cited again', async () => {
  const { remember, recall, root, write } = newMemory();
  await remember('Prices are cents', { sources: [join(root, 'cart.js')], importance: 1 });
  await remember('Prices are cents', { agent: 'codex' });
  const [before] = await recall('cents');
  rmSync(join(root, 'cart.js'));
  const [after] = await recall('cents');
  expect([before.confidence.level, after.confidence.level, after.staleReason]).toEqual([
    'high',
    'medium',
    'cart.js is gone',
  ]);
  write({ 'cart.js': 'new' });
  expect(await remember('Prices are cents', { sources: ['cart.js'] })).toMatchObject({ outcome: 'renewed' });
  expect(await recall('cents')).toMatchObject([{ stale: false, corroboratedBy: ['codex'], importance: 1 }]);
});

test('a source that names nothing is refused, and nothing is saved', async () => {
  const { remember, found } = newMemory();
  for (const source of [
    'kart.js',
    'cart.js:13',
    'cart.js:5-3',
    'commit:abcdef12',
    'event:none#1',
    'receipt:~ab12',
  ]) {
    await expect(remember('Prices are cents', { sources: [source] })).rejects.toHaveProperty('hint');
  }
  expect(await found('cents')).toEqual([]);
});

test('a commit, a URL, a recorded event and a receipt are sources', async () => {
  const memory = newMemory({ 'PLAN.md': planOf(row('ab12')) });
  await memory.finish('ab12');
  const session = claudeSession();
  memory.user.hook(session.bash('c1'));
  const commit = memory.commit({ extra: 'file' });
  const sources = [
    commit.slice(0, 9),
    'https://example.com/a#b',
    `event:${session.id.slice(0, 8)}#1`,
    'receipt:ab12',
  ];
  await memory.remember('Prices are cents', { sources });
  const statuses = async () =>
    (await memory.recall('cents'))[0].sources.map(({ ref, status }) => `${ref} ${status}`);
  expect(await statuses()).toEqual([
    `commit:${commit} fresh`,
    'https://example.com/a#b unchecked',
    `event:${session.id}#1 fresh`,
    'receipt:~ab12 fresh',
  ]);

  memory.git('reset', '-q', '--hard', 'HEAD~');
  memory.git('reflog', 'expire', '--expire=now', '--all');
  memory.git('prune');
  rmSync(join(memory.root, 'PLAN.receipts'), { recursive: true, force: true });
  memory.json('erase', session.id, '--yes');
  expect((await statuses()).map((line) => line.split(' ')[1])).toEqual(['gone', 'unchecked', 'gone', 'gone']);
});

test.each([
  ['it changes', 'a:\n  retries: 9\nb:\n  retries: 3\n', true],
  ['its double changes', 'a:\n  retries: 3\nb:\n  retries: 9\n', false],
  ['both move', '# Jobs\na:\n  retries: 3\nb:\n  retries: 3\n', false],
])('a cited line that the file holds twice, when %s', async (_, text, stale) => {
  const { remember, recall, write } = newMemory({ 'jobs.yml': 'a:\n  retries: 3\nb:\n  retries: 3\n' });
  await remember('Job a is tried three times', { sources: ['jobs.yml:2'] });
  write({ 'jobs.yml': text });
  expect(await recall('job')).toMatchObject([{ stale }]);
});

test('saving a lesson again with its renamed file renews it', async () => {
  const { remember, recall, git } = newMemory();
  await remember('Prices are cents', { sources: ['cart.js'] });
  git('mv', 'cart.js', 'basket.js');
  expect(await remember('Prices are cents', { sources: ['basket.js'] })).toMatchObject({
    outcome: 'renewed',
  });
  expect(await recall('cents')).toMatchObject([{ stale: false, sources: [{ ref: 'basket.js' }] }]);
});

test('without git, a commit is unchecked and not gone', async () => {
  const { remember, recall } = newMemory();
  await remember('Prices are cents', { sources: ['commit:HEAD'] });
  vi.stubEnv('PATH', '/nowhere');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await recall('cents')).toMatchObject([{ stale: false, sources: [{ status: 'unchecked' }] }]);
});

test("a token can cite only its project's files, and cannot tell which others exist", async () => {
  const { token, projectDir, user } = newMemory();
  const elsewhere = scratch();
  writeFileSync(join(elsewhere, 'private.txt'), 'one line\n');
  symlinkSync(elsewhere, join(projectDir, 'link'));
  const remote = token('ci');
  const refusal = (operation, source, folder = projectDir) =>
    remote[operation]({ content: 'Probe', projectDir: folder, sources: [source] }).then(
      () => 'accepted',
      ({ code, message }) => `${code} ${message.replace(source, '…')}`,
    );
  const paths = [elsewhere, relative(projectDir, elsewhere), 'link', `file:${elsewhere}`];
  for (const operation of ['remember', 'draft']) {
    for (const source of paths.flatMap((path) =>
      ['private.txt', 'private.txt:9', 'absent'].map((name) => `${path}/${name}`),
    ))
      expect(await refusal(operation, source)).toBe('NOT_FOUND the source "…" does not exist in the project');
  }

  const statuses = async (folder, sources) => {
    const { id } = await remote.remember({ content: `About ${folder}`, projectDir: folder, sources });
    return (await remote.lesson({ id })).sources.map(({ status }) => status);
  };
  expect(await statuses(projectDir, ['cart.js:2', join(projectDir, 'cart.js')])).toEqual(['fresh', 'fresh']);
  expect(await statuses(elsewhere, ['private.txt:9', 'absent'])).toEqual(['unchecked', 'unchecked']);
  expect(await statuses(user.home, ['keys/signing.pem'])).toEqual(['unchecked']);
});

test("a worktree's lesson does not turn stale for a file that Git ignores, or one cited in another worktree", async () => {
  const { remember, recall, git, root, write } = newMemory({ '.gitignore': '.env\n.trees\n' });
  const linked = join(root, '.trees/one');
  git('worktree', 'add', '-q', linked);
  write({ '.env': 'PORT=1', 'new.js': '' });
  await remember('The port is set here', { sources: ['.env', 'new.js', join(linked, 'cart.js:1')] });
  const seen = async () =>
    (await recall('port', { projectDir: linked }))[0].sources.map(({ ref, status }) => `${ref} ${status}`);
  expect(await seen()).toEqual(['.env fresh', 'new.js gone', 'cart.js:1 fresh']);
  write({ '.env': 'PORT=2' });
  expect(await seen()).toContain('.env changed');
});
