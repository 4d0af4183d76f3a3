import { renameSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { originName } from '../../src/ledger/origin.ts';
import { failure, git, planOf, row, twoClones } from './support.ts';

afterEach(() => void vi.useRealTimers());
const branches = (origin) => git(origin, 'for-each-ref', '--format=%(refname)', 'refs/heads').split('\n');

test('of 16 processes racing across two clones one wins, and 15 are told who', async () => {
  const { one, two } = twoClones(planOf(row('a001')));
  const results = await Promise.all(
    Array.from(
      { length: 16 },
      (_, seat) => (seat % 2 ? one : two).start('throw', 'a001', '--by', `seat-${seat}`).done,
    ),
  );
  const winner = results.findIndex(({ status }) => status === 0);
  const told = results.filter(
    ({ status, stderr }) => status === 1 && stderr.includes(`was claimed by seat-${winner} `),
  );
  expect(told).toHaveLength(15);
  for (const clone of [one, two])
    expect((await clone.view()).claims).toMatchObject([{ owner: `seat-${winner}` }]);
});

test("the ref holds no text and none of the user's commits, and leaves no branch behind", async () => {
  const { one, two, origin } = twoClones(planOf(row('a001')));
  const [pushed, unpushed] = [one.git('rev-parse', 'HEAD'), one.commit({ 'private.txt': '' })];
  const { entity } = await one.throw('a001');
  const ref = `refs/heads/shadow/claims/v1/${entity}/a001`;
  expect(git(origin, 'log', '-p', ref)).not.toMatch(/works|node -e|private/);
  expect(JSON.parse(git(origin, 'show', `${ref}:claim.json`))).toMatchObject({
    owner: 'dev',
    row: '~a001',
    state: 'acquired',
  });
  await one.return('a001');
  expect(branches(origin)).toEqual(['refs/heads/main']);

  await one.finish('a001');
  expect([branches(origin), git(origin, 'rev-parse', 'main')]).toEqual([['refs/heads/main'], pushed]);
  expect(() => git(origin, 'cat-file', '-e', unpushed)).toThrow();
  expect((await failure(two.throw('a001', 'ops'))).message).toContain('completed by dev in another clone');
});

test('a private plan sends the origin nothing', async () => {
  const { one, origin } = twoClones({ 'README.md': '' });
  const refs = git(origin, 'for-each-ref');
  await one.shadow.init({ repo: one.root, private: true });
  const { id } = await one.shadow.add({ repo: one.root, text: 'refunds work', proof: 'node -e 0' });
  await one.throw(id);
  expect(git(origin, 'for-each-ref')).toBe(refs);
  await one.accept(id);
  expect(git(origin, 'for-each-ref')).toBe(refs);
});

test('a stale claim is adopted from another clone, and its former owner is refused', async () => {
  const { one, two } = twoClones(planOf(row('a001')));
  await one.throw('a001', 'dev', { lease: '1m' });
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 120_000 });
  expect((await two.throw('a001', 'ops', { adoptExpired: true })).outcome).toBe('adopted');
  expect((await failure(one.accept('a001'))).message).toContain('was claimed by ops');
});

test('two clones that finish neighbouring rows merge without a conflict, and a new row survives', async () => {
  const { one, two } = twoClones(
    planOf(`${row('a001')}\n${row('a002')}\n${row('a003').replace(' |', ' (DoD) |')}`),
  );
  const { id } = await one.shadow.add({
    repo: one.root,
    text: 'refunds work',
    proof: 'true',
    milestone: 'Refunds',
  });
  await one.throw('a001');
  await two.throw('a002', 'ops');
  expect(one.run('accept', 'a001', '--by', 'dev', '--push').status).toBe(0);
  expect(two.run('accept', 'a002', '--by', 'ops', '--push').status).toBe(3);
  two.git('pull', '-q', '--rebase');
  expect(await two.view()).toMatchObject({
    findings: [],
    rows: [{ evidence: 'proven' }, { evidence: 'proven' }, { id: '~a003' }, { id }],
  });

  two.git('push', '-q');
  two.edit('row a003', 'theirs');
  two.commit();
  two.git('push', '-q');
  one.edit('row a003', 'ours');
  one.commit();
  expect(() => one.git('pull', '-q', '--no-rebase')).toThrow();
  expect(one.read()).toMatch(/<<<<<<<.*ours.*=======.*theirs/s);
});

test('with the origin out of reach nothing is claimed, and rows are unknown', async () => {
  const { one, origin } = twoClones(planOf(row('a001')));
  renameSync(origin, `${origin}-gone`);
  expect((await failure(one.throw('a001'))).code).toBe('ORIGIN_UNREACHABLE');
  expect(one.run('status')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('[pending/unknown]'),
  });
  expect(one.run('status', '--offline')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('[pending/reachable]'),
  });
});

test('every spelling of an origin gives one name', () => {
  const urls = [
    'git@Example.com:a/b.git',
    'https://me:pw@example.com:443/a/b/?x=1',
    'ssh://git@example.com:22/a/b.git',
    'example.com:/a/b',
  ];
  expect(urls.map((url) => originName(url, '/'))).toEqual(urls.map(() => 'example.com/a/b'));
  expect(originName('ssh://example.com:2222/a/b', '/')).toBe('example.com:2222/a/b');
});
