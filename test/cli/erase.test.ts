import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Policy } from '../../src/record/policy.ts';
import { spool } from '../../src/record/spool.ts';
import { claudeSession } from '../support/claude-lines.ts';
import { CLI, newUser } from '../support/shadow.ts';

function recorded() {
  const user = newUser();
  const old = claudeSession('old', { cwd: '/home/dev/narwhal' });
  const recent = claudeSession('recent', { start: Date.now() - 60_000 });
  const paths = [
    old.save(user.folder, [
      old.prompt('Write to "Zoë Quokka" today.'),
      old.call('c1', 'Write', { file_path: 'zanzibar.txt', content: '{"to":"\\"Zo\\u00eb Quokka\\""}' }),
      old.result('c1', 'ok'),
    ]),
    recent.save(user.folder, [recent.prompt('Keep the walrus.'), recent.prompt('Call ZOË QUOKKA.')]),
  ];
  user.json('import', ...paths);
  return { user, paths };
}

test('erasing by text reaches every file, names the copies, and leaves a ledger that verifies', async () => {
  const { user, paths } = recorded();
  user.json('export', 'old', '-o', 'zoë quokka.json');
  user.json('export', 'recent', '-o', 'hashes.json', '--no-payloads');
  const at = new Date().toISOString();
  const draft = { type: 'prompt', actor: 'user', identity: { id: 'x' }, data: { text: 'Zoë Quokka waits' } };
  const policy = await Policy.load(user.home);
  const batch = policy.prepare({ host: 'codex', session: 'late', drafts: [draft] }, at);
  spool(policy, { ...batch, at });
  writeFileSync(join(user.home, 'spool/1.json'), '{"cut":"Zoë Quokka');
  writeFileSync(join(user.home, 'hook.log'), 'failed on Zoë Quokka\n');

  const report = user.json('erase', '--match', 'zoë quokka', '--yes');
  expect(report).toMatchObject({
    payloads: 4,
    unreachable: [{ path: join(user.folder, 'zoë quokka.json') }],
  });
  user.json('import', ...paths);
  expect(user.stored()).not.toMatch(/quokka/i);
  expect(user.stored()).toContain('walrus');
  expect(user.json('verify').ok).toBe(true);
  expect(user.json('verify', 'zoë quokka.json').ok).toBe(true);
});

test('erasing a session takes its folders and files too, and is itself recorded', () => {
  const { user } = recorded();
  user.json('erase', 'old', '--yes');
  expect(user.stored()).not.toMatch(/narwhal|zanzibar/);
  expect(user.json('sessions')[1]).toMatchObject({ id: 'old', project: null, filesChanged: [], prompts: 1 });
  const [{ path }] = user.json('export', 'shadow/erasures').bundles;
  expect(JSON.parse(readFileSync(path, 'utf8')).events[0]).toMatchObject({
    event_type: 'ledger.erase',
    extensions: { by: ['id'] },
  });
  expect(user.json('verify').ok).toBe(true);
});

test('events and age choose only what they name', () => {
  const { user } = recorded();
  const chosen = (...args) => user.json('erase', ...args, '--dry-run').sessions;
  expect(chosen('recent', '--event', '2, 0 - 0')).toEqual([
    {
      id: 'recent',
      payloads: 2,
      events: [
        [0, 0],
        [2, 2],
      ],
    },
  ]);
  expect(chosen('--older-than', '1 hour').map(({ id }) => id)).toEqual(['old']);
  expect(chosen('--before', '2026/1/1')).toEqual([]);
  expect(user.run('erase', 'recent', '--event', '9', '--yes').stderr).toContain('has no event 9');
  for (const args of [[], ['--match', ''], ['--event', '1'], ['--older-than', '6m'], ['']]) {
    expect(user.run('erase', ...args, '--yes').status, args.join(' ')).toBe(2);
  }
  expect(user.stored()).toContain('Quokka');
});

test('away from a terminal it shows what it would erase, but none of the text, and needs --yes', () => {
  const { user } = recorded();
  const { status, stdout, stderr } = user.run('erase', '--match', 'walrus');
  expect([status, stderr]).toEqual([2, expect.stringMatching(/would erase 1 payload[\s\S]*--yes/)]);
  expect(stdout + stderr).not.toContain('Keep the');
  expect(user.stored()).toContain('walrus');
});

test.runIf(process.platform === 'linux')('on a terminal it asks, and Enter alone means no', () => {
  const { user } = recorded();
  const answer = (input) =>
    spawnSync('script', ['-qec', `"${process.execPath}" "${CLI}" erase recent`, '/dev/null'], {
      env: user.env,
      input,
    });
  expect([answer('\n').status, user.stored().includes('walrus')]).toEqual([1, true]);
  expect([answer('y\n').status, user.stored().includes('walrus')]).toEqual([0, false]);
});

test('text that cannot be erased is reported, and fails the command', () => {
  const { user } = recorded();
  writeFileSync(join(user.home, 'config.json'), '{"redact":["test-model"]}');
  const { status, stdout } = user.run('erase', '--match', 'test-model', '--yes', '--json');
  expect([status, JSON.parse(stdout).remaining]).toEqual([
    1,
    { sessions: ['old'], files: [join(user.home, 'config.json')] },
  ]);
});

test('export withholds chosen payloads, and works when it cannot leave its note', () => {
  const { user } = recorded();
  mkdirSync(join(user.home, 'copies.jsonl'));
  const { status, stderr } = user.run(
    'export',
    'old',
    '-o',
    'a.json',
    '--withhold',
    '0',
    '--withhold-match',
    'quokka',
  );
  expect([status, stderr]).toEqual([0, expect.stringContaining('will not be able to name')]);
  expect(readFileSync(join(user.folder, 'a.json'), 'utf8')).not.toMatch(/quokka|narwhal/i);
  expect(user.json('verify', 'a.json').payloads).toMatchObject({ omitted: 3, removed: 0 });
});

test('export withholds every text that it is given', () => {
  const { user } = recorded();
  user.json('export', 'recent', '-o', 'a.json', '--withhold-match', 'walrus', '--withhold-match', 'quokka');
  expect(readFileSync(join(user.folder, 'a.json'), 'utf8')).not.toMatch(/quokka|walrus/i);
});

test('one event can be disclosed alone, with the proof of its place in the log', () => {
  const { user } = recorded();
  user.json('export', 'recent', '--event', '1', '-o', 'one.json');
  const text = readFileSync(join(user.folder, 'one.json'), 'utf8');
  expect([/walrus/.test(text), /quokka/i.test(text)]).toEqual([true, false]);
  expect(user.json('verify', 'one.json').disclosure).toMatchObject({ session: 'recent', seq: 1 });
  expect(user.run('verify', 'one.json').stdout).toContain('only event 1 of recent');
  writeFileSync(join(user.folder, 'one.json'), text.replace('walrus', 'walnut'));
  expect(user.run('verify', 'one.json').status).toBe(1);
  expect(user.json('erase', 'recent', '--event', '2', '--dry-run').unreachable).toEqual([]);
  expect(user.json('erase', 'recent', '--event', '1', '--dry-run').unreachable).toHaveLength(1);
});
