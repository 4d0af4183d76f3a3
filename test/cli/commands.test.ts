import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { COMMANDS } from '../../src/cli/commands.ts';
import { shadowHome } from '../../src/home.ts';
import { claudeSession } from '../support/claude-lines.ts';
import { describeWithData, testData } from '../support/needs.ts';
import { CLI, newUser, ROOT } from '../support/shadow.ts';

const user = newUser();
const at = (name) => join(user.folder, name);

beforeAll(() => {
  user.json('import', join(ROOT, 'examples'));
  writeFileSync(at('signer.pem'), user.run('keys', 'show', '--pem').stdout);
  user.json('export', '6599', '-o', 'session.json');
});

test.each(Object.values(COMMANDS).flat())('$usage has help with an example, and --json', ({ usage }) => {
  const name = usage.replace(/ [<[].*/, '');
  const { status, stdout } = user.run(...name.split(' '), '--help');
  expect([status, stdout.includes('--json')]).toEqual([0, true]);
  expect(stdout).toMatch(new RegExp(`Example:\\n.*shadow ${name}`));
});

test.each([
  [['nonsense'], 2, 'unknown command'],
  [['show'], 2, 'missing required argument'],
  [['sessions', '--limit', 'many'], 2, 'limit: it is not a number'],
  [['sessions', '--limit', '0'], 2, 'limit: it must be more than 0'],
  [['priority', '--value', '9'], 2, 'value: it must be at most 5'],
  [['throw', 'a02', '--by', 'dev'], 2, 'row: an id is four letters or digits'],
  [['erase', '--match', 'one', '--match', 'two', '--yes'], 2, 'given already'],
  [['erase', '--match', '--dry-run', '--yes'], 2, 'the value is missing'],
  [['show', 'zzz'], 1, 'Next: run `shadow sessions`'],
  [['import', 'absent.jsonl'], 3, 'no such file'],
  [['verify', 'absent.json'], 3, 'no such file'],
  [['verify', 'absent'], 3, 'no such file'],
  [['verify', '6599', '--public-key', 'signer.pem'], 2, 'shadow export 6599'],
  [['verify', 'signer.pem'], 3, 'bundle_unreadable'],
  [['export', '6599', '-o', 'no/folder/x.json'], 1, 'cannot write'],
  [['export', '6599', '-o', '.shadow/keys/signing.pem'], 2, 'the ledger or its keys'],
  [['export', '6599', '-o', '.shadow/ledger.db'], 2, 'the ledger or its keys'],
  [['memory', 'train-pack', '-o', '.shadow/../.shadow/ledger.db'], 2, 'the ledger or its keys'],
  [['export', '6599', '-o', '-'], 2, 'standard output'],
])('shadow %j exits %i, and with --json prints one value', (args, status, cause) => {
  expect(user.run(...args)).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(cause) });
  expect(JSON.parse(user.run(...args, '--json').stdout).ok).toBe(false);
});

test.each([['sessions'], ['cost'], ['search', 'cart']])(
  '%s names the filter that left nothing',
  (...args) => {
    expect(user.run(...args, '--host', 'claude').stdout).toContain('Those recorded are: claude-code');
    expect(user.run(...args, '--project').stdout).toContain('Leave out --project');
  },
);

test('an id that search prints names one session, though another began in the same minute', () => {
  const other = newUser();
  for (const [id, word] of [
    ['01a2d4fb-c577-7ae3-810d-4447a1b9980d', 'walrus'],
    ['01a2d4fb-dc19-7491-b121-eeca100c9ac1', 'quokka'],
  ]) {
    const session = claudeSession(id);
    other.json('import', session.save(other.folder, [session.prompt(word)]));
  }
  const [printed] = /01a2\S+/.exec(other.run('search', 'quokka').stdout);
  expect(other.json('show', printed).id).toBe('01a2d4fb-dc19-7491-b121-eeca100c9ac1');
});

test('the path may follow a list of revocations', () => {
  const other = newUser();
  other.json('keys', 'revoke', '-o', at('revoked.json'));
  expect(user.json('verify', '--revocation', 'revoked.json', 'session.json').ok).toBe(true);
});

test('a home that begins with ~ is in the home folder', () => {
  expect(shadowHome('~/records')).toBe(join(homedir(), 'records'));
});

