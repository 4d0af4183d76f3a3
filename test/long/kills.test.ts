// strace sends SIGKILL as a writer enters a chosen call to the file system, so each kill lands inside a write.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sealSession, verifyBundle } from '../../src/index.ts';
import { row } from '../board/support.ts';
import { said, whole } from '../http/support.ts';
import { newFileStore, privateKey, publicKey, recover, say, start } from '../library/support.ts';
import { span, traces } from '../otel/support/requests.ts';
import { claudeSession } from '../support/claude-lines.ts';
import { describeWith, scratch } from '../support/needs.ts';
import { CLI, HOOK } from '../support/shadow.ts';
import { chance, EXAMPLE, LOAN, seasonedProject, transcriptOf, using } from './support.ts';

const KILLS = 14;
const CALLS = '/^(pwrite64|f(data)?sync|ftruncate|(rename|unlink|link)(at2?)?)$';
const WRITER = join(import.meta.dirname, 'writer.js');
const TOKEN = ['every', 'scope'].join('-');

/** Runs node under strace. `calls` gains the names of the calls that it made. */
function traced({ root, user }, injection, calls) {
  return async (args, { input = '', whenListening } = {}) => {
    const log = join(user.folder, 'calls');
    const options = ['-o', log, '-e', `trace=${CALLS}`, ...injection];
    const env = { ...user.env, KEY: privateKey, SHADOW_TOKEN: TOKEN };
    const child = spawn('strace', [...options, process.execPath, ...args], {
      cwd: root,
      env,
      detached: true,
    });
    let [stdout, stderr, client] = ['', '', undefined];
    child.stdin.on('error', () => undefined).end(input);
    child.stderr.on('data', (text) => (stderr += text));
    child.stdout.on('data', (text) => {
      stdout += text;
      // With -o, strace ignores the signal, so only the server ends.
      const stop = () => child.exitCode === null && !child.signalCode && process.kill(-child.pid, 'SIGTERM');
      client ??= whenListening?.(stdout.trim()).finally(stop);
    });
    const [status, signal] = await once(child, 'close');
    await client;
    calls.push(...(readFileSync(log, 'utf8').match(/^\w+(?=\()/gm) ?? []));
    calls.isKilled = signal === 'SIGKILL';
    if (!calls.isKilled) expect(status, stderr).toBe(0);
    return { isDone: !calls.isKilled, lines: stdout.split('\n').filter(Boolean) };
  };
}

const timesFound = async (shadow, query) => (await shadow.search({ query })).length;
const three = (mark) => [`${mark}a`, `${mark}b`, `${mark}c`];

/** What was acknowledged is there once, and the rest at most once. */
async function expectKept(marks, acknowledged, count) {
  for (const mark of marks)
    expect(acknowledged.includes(mark) ? [1] : [0, 1], mark).toContain(await count(mark));
}

const posting =
  (path, bodyOf) =>
  async ({ run, after, mark }) => {
    const acknowledged = [];
    async function whenListening(url) {
      const headers = { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' };
      for (const one of three(mark)) {
        const body = JSON.stringify(bodyOf(one));
        const answer = await fetch(url + path, { method: 'POST', headers, body }).catch(() => undefined);
        if (answer?.status === 200) acknowledged.push(one);
      }
    }
    const { isDone } = await run([CLI, 'serve', '--port', '0'], { whenListening });
    if (isDone) expect(acknowledged).toEqual(three(mark));
    await after((shadow) => expectKept(three(mark), acknowledged, (one) => timesFound(shadow, one)));
  };

const store = newFileStore();
say(start({ store }), 'first');
let spans = 0;

/** Each writes `mark` by `run`, which may be killed, and then says what must hold. */
const WRITERS = {
  async hook({ run, after, mark }) {
    const input = JSON.stringify(claudeSession('hooked').hook('UserPromptSubmit', { prompt: mark }));
    const { isDone } = await run([HOOK, 'claude-code'], { input });
    await after((shadow) => expectKept([mark], isDone ? [mark] : [], (one) => timesFound(shadow, one)));
  },

  async import({ run, after, mark }) {
    const path = transcriptOf(...three(mark));
    const { isDone } = await run([CLI, 'import', path]);
    await after(async (shadow) => {
      if (!isDone) await shadow.import({ paths: [path] });
      await expectKept(three(mark), three(mark), (one) => timesFound(shadow, one));
    });
  },

  async library({ run, mark }) {
    const { lines } = await run([WRITER, store.path, ...three(mark)]);
    const copy = [...store.readLines()];
    const bundle = sealSession(recover({ readLines: () => copy, appendLine: (line) => copy.push(line) }));
    expect(verifyBundle(bundle, { publicKey }).ok).toBe(true);
    await expectKept(
      three(mark),
      lines,
      (one) => bundle.payloads.filter((text) => text?.includes(one)).length,
    );
  },

  async observer({ run, after, mark }) {
    const { lines } = await run([WRITER, 'observer', ...three(mark)]);
    await after((shadow) => expectKept(three(mark), lines, (one) => timesFound(shadow, one)));
  },

  HTTP: posting('/api/evidence/events', (mark) => whole(mark, [said(mark)])),

  OTLP: posting('/v1/traces', (mark) => traces(span(++spans + 1, 1, { note: mark }))),

  async claim({ run, after, project, id }) {
    const { isDone } = await run([CLI, 'throw', '--task', id, '--by', id]);
    await after(async (shadow) => {
      const taking = shadow.throw({ repo: project.root, row: id, by: isDone ? 'other' : id });
      await (isDone ? expect(taking).rejects.toMatchObject({ code: 'ROW_CLAIMED' }) : taking);
    });
  },

  async accept({ run, after, project, id }) {
    const asked = { repo: project.root, row: id, by: 'dev' };
    await using(project.user.home, (shadow) => shadow.throw(asked));
    const { isDone } = await run([CLI, 'accept', '--row', id, '--by', 'dev']);
    await after(async (shadow) => {
      if (!isDone) await shadow.accept(asked);
      const plan = project.git('show', 'HEAD:PLAN.md');
      expect(plan).toContain(`[completed] row ${id}`);
      expect(plan.split(`~${id} PROOF`)).toHaveLength(2);
      expect(project.git('status', '--porcelain')).toBe('');
    });
  },

  async memory({ run, after, project, mark }) {
    const { isDone } = await run([CLI, 'remember', mark]);
    await after((shadow) =>
      expectKept([mark], isDone ? [mark] : [], async (query) => {
        const hits = await shadow.recall({ query, projectDir: project.root });
        return hits.filter(({ content }) => content === mark).length;
      }),
    );
  },

  async credit({ run, after, mark }) {
    const path = join(scratch(), 'loan.json');
    writeFileSync(path, JSON.stringify({ ...LOAN, loan_id: mark }));
    const { isDone } = await run([CLI, 'credit', 'decide', path]);
    await after(async (shadow) => {
      const count = async (loanId) => (await shadow.creditDecisions({ loanId })).decisions.length;
      await expectKept([mark], isDone ? [mark] : [], count);
      expect((await shadow.creditVerify()).ok).toBe(true);
    });
  },

  async erase({ run, after, project: { user }, mark }) {
    await using(user.home, (shadow) => shadow.import({ paths: [transcriptOf(mark)] }));
    const { isDone } = await run([CLI, 'erase', '--match', mark, '--yes']);
    await after(async (shadow) => isDone || shadow.erase({ match: mark }));
    expect(spawnSync('grep', ['-rl', mark, user.home], { encoding: 'utf8' }).stdout).toBe('');
  },

  async rotation({ run, after, project: { user } }) {
    const before = await using(user.home, (shadow) => shadow.showKey());
    const { isDone } = await run([CLI, 'keys', 'rotate']);
    await after(async (shadow) => {
      if (isDone) expect((await shadow.showKey()).pem).not.toBe(before.pem);
      const output = join(user.folder, 'session.json');
      await shadow.export({ id: EXAMPLE, output });
      expect(verifyBundle(JSON.parse(readFileSync(output, 'utf8')), { publicKey: before.pem }).ok).toBe(true);
    });
  },

  async backup({ run, after }) {
    const folder = scratch();
    const path = join(folder, 'copy.db');
    const { isDone } = await run([CLI, 'backup', path]);
    await after(async (shadow) => {
      if (isDone || existsSync(path)) await shadow.restore({ path, dryRun: true });
      // What a kill left holds recorded text, so the next backup there must clear it away.
      await shadow.backup({ output: path });
      expect(readdirSync(folder)).toEqual(['copy.db']);
    });
  },

  async restore({ run, after, project, mark }) {
    await using(project.user.home, (shadow) => shadow.import({ paths: [transcriptOf(mark)] }));
    const { isDone } = await run([CLI, 'restore', project.backup, '--yes']);
    await after(async (shadow) => expect(isDone ? [0] : [0, 1]).toContain(await timesFound(shadow, mark)));
  },

  async reindex({ run, after }) {
    await run([CLI, 'reindex']);
    await after(async (shadow) =>
      expect(await shadow.sessions()).toMatchObject([{ id: EXAMPLE, events: 35 }]),
    );
  },
};

const hasStrace = spawnSync('strace', ['-o', '/dev/null', 'env']).status === 0;

describeWith(hasStrace, 'install strace', `${KILLS} kills lose nothing that was acknowledged`, () => {
  test.each(Object.keys(WRITERS))('%s', async (name) => {
    const { pick, below } = chance();
    const ids = Array.from({ length: 4 * KILLS }, (_, round) => `r${100 + round}`);
    const project = await seasonedProject(ids.map((id) => row(id, 'cmd env')));
    const after = (check) =>
      using(project.user.home, async (shadow) => {
        expect(await shadow.verify()).toMatchObject({ ok: true });
        await check(shadow);
        expect(await timesFound(shadow, 'Customers charged')).toBe(1);
      });

    // The calls of the latest whole run, from which the next moment is drawn.
    let [known, kills] = [[], 0];
    for (const id of ids) {
      const call = known.length > 0 && pick([pick(known), pick([...new Set(known)])]);
      const when = call && 1 + below(known.filter((other) => other === call).length);
      const calls = [];
      const run = traced(project, call ? ['-e', `inject=${call}:signal=KILL:when=${when}`] : [], calls);
      await WRITERS[name]({ run, after, project, id, mark: `mark${id}x` }).catch((cause) => {
        throw new Error(`at ${call} number ${when}`, { cause });
      });
      if (!calls.isKilled) known = calls;
      else if (++kills === KILLS) break;
    }
    expect(kills).toBe(KILLS);
  });
});
