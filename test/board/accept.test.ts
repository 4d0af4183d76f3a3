import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { scratch } from '../support/needs.ts';
import { checkout, failure, newProject, planOf, row } from './support.ts';

const node = (code) => `cmd node -e "${code}"`;
const isRunning = (pid) =>
  existsSync(`/proc/${pid}`) && !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
const until = (condition) => vi.waitUntil(condition, { timeout: 20_000, interval: 25 });

/** A proof that says when it has started, and passes once it is told to. */
function heldProof() {
  const [started, go] = ['started', 'go'].map((name) => join(scratch(), name));
  const code = `fs.writeFileSync('${started}', String(process.pid)); setInterval(() => fs.existsSync('${go}') && process.exit(), 20)`;
  const pid = () => existsSync(started) && Number(readFileSync(started, 'utf8'));
  return { proof: node(code), started: () => until(pid), pass: () => writeFileSync(go, '') };
}

test('uncommitted work is not credited, and the receipt names the commit that was', async () => {
  const project = newProject(planOf(row('a001', 'cmd node test/tax.js')));
  await project.throw('a001');
  project.write({ 'test/tax.js': 'console.log("fine")', 'src/tax.js': '' });
  expect(await failure(project.accept('a001'))).toMatchObject({
    code: 'PROOF_FAILED',
    hint: expect.stringContaining('uncommitted'),
  });

  const commit = project.commit();
  project.write({ 'staged.txt': '' });
  project.git('add', 'staged.txt');
  const { receipt } = await project.accept('a001');
  const tree = project.git('rev-parse', `${commit}^{tree}`);
  expect(receipt).toMatchObject({ commit, tree, seat: 'dev', changedChecks: ['test/tax.js'] });
  expect(project.git('show', '--name-only', '--format=%s')).toBe(
    'shadow accept: ~a001 proven in a clean checkout\n\nPLAN.md\nPLAN.receipts/a001.json',
  );
  expect(project.git('status', '--porcelain')).toBe('A  staged.txt');
  expect((await project.shadow.receipt({ repo: project.root, row: 'a001' })).output).toBe('fine\n');

  const head = project.git('rev-parse', 'HEAD');
  expect([(await project.accept('a001')).isRepeat, project.git('rev-parse', 'HEAD')]).toEqual([true, head]);
});

test('`npm test` is accepted in a project with a dependency and build output', async () => {
  const dependencies = { tax: 'file:vendor/tax' };
  const project = newProject({
    'PLAN.md': planOf(row('a001', 'cmd npm test')),
    '.gitignore': 'node_modules\ndist\n',
    'vendor/tax/package.json': '{"name":"tax","version":"1.0.0"}',
    'vendor/tax/index.js': 'module.exports = 21',
    'check.js':
      'require("fs").mkdirSync("dist"); require("fs").writeFileSync("dist/out", String(require("tax")))',
    'package.json': JSON.stringify({ name: 'shop', scripts: { test: 'node check.js' }, dependencies }),
    '.npmrc': 'offline=true\nupdate-notifier=false\n',
    'package-lock.json': JSON.stringify({
      lockfileVersion: 3,
      packages: {
        '': { dependencies },
        'node_modules/tax': { resolved: 'vendor/tax', link: true },
        'vendor/tax': { version: '1.0.0' },
      },
    }),
  });
  expect((await project.finish('a001')).receipt.setup).toMatch(/^npm ci/);
});

test('each way to fail reads differently, shows the output without secrets, and keeps the claim', async () => {
  const secret = ['ghp', 'k3J9x'.repeat(7).concat('Q')].join('_');
  const project = newProject({
    'PLAN.md': planOf(
      row('a001', 'cmd node fail.js'),
      row('a002', 'cmd sleep 60'),
      row('a003', 'cmd no-such-program'),
      row('a004', 'cmd touch left.txt'),
    ),
    'fail.js': `console.log("x\\n".repeat(1e6) + "expected 3 ${secret}"); process.exitCode = 7`,
  });
  const failures = [];
  for (const id of ['a001', 'a002', 'a003', 'a004'])
    failures.push(await failure(project.finish(id, 'dev', id === 'a002' && { timeoutSeconds: 0.3 })));
  expect(failures.map(({ code }) => code)).toEqual([
    'PROOF_FAILED',
    'PROOF_TIMEOUT',
    'PROGRAM_MISSING',
    'PROOF_DIRTY',
  ]);
  expect(failures[0].message).toMatch(/exit 7.{0,200}expected 3 \[REDACTED\]$/s);
  expect(project.user.stored()).not.toContain(secret);
  expect((await project.view()).claims).toHaveLength(4);
});

test("the Brief's Setup runs first, and may not change what is committed", async () => {
  const setUp = (command) =>
    newProject({
      'PLAN.md': planOf(row('a001', 'cmd ls made/it')).replace('- Mode', `- Setup: ${command}\n- Mode`),
      kept: '',
    });
  expect((await setUp('mkdir made && touch made/it').finish('a001')).receipt.setup).toBe(
    'mkdir made && touch made/it',
  );
  expect((await failure(setUp('echo 1 > kept').finish('a001'))).message).toContain(
    'changed committed files: kept',
  );
  expect((await failure(setUp('exit 3').finish('a001'))).code).toBe('SETUP_FAILED');
});

