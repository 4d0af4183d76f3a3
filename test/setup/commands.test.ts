import { execFileSync, spawnSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { quote } from '../../src/record/setup/launchers.ts';
import { currentRuntime, installRuntime, refreshRuntime } from '../../src/record/setup/runtime.ts';
import { scratch } from '../support/needs.ts';
import { CLI, newUser, ROOT } from '../support/shadow.ts';
import { read, snapshot, write } from './support.ts';

const PROMPT = { session_id: 's', hook_event_name: 'UserPromptSubmit', prompt_id: 'p', prompt: 'Hello.' };
const TRANSCRIPT = `${JSON.stringify({ type: 'user', sessionId: 'past', uuid: 'u', timestamp: '2026-01-01T00:00:00Z', cwd: '/p', message: { role: 'user', content: 'Hi.' } })}\n`;

function attachedUser(options) {
  const user = newUser(options);
  user.json('attach', 'claude-code');
  const settings = join(user.folder, '.claude/settings.json');
  const { command } = JSON.parse(read(settings)).hooks.UserPromptSubmit[0].hooks[0];
  const fire = (env = {}) =>
    spawnSync('/bin/sh', ['-c', command], {
      env: { PATH: '/nowhere', ...env },
      input: JSON.stringify(PROMPT),
      encoding: 'utf8',
    });
  function doctor() {
    const { status, stdout } = user.run('doctor', '--json');
    const faults = JSON.parse(stdout).checks.filter((check) => check.status !== 'ok');
    return {
      exit: status,
      ...Object.fromEntries(faults.map((check) => [check.name, `${check.status}: ${check.detail}`])),
    };
  }
  return { ...user, settings, fire, doctor };
}

test('bare attach takes the installed hosts, and a dry run writes nothing', () => {
  const user = newUser();
  expect(user.run('attach')).toMatchObject({ status: 1, stderr: expect.stringContaining('no AI host') });
  expect(user.run('attach', 'claud')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('claude-code'),
  });
  write(join(user.folder, '.claude/settings.json'), '{}');
  const before = snapshot(user.folder);
  expect(user.run('attach', '--dry-run').stdout).toMatch(
    /Would edit +~\/.claude\/settings.json +\+ 10 hooks/,
  );
  expect(snapshot(user.folder)).toEqual(before);
  user.json('attach');
  expect(user.json('audit').filter(({ attached }) => attached.length > 0)).toMatchObject([
    { name: 'claude-code' },
  ]);
});

test('past sessions are imported only on request', () => {
  const user = newUser();
  write(join(user.folder, '.claude/projects/p/past.jsonl'), TRANSCRIPT);
  expect(user.run('attach', '--yes').stdout).toContain(`shadow import ${user.folder}/.claude/projects`);
  expect(user.run('attach', '--no-import').stdout).not.toContain('shadow import');
  expect(user.json('sessions')).toEqual([]);
  expect(user.json('attach', '--import').imported).toMatchObject([{ sessions: ['past'] }]);
});

test('CLAUDE_CONFIG_DIR moves both files', () => {
  const [user, elsewhere] = [newUser(), scratch()];
  user.env.CLAUDE_CONFIG_DIR = elsewhere;
  user.json('attach');
  expect([readdirSync(elsewhere), readdirSync(user.folder)]).toEqual([
    ['.claude.json', 'settings.json'],
    ['.shadow'],
  ]);
});

test('--project leaves Git nothing to commit, and bare detach undoes it from anywhere', () => {
  const [user, project] = [newUser(), scratch()];
  execFileSync('git', ['init', '--quiet', project]);
  mkdirSync(join(project, 'inner'));
  const before = snapshot(project);
  user.runIn(join(project, 'inner'), 'attach', 'claude-code', '--project');
  expect(existsSync(join(project, '.claude/settings.local.json'))).toBe(true);
  expect(execFileSync('git', ['-C', project, 'status', '--porcelain'], { encoding: 'utf8' })).toBe('');
  user.json('detach');
  expect(snapshot(project)).toEqual(before);
});