test('recorded control characters never reach the terminal, and a long session is cut unless asked', () => {
  const [other, session] = [newUser(), claudeSession('long-session', { cwd: '/home/\x1b[2Jdev' })];
  const lines = Array.from({ length: 300 }, (_, i) =>
    session.prompt(`Step ${i} \x1b]0;title\x07\x9b\r\u202e`),
  );
  other.json('import', session.save(other.folder, lines));
  const [short, whole] = [other.run('show', 'long').stdout, other.run('show', 'long', '--all').stdout];
  expect(short + whole + other.run('sessions').stdout).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  expect([short.includes('Step 150'), whole.includes('Step 150')]).toEqual([false, true]);
  expect(other.json('show', 'long').timeline).toHaveLength(301);
});

test('an id may be any unique prefix, and a whole id wins over longer ones', () => {
  const other = newUser();
  for (const id of ['abc', 'abcd']) other.hook(claudeSession(id).bash('c1'));
  expect(other.run('show', 'ab').stderr).toContain('begins several ids: abc, abcd');
  expect(other.json('show', 'abc').id).toBe('abc');
});

test('a checkpoint proves completeness, however it was saved', () => {
  const note = user.run('checkpoint').stdout;
  for (const text of [
    note,
    `\ufeff${note.replaceAll('\n', '\r\n')}`,
    user.run('checkpoint', '--json').stdout,
  ]) {
    writeFileSync(at('kept'), text);
    expect(user.json('verify', '--since', 'kept')).toMatchObject({ ok: true, since: 35 });
  }
  expect(user.run('verify').stdout).toContain('Completeness is unproven');
});

describe('an auditor', () => {
  const auditor = newUser();

  test('verifies a bundle or a report with the key, and no ledger is made for them', () => {
    user.json('export', '6599', '--html', '-o', 'report.html');
    for (const file of ['session.json', 'report.html']) {
      const { status, stdout } = auditor.run('verify', at(file), '--public-key', at('signer.pem'));
      expect([status, stdout.split('\n')[0]]).toEqual([0, '✓ Bundle verified']);
    }
    expect(existsSync(auditor.home)).toBe(false);
  });

  test('without the key gets no pass', () => {
    expect(auditor.run('verify', at('session.json'))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('intact, signer unknown'),
    });
  });

  test('is told which event was changed', () => {
    writeFileSync(
      at('changed.json'),
      readFileSync(at('session.json'), 'utf8').replace('one cent', 'ten cent'),
    );
    const { status, stdout } = auditor.run(
      'verify',
      at('changed.json'),
      '--public-key',
      at('signer.pem'),
      '--json',
    );
    expect([status, JSON.parse(stdout)]).toMatchObject([1, { reason: 'payload_mismatch', failedSeq: 1 }]);
  });
});

describeWithData("the reference's bundles", () => {
  const folder = testData('evidence/evidence-bundles');
  const bundles = existsSync(folder)
    ? JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')).bundles
    : {};

  test.each(Object.entries(bundles))('%s', (_, { file, kind, reference, public_key }) => {
    const { status, stdout } = user.run(
      'verify',
      join(folder, file),
      '--public-key',
      join(folder, public_key),
      '--json',
    );
    const report = JSON.parse(stdout);
    expect(status).toBe(report.ok ? 0 : 1);
    if (kind === 'valid' || kind === 'anchor') expect(report.ok).toBe(true);
    else if (kind === 'tampered')
      expect(report).toMatchObject({
        ok: false,
        reason: reference.reason,
        failedSeq: reference.failedSeq ?? null,
      });
    else if (kind === 'malformed') expect(report.ok).toBe(false);
    else expect(!report.ok || report.warnings.length + report.unverified.length > 0).toBe(true);
  });
});

test('verify takes the id of a session, and fails it once it is changed', () => {
  const owner = newUser();
  expect([owner.run('verify', '6599').status, existsSync(owner.home)]).toEqual([3, false]);
  owner.json('import', join(ROOT, 'examples'));
  expect(owner.run('verify', '6599').stdout).toMatch(/Session verified.*Session +6599/s);
  owner.tamper("UPDATE payloads SET text = text || ' '");
  expect(owner.run('verify', '6599')).toMatchObject({ status: 1, stderr: expect.stringContaining('failed') });
});

test('a command in a folder that was removed says so', () => {
  const script = '/bin/mkdir gone && cd gone && /bin/rmdir ../gone && exec "$@"';
  const args = ['-c', script, 'sh', process.execPath, CLI, 'status'];
  const { status, stderr } = spawnSync('/bin/sh', args, {
    cwd: user.folder,
    env: user.env,
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([3, expect.stringContaining('the current folder no longer exists')]);
});