test.runIf(process.platform === 'linux')(
  'a timeout ends the whole tree, even what left the process group',
  async () => {
    const pids = join(scratch(), 'pids');
    const project = newProject({
      'PLAN.md': planOf(row('a001', 'cmd sh tree.sh')),
      // A shell, since on a busy machine Node may not have started before the time is up.
      'tree.sh': `sleep 60 & inside=$!; /usr/bin/setsid sleep 60 & printf %s $$,$inside,$! > '${pids}'; wait`,
    });
    expect((await failure(project.finish('a001', 'dev', { timeoutSeconds: 2 }))).code).toBe('PROOF_TIMEOUT');
    await until(() => !readFileSync(pids, 'utf8').split(',').some(isRunning));
  },
);

test.runIf(process.platform === 'linux')(
  'a killed accept ends its proof, and leaves nothing in the way of the next',
  async () => {
    const { proof, started, pass } = heldProof();
    const project = newProject(planOf(row('a001', proof)));
    project.user.env.TMPDIR = tmpdir();
    await project.throw('a001');
    const { child, done } = project.start('accept', '--row', '~a001', '--by', 'dev');
    const pid = await started();
    child.kill('SIGKILL');
    await done;
    await until(() => !isRunning(pid));
    pass();
    expect((await project.accept('a001')).isRepeat).toBe(false);
    expect(readdirSync(tmpdir()).filter((name) => name.startsWith('shadow-accept'))).toEqual([]);
  },
);

test("two accepts at once and a person's note all survive", async () => {
  const [one, two] = [heldProof(), heldProof()];
  const project = newProject(planOf(row('a001', one.proof), row('a002', two.proof)));
  await project.throw('a001', 'dev');
  await project.throw('a002', 'ops');
  const runs = [
    project.start('accept', 'a001', '--by', 'dev'),
    project.start('accept', 'a002', '--by', 'ops'),
  ];
  await Promise.all([one.started(), two.started()]);
  appendFileSync(join(project.root, 'PLAN.md'), '- 2026-01-01T00:00:00Z NOTE @dev mind the tax\n');
  one.pass();
  two.pass();
  expect(
    (await Promise.all(runs.map(({ done }) => done))).map(({ status, stderr }) => status + stderr),
  ).toEqual(['0', '0']);
  expect(project.read().match(/\[completed\]|pass \(accept\)|mind the tax/g)).toHaveLength(5);
  expect(project.git('status', '--porcelain')).toBe('');
});

test('a running accept keeps a lease that has run out', async () => {
  const { proof, started, pass } = heldProof();
  const project = newProject(planOf(row('a001', proof)));
  const { returnBy } = await project.throw('a001', 'dev', { lease: '1s' });
  const accepted = project.accept('a001');
  await Promise.all([started(), until(() => Date.now() > Date.parse(returnBy))]);
  expect((await failure(project.throw('a001', 'ops', { adoptExpired: true }))).message).toContain(
    'was claimed by dev',
  );
  pass();
  await accepted;
});

test('accepting changes one word and adds one line, whatever the bytes around them', async () => {
  const text =
    `\xef\xbb\xbf${planOf(`<!-- caf\xe9 -->\n*   ${row('a001').slice(2)}  `)}\n*  2026-01-01T00:00:00Z NOTE @a hi\n\n## Notes\nend`.replaceAll(
      '\n',
      '\r\n',
    );
  const project = newProject({ 'PLAN.md': Buffer.from(text, 'latin1') });
  const { receipt } = await project.finish('a001');
  const line = `*  ${receipt.at.slice(0, 19)}Z ~a001 PROOF node -e 0 -> pass (accept)\r\n`;
  expect(readFileSync(join(project.root, 'PLAN.md'), 'latin1')).toBe(
    text.replace('pending', 'completed').replace('hi\r\n', `hi\r\n${line}`),
  );
});

test("a worktree's own HEAD is tested, and the main checkout is untouched", async () => {
  const main = newProject(planOf(row('a001', 'cmd ls fix')));
  const { entity } = await main.throw('a001');
  const side = checkout(join(scratch(), 'side'), main.user);
  main.git('worktree', 'add', '-q', '-b', 'side', side.root);
  const [commit, head] = [side.commit({ fix: '' }), main.git('rev-parse', 'HEAD')];
  expect(side.run('accept', '--entity', entity, '--row', '~a001', '--by', 'dev').stdout).toMatch(
    /^accepted ~a001: /,
  );
  expect([main.git('rev-parse', 'HEAD'), main.git('status', '--porcelain')]).toEqual([head, '']);
  expect(await main.row('a001')).toMatchObject({
    state: 'completed',
    behind: true,
    receipt: { commit, landed: false },
  });
  expect((await failure(main.throw('a001', 'ops'))).message).toContain('accepted already');

  main.commit({ other: '' });
  main.git('merge', '--squash', 'side');
  main.commit();
  main.commit({ fix: 'changed later' });
  expect((await main.row('a001')).receipt.landed).toBe(true);
});

test('accept refuses before running anything: no claim, an open sibling, or a contradiction upstream', async () => {
  const rows = [
    `${row('a001')}\n${row('a002', 'cmd nothing').replace(' |', ' (DoD) |')}`,
    row('a003', 'cmd nothing', ' | needs: ~a001'),
  ];
  const project = newProject(planOf(...rows));
  expect((await failure(project.accept('a001'))).message).toContain('not claimed by dev');
  expect((await failure(project.finish('a002'))).message).toContain('waits for ~a001');
  await project.finish('a001');
  project.edit('## Progress', '## Contradictions\n\n- ~a001 the two lists disagree\n\n## Progress');
  expect((await failure(project.finish('a003'))).message).toContain('contradiction on line');
});