test('hooks record from an awkward home, with no package, no PATH and bad NODE_OPTIONS', () => {
  const [installed, folder] = [scratch(), join(scratch(), `ana's "$HOME"`)];
  mkdirSync(folder);
  for (const name of ['dist', 'package.json'])
    cpSync(join(ROOT, name), join(installed, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(installed, 'node_modules'));
  const user = attachedUser({ cli: join(installed, 'dist/cli.cjs'), folder });
  rmSync(installed, { recursive: true });
  expect(user.fire({ NODE_OPTIONS: '--require=absent' })).toMatchObject({
    status: 0,
    stdout: '',
    stderr: '',
  });
  const sessions = execFileSync(join(user.home, 'bin/shadow'), ['sessions', '--json'], { env: {} });
  expect(JSON.parse(sessions)).toMatchObject([{ prompts: 1 }]);
});

test('without its Node the launcher uses the one on PATH, or else passes silently', () => {
  const user = attachedUser();
  const launcher = join(user.home, 'bin/shadow-hook');
  write(launcher, read(launcher).replace(`node=${quote(process.execPath)}`, 'node=/gone/node'));
  expect(user.fire()).toMatchObject({ status: 0, stdout: '', stderr: '' });
  expect(user.json('sessions')).toEqual([]);
  user.fire({ PATH: process.env.PATH });
  expect(user.json('sessions')).toHaveLength(1);
});

test('a newer package replaces the copy, and an older one does not', () => {
  const [home, dist] = [scratch(), scratch()];
  const stampAs = (changes) => {
    const path = join(home, 'runtime/current.json');
    write(path, JSON.stringify({ ...JSON.parse(read(path)), ...changes }));
  };
  const refreshed = (build) => {
    write(join(dist, 'cli.cjs'), `console.log('${build}')`);
    refreshRuntime(home, dist);
    return execFileSync(join(home, 'bin/shadow'), { encoding: 'utf8' }).trim();
  };
  utimesSync(write(join(dist, 'cli.cjs'), "console.log('first')"), 1, 1);
  refreshRuntime(home, dist);
  expect(readdirSync(home)).toEqual([]);
  installRuntime(home, dist);
  expect(refreshed('rebuilt')).toBe('rebuilt');
  stampAs({ version: '999.0.0', node: '/gone/node' });
  expect([refreshed('older'), currentRuntime(home).node]).toEqual(['rebuilt', process.execPath]);
  stampAs({ version: '0.0.1', builtAt: 2 ** 50 });
  expect(refreshed('newer')).toBe('newer');
});

test('doctor tells whether events arrive', () => {
  const user = attachedUser();
  expect(user.doctor()).toEqual({ exit: 0, 'claude-code events': 'warning: none has arrived yet' });
  const transcript = write(join(user.folder, '.claude/projects/p/past.jsonl'), TRANSCRIPT);
  expect(user.doctor()).toEqual({
    exit: 1,
    'claude-code events': expect.stringContaining('no event has arrived'),
  });
  user.fire();
  expect(user.doctor()).toEqual({ exit: 0 });
  utimesSync(transcript, new Date(), new Date(Date.now() + 3_600_000));
  expect(user.doctor()).toEqual({
    exit: 0,
    'claude-code events': expect.stringContaining('but Claude Code worked'),
  });
  user.json('pause');
  expect(user.doctor()).toEqual({ exit: 0, recording: 'warning: paused everywhere' });
});

test('doctor reports every fault at once, with a damaged ledger among them', () => {
  const user = attachedUser();
  user.fire();
  write(join(user.home, 'ledger.db'), 'not a database'.repeat(100));
  rmSync(join(user.home, 'ledger.db-wal'), { force: true });
  user.fire();
  chmodSync(user.home, 0o755);
  write(user.settings, '{"disableAllHooks":true}');
  write(join(currentRuntime(user.home).folder, 'hook.cjs'), 'throw new Error("broken")');
  expect(user.doctor()).toMatchObject({
    exit: 1,
    home: expect.stringContaining('failed: other users'),
    ledger: expect.stringMatching(/^failed: .*damaged/),
    spool: expect.stringContaining('waiting to be stored: 1'),
    'hook log': expect.stringContaining('failures in the last day: 1'),
    launcher: expect.stringContaining('does not run: Error: broken'),
    'claude-code settings': expect.stringContaining('failed: hooks missing'),
    'claude-code hooks': expect.stringContaining('disableAllHooks'),
  });
  user.json('attach', 'claude-code');
  expect(Object.keys(user.doctor()).filter((name) => /launcher|settings/.test(name))).toEqual([]);
});

test('attach says when the settings turn every hook off', () => {
  const user = newUser();
  write(join(user.folder, '.claude/settings.json'), '{"disableAllHooks":true}');
  expect(user.run('attach', 'claude-code').stdout).toContain('until you remove disableAllHooks');
});

test('bash completes commands, subcommands, hosts and flags', () => {
  const script = execFileSync(process.execPath, [CLI, 'completion', 'bash'], { encoding: 'utf8' });
  const complete = (...words) => {
    const call = `COMP_WORDS=(shadow "$@"); COMP_CWORD=$#; _shadow; echo "\${COMPREPLY[*]}"`;
    return execFileSync('bash', ['-c', `${script}\n${call}`, 'bash', ...words], { encoding: 'utf8' }).trim();
  };
  expect([complete('att'), complete('keys', 'sh'), complete('attach', '--yes', 'claude-c')]).toEqual([
    'attach',
    'show',
    'claude-code',
  ]);
  expect([complete('detach', '--d'), complete('import', '')]).toEqual(['--dry-run', '']);
  expect(newUser().run('completion', 'csh').status).toBe(2);
});
