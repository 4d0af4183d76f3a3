// A home on a small tmpfs, in a mount namespace of its own, that fills up or turns read-only.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { claudeSession } from '../support/claude-lines.ts';
import { describeWith, scratch } from '../support/needs.ts';
import { CLI, HOOK, ROOT } from '../support/shadow.ts';
import { copyOf, seasonedProject, transcriptOf, using } from './support.ts';

const MOUNT = ['-rm', 'sh', '-c', 'mount -t tmpfs -o size=4m tmpfs "$0" && echo && cat'];

async function onSmallDisk() {
  const [project, disk] = [await seasonedProject(), scratch()];
  const holder = spawn('unshare', [...MOUNT, disk]);
  onTestFinished(() => void holder.stdin.end());
  await once(holder.stdout, 'data');
  const seen = `/proc/${holder.pid}/root${disk}`;
  copyOf(project.user.home, seen);
  const enter = ['-t', String(holder.pid), '-U', '-m', '--preserve-credentials', `--wd=${project.root}`];
  const inside = (args, { input, home = '.shadow' } = {}) => {
    const env = { ...project.user.env, SHADOW_HOME: join(disk, home) };
    return spawnSync('nsenter', [...enter, ...args], { env, input, encoding: 'utf8' });
  };
  return {
    ...project,
    shadow: (args, options) => inside(['node', CLI, ...args, '--json'], options),
    hook: (payload) => inside(['node', HOOK, 'claude-code'], { input: JSON.stringify(payload) }),
    remount: (how) => expect(inside(['mount', '-o', `remount,${how}`, disk]).status).toBe(0),
    free: () => rmSync(join(seen, 'filler'), { force: true }),
    leave(bytes) {
      this.free();
      const { bavail, bsize } = statfsSync(seen);
      writeFileSync(join(seen, 'filler'), Buffer.alloc(Math.max(0, bavail * bsize - bytes)));
    },
    /** SQLite would resolve the path through /proc to another folder, so this looks at a copy. */
    look: (work) => using(copyOf(join(seen, '.shadow')), work),
  };
}

const writesOf = ({ backup }, mark) => [
  ['import', transcriptOf(`imported${mark} ${'and more '.repeat(3000)}`)],
  ['remember', `remembered${mark}`],
  ['credit', 'decide', join(ROOT, 'examples/credit/loan.json')],
  ['throw', '--task', 'aaaa', '--by', 'dev'],
  ['keys', 'rotate'],
  ['erase', '--match', 'subagent', '--yes'],
  ['reindex'],
  ['restore', backup, '--dry-run'],
];

function expectRefused({ stdout }, cause, next) {
  const hint = expect.stringMatching(next);
  expect(JSON.parse(stdout)).toEqual({
    ok: false,
    code: 'WRITE_FAILED',
    reason: expect.stringMatching(cause),
    hint,
  });
}

const canMount = spawnSync('unshare', [...MOUNT, scratch()], { input: '' }).status === 0;

describeWith(canMount, 'run on Linux, with user namespaces', 'a disk', () => {
  test('that fills up refuses each write by name, or keeps it, wherever the room runs out', async () => {
    const disk = await onSmallDisk();
    const kept = [];
    let refused = 0;
    for (const kilobytes of [0, 44, 100, 200]) {
      for (const args of writesOf(disk, kilobytes)) {
        disk.leave(kilobytes * 1024);
        const result = disk.shadow(args);
        if (result.status === 0) kept.push(`${args[0]} ${kilobytes}`);
        else expectRefused(result, /no space left/, /free some space/);
        refused += result.status;
      }
      disk.leave(kilobytes * 1024);
      const prompt = `hooked${kilobytes}`;
      const { status, stderr } = disk.hook(claudeSession().hook('UserPromptSubmit', { prompt }));
      expect(status).toBe(0);
      if (stderr.includes('was not recorded')) expect(stderr).toContain('no space left');
      else kept.push(`hook ${kilobytes}`);
    }
    expect(Math.min(refused, kept.length)).toBeGreaterThan(8);
    disk.leave(0);
    expect(disk.shadow(['doctor']).stdout).toContain('free some space');

    disk.free();
    await disk.look(async (shadow) => {
      expect(await shadow.verify()).toMatchObject({ ok: true });
      for (const [way, kilobytes] of kept.map((name) => name.split(' '))) {
        const query = `${way}ed${kilobytes}`;
        if (way === 'import' || way === 'hook') expect(await shadow.search({ query })).toHaveLength(1);
        if (way === 'remember')
          expect(await shadow.recall({ query, projectDir: disk.root })).toContainEqual(
            expect.objectContaining({ content: query }),
          );
      }
      const { decisions } = await shadow.creditDecisions();
      expect(decisions).toHaveLength(1 + kept.filter((name) => name.startsWith('credit')).length);
    });
  });

  test('that is read-only is named as the cause, and the guard still answers', async () => {
    const disk = await onSmallDisk();
    disk.remount('ro');
    for (const args of [...writesOf(disk, ''), ['pause']])
      expectRefused(disk.shadow(args), /read-only file system/, /make \S+ writable/);
    for (const args of [['sessions'], ['pause'], ['restore', disk.backup, '--yes']])
      expectRefused(disk.shadow(args, { home: 'new' }), /read-only file system/, /make \S+ writable/);
    const { stdout, stderr } = disk.hook(claudeSession().bash('call', 'rm -rf /'));
    expect([stdout, stderr]).toEqual([expect.stringContaining('deny'), expect.stringContaining('read-only')]);

    disk.remount('rw');
    expect(JSON.parse(disk.shadow(['verify']).stdout)).toMatchObject({ ok: true });
  });
});
