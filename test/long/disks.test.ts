// A home on a small tmpfs, in a mount namespace of its own, that fills up or turns read-only.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Ledger } from '../../src/ledger/ledger.ts';
import { claudeSession } from '../support/claude-lines.ts';
import { describeWith, scratch } from '../support/needs.ts';
import { CLI, HOOK, ROOT } from '../support/shadow.ts';
import { copyOf, EXAMPLE, seasonedProject, transcriptOf, using } from './support.ts';

const MOUNT = ['-rm', 'sh', '-c', 'mount -t tmpfs -o size=4m tmpfs "$0" && echo && cat'];

async function onSmallDisk(given) {
  const [project, disk] = [given ?? (await seasonedProject()), scratch()];
  const holder = spawn('unshare', [...MOUNT, disk]);
  onTestFinished(() => void holder.stdin.end());
  await once(holder.stdout, 'data');
  const seen = `/proc/${holder.pid}/root${disk}`;
  copyOf(project.user.home, seen);
  const enter = ['-t', String(holder.pid), '-U', '-m', '--preserve-credentials', `--wd=${project.root}`];
  const inside = (args, { input, home = '.shadow', temporary = disk } = {}) => {
    const env = { ...project.user.env, SHADOW_HOME: join(disk, home), TMPDIR: temporary };
    return spawnSync('nsenter', [...enter, ...args], { env, input, encoding: 'utf8' });
  };
  return {
    ...project,
    home: join(seen, '.shadow'),
    node: (script) => inside(['node', '--input-type=module', '-e', script]),
    run: inside,
    filler: join(disk, 'filler'),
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

/** A home with events that no index has seen and one in the spool. With `files`, some are only in the log. */
async function leftBehind(files) {
  const [project, session] = [await seasonedProject(), claudeSession()];
  const hook = (prompt) => {
    const input = JSON.stringify(session.hook('UserPromptSubmit', { prompt, transcript_path: undefined }));
    expect(spawnSync('node', [HOOK, 'claude-code'], { env: project.user.env, input }).status).toBe(0);
  };
  const { home } = project.user;
  const holder = new Ledger(home);
  holder.read(() => {
    holder.tip();
    hook('a logged quince');
  });
  holder.locked(() => hook('a spooled quince'));
  expect(readdirSync(join(home, 'spool'))).toHaveLength(1);
  const copy = copyOf(home);
  holder.close();
  if (files.length === 0) cpSync(join(home, 'ledger.db'), join(copy, 'ledger.db'));
  for (const file of ['-wal', '-shm']) if (!files.includes(file)) rmSync(join(copy, `ledger.db${file}`));
  return { ...project, user: { ...project.user, home: copy }, id: session.id };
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

  const cases = [
    ['full', []],
    ['full', ['-wal']],
    ['read-only', []],
    ['read-only', ['-wal']],
    ['read-only', ['-wal', '-shm']],
  ];
  test.each(cases)(
    'that is %s, with %j beside the ledger, is read whole and left as it was',
    async (state, files) => {
      const project = await leftBehind(files);
      const [disk, out] = [await onSmallDisk(project), scratch()];
      if (state === 'full') disk.leave(0);
      else disk.remount('ro');
      const before = readFileSync(join(disk.home, 'ledger.db'));
      const answer = (args, options) => {
        const { status, stdout, stderr } = disk.shadow(args, options);
        expect(status, stdout + stderr).toBe(0);
        return { data: JSON.parse(stdout), stderr };
      };

      expect(answer(['search', 'quince'])).toMatchObject({ data: { length: 2 }, stderr: '' });
      expect(answer(['search', 'quince'], { temporary: out }).data).toHaveLength(2);
      expect(answer(['show', project.id]).data).toMatchObject({ prompts: 2 });
      expect(answer(['recall', 'cents']).data).toHaveLength(1);
      const sessions = answer(['sessions']).data;

      // What waits is not signed, so evidence leaves it out, and says so.
      const { data: verified, stderr } = answer(['verify']);
      expect(stderr).toContain('still waiting');
      const since = join(out, 'checkpoint');
      writeFileSync(since, answer(['checkpoint']).data.checkpoint);
      for (const id of [EXAMPLE, project.id]) {
        answer(['export', id, '-o', join(out, 'session.json')]);
        expect(answer(['verify', join(out, 'session.json')]).data).toMatchObject({ ok: true });
      }
      expect(readFileSync(join(out, 'session.json'), 'utf8')).toContain('a logged quince');
      expect(answer(['backup', '-o', out]).data).toMatchObject({
        events: verified.events,
        root: verified.root,
      });
      expectRefused(disk.shadow(['remember', 'lost']), /no space left|read-only/, /try again/);

      expect(readFileSync(join(disk.home, 'ledger.db')).equals(before)).toBe(true);
      await disk.look(async (shadow) => {
        expect(await shadow.sessions()).toEqual(sessions);
        expect(await shadow.verify({ since })).toMatchObject({ ok: true, events: verified.events + 1 });
      });
    },
  );

  test.each([[[]], [['-wal']]])(
    'that is full, with %j, keeps no program from writing once there is room',
    async (files) => {
      const project = await leftBehind(files);
      const disk = await onSmallDisk(project);
      disk.leave(0);
      const { stdout, stderr } = disk.node(`
      import { rmSync } from 'node:fs';
      import { openShadow } from '${join(ROOT, 'dist/index.js')}';
      const shadow = await openShadow();
      const told = [(await shadow.search({ query: 'quince' })).length];
      told.push(await shadow.proveEvent({ id: '${project.id}', seq: 2 }).catch(({ code }) => code));
      told.push(await shadow.remember({ content: 'Refused quinces' }).catch(({ code }) => code));
      rmSync('${disk.filler}');
      await shadow.remember({ content: 'Kept quinces' });
      await shadow.close();
      console.log(told.join());`);
      expect(stdout, stderr).toBe('2,WRITE_FAILED,WRITE_FAILED\n');
      await disk.look(async (shadow) => {
        expect(await shadow.recall({ query: 'quinces', projectDir: disk.root })).toMatchObject([
          { content: 'Kept quinces' },
        ]);
        expect(await shadow.search({ query: 'spooled' })).toHaveLength(1);
      });
    },
  );

  test('that is read-only is named as the cause, and the guard still answers', async () => {
    const disk = await onSmallDisk();
    disk.remount('ro');
    for (const args of [...writesOf(disk, ''), ['pause']])
      expectRefused(disk.shadow(args), /read-only file system/, /make \S+ writable/);
    for (const args of [['sessions'], ['pause'], ['restore', disk.backup, '--yes']])
      expectRefused(disk.shadow(args, { home: 'new' }), /read-only file system/, /make \S+ writable/);
    expect(
      disk.run(['/usr/bin/timeout', '-k', '2', '4', 'node', CLI, 'browse', '--no-open', '--port', '0'])
        .stdout,
    ).toContain('#sign-in=');
    const { stdout, stderr } = disk.hook(claudeSession().bash('call', 'rm -rf /'));
    expect([stdout, stderr]).toEqual([expect.stringContaining('deny'), expect.stringContaining('read-only')]);

    disk.remount('rw');
    expect(JSON.parse(disk.shadow(['verify']).stdout)).toMatchObject({ ok: true });
  });
});
