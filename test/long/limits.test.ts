// Limits that the docs state, each from both sides. A command here has a cap on its heap and on its time.
import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { checkKeyChain, signStatement } from '../../src/evidence/key-chain.ts';
import { openShadow, verifyBundle } from '../../src/index.ts';
import { post } from '../../src/ledger/anchoring/post.ts';
import { newPrivateKey, signerFrom, withChain } from '../../src/ledger/keys/signer.ts';
import { decodeProtobuf, withinLimits } from '../../src/record/otel/protobuf.ts';
import { CA, certify, describeWithOpenSsl, listen, newAuthority } from '../anchors/authority.ts';
import { newProject, planOf, row } from '../board/support.ts';
import { described, said, startServer, whole } from '../http/support.ts';
import { publicKey, variedBundle } from '../library/support.ts';
import { newLedger, span, traces, usage } from '../otel/support/requests.ts';
import { claudeSession } from '../support/claude-lines.ts';
import { scratch } from '../support/needs.ts';
import { CLI, newUser } from '../support/shadow.ts';
import { bundleOf, newKey } from '../web/bundles.ts';
import { choose, describeWithBrowser, usePage, verdictOn } from '../web/support.ts';

const MIB = 2 ** 20;

function capped(heapMegabytes, { env, folder }, ...args) {
  const node = [`--max-old-space-size=${heapMegabytes}`, CLI, ...args, '--json'];
  const options = { env, cwd: folder, encoding: 'utf8', timeout: 100_000, maxBuffer: 64 * MIB };
  const { stdout, stderr } = spawnSync(process.execPath, node, options);
  expect(stdout, stderr).not.toBe('');
  return JSON.parse(stdout);
}

function saved(content, path = join(scratch(), 'file')) {
  writeFileSync(path, content);
  onTestFinished(() => rmSync(path, { force: true }));
  return path;
}

const refused = (cause) => ({ ok: false, reason: expect.stringContaining(cause) });

test('an OTLP file of any size is read in little memory, and one request may have 128 MiB', () => {
  const request = (number) => JSON.stringify(traces(span(number, undefined, usage('chat', 10, 1))));
  const lines = Array.from({ length: 600 }, (_, at) => gzipSync(`${request(at + 1).padEnd(MIB)}\r\n`));
  const user = newUser();
  capped(64, user, 'import', saved(Buffer.concat(lines)));
  expect(capped(64, user, 'sessions')).toMatchObject([{ tokens: { input: 6000 } }]);

  const path = saved(request(601).padEnd(128 * MIB));
  expect(capped(300, user, 'import', path).events).toBeGreaterThan(0);
  appendFileSync(path, ' ');
  expect(capped(64, user, 'import', path)).toMatchObject(refused('128 MiB'));
});

test("a transcript's line may have 128 MB, and a longer one is a gap", () => {
  const session = claudeSession();
  const [first, long] = ['First', 'Long'].map((text) => JSON.stringify(session.prompt(text)));
  const imported = (size, heap) =>
    capped(heap, newUser(), 'import', saved(`${first}\n${long.padEnd(size)}\n`));
  expect(imported(128 * MIB - 1, 300)).toMatchObject({ events: 3, damagedLines: [] });
  expect(imported(128 * MIB, 64).damagedLines).toMatchObject([{ line: 2, isTooLong: true }]);
});

test("a host's settings may have 64 MB", () => {
  const user = newUser();
  const history = Array(2_000_000).fill({ display: 'an earlier prompt' });
  const text = JSON.stringify({ projects: { '/shop': { history } } }).padEnd(64 * MIB);
  const path = saved(`${text} `, join(user.env.HOME, '.claude.json'));
  expect(capped(64, user, 'attach', 'claude-code')).toMatchObject(refused('64 MB'));
  writeFileSync(path, text.slice(0, -1000));
  capped(400, user, 'attach', 'claude-code');
  expect(
    readFileSync(path, 'latin1')
      .slice(-2 * MIB * 2)
      .includes('"mcpServers"'),
  ).toBe(true);
});

test('events are indexed in little memory, however large they are', async () => {
  const user = newUser();
  const shadow = await openShadow({ home: user.home });
  const events = Array(500).fill(said('walrus'.padEnd(250_000)));
  await shadow.appendEvents({ id: 'wide', session: described, events });
  await shadow.close();
  expect(capped(64, user, 'search', 'walrus', '--limit', '1')).toMatchObject([{ session: 'wide' }]);
});

test('a plan may have 32 MiB, and a cited file 32 MB', () => {
  const rows = Array.from({ length: 55_000 }, (_, at) =>
    row((at + 36 ** 3).toString(36), undefined, ' '.repeat(500)),
  );
  const { root, user, write } = newProject(planOf(row('aaaa')));
  const run = (...args) => capped(256, { ...user, folder: root }, ...args);
  write({ 'PLAN.md': planOf(...rows).padEnd(32 * MIB), big: 'a'.repeat(32 * MIB) });
  expect(JSON.stringify(run('throw', rows.at(-1).match(/~\w+/)[0], '--by', 'dev'))).toContain('packet');
  expect(run('remember', 'It is large', '--source', 'big')).toHaveProperty('id');
  for (const name of ['PLAN.md', 'big']) appendFileSync(join(root, name), ' ');
  expect(JSON.stringify(run('lint'))).toContain('32 MiB');
  expect(run('remember', 'It is larger', '--source', 'big')).toMatchObject(refused('32 MB'));
});

test("a global.json may have 400 MB, and Aider's history 100 MB", () => {
  const store = JSON.stringify({ schemaVersion: 1, entries: [{ content: 'Prices are cents' }] });
  const history = '\n# aider chat started at 2026-01-12 09:00:00\n\n#### Hello  \n\n';
  for (const [text, megabytes] of [
    [store, 400],
    [history, 100],
  ]) {
    const path = saved(Buffer.alloc(megabytes * MIB, ' ').fill(text, 0, text.length));
    expect(capped(600, newUser(), 'import', path)).toHaveProperty('files');
    appendFileSync(path, ' ');
    expect(capped(64, newUser(), 'import', path)).toMatchObject(refused(`${megabytes} MB`));
  }
});

test('a request in protobuf may have 1,500,000 fields and 250,000 messages with lists', () => {
  const decoded = (count, field) => () =>
    decodeProtobuf('traces', withinLimits(Buffer.alloc(2 * count, Uint8Array.of(field, 0))));
  const [unknown, group] = [0x10, 0x0a];
  expect(decoded(1_500_000, unknown)).not.toThrow();
  expect(decoded(1_500_001, unknown)).toThrow('1500000 fields');
  // The request itself is one.
  expect(decoded(249_999, group)).not.toThrow();
  expect(decoded(250_000, group)).toThrow('250000 messages');
  const file = saved(Buffer.alloc(100 * MIB, Uint8Array.of(group, 2, 0x12, 0)));
  expect(capped(600, newUser(), 'import', file)).toMatchObject(refused('2000000 messages'));
});

test('a request may have 16 MiB, 5,000 events, 20,000 records and 8,192 characters of extensions', async () => {
  const server = await startServer();
  onTestFinished(() => server.stop());
  const statuses = async (path, limit, bodyOf) => [
    (await server.post(path, bodyOf(limit))).status,
    (await server.post(path, bodyOf(limit + 1))).status,
  ];
  const events = '/api/evidence/events';
  const extended = (size) => whole(`e${size}`, [said('a', { extensions: { a: 'x'.repeat(size - 8) } })]);
  const spans = (count) => traces(...Array.from({ length: count }, (_, at) => span(at + 1, undefined)));
  expect(await statuses(events, 5000, (count) => whole('many', Array(count).fill(said('a'))))).toEqual([
    200, 413,
  ]);
  expect(await statuses(events, 8192, extended)).toEqual([200, 400]);
  expect(await statuses('/v1/traces', 20_000, spans)).toEqual([200, 413]);
  expect(await statuses(events, 16 * MIB, (size) => JSON.stringify(whole('big')).padEnd(size))).toEqual([
    200, 413,
  ]);
});

test('a key may have 1,000 rotations behind it', async () => {
  const pems = Array.from({ length: 1002 }, newPrivateKey);
  const keys = pems.map((pem) => signerFrom(pem));
  const chain = keys
    .slice(1)
    .map(({ publicKey: key }, at) =>
      signStatement({ type: 'rotate', key, origin: 'log', size: 0 }, keys[at]),
    );
  expect(() => checkKeyChain(chain, keys[1001].publicKey)).toThrow('1000 links');

  const user = newUser();
  const env = { ...user.env, SHADOW_SIGNING_KEY_FILE: saved(withChain(pems[1000], chain.slice(0, 1000))) };
  const run = (...args) => capped(64, { ...user, env }, ...args);
  const session = claudeSession();
  run('import', session.save(user.folder, [session.prompt('Hello')]));
  const bundle = JSON.parse(readFileSync(run('export', session.id).bundles[0].path, 'utf8'));
  expect(verifyBundle(bundle, { publicKey: run('keys', 'show', '--first').pem })).toMatchObject({ ok: true });
  expect(run('keys', 'rotate', '-o', 'new.pem')).toMatchObject(refused('1000 times'));
});

test('a checkpoint may have 100 signatures, a bundle 256 levels, and the answer of a witness 128 KB', async () => {
  const shadow = await newLedger();
  const { checkpoint } = await shadow.checkpoint();
  const since = (lines) => saved(checkpoint + `— other ${'A'.repeat(92)}\n`.repeat(lines - 1));
  expect(await shadow.verify({ since: since(100) })).toMatchObject({ ok: true });
  await expect(shadow.verify({ since: since(101) })).rejects.toThrow('100 signatures');

  const nested = (levels) =>
    saved(`{"bundle_version":1,"a":${'['.repeat(levels - 1)}${']'.repeat(levels - 1)}}`);
  const verdict = (levels) => JSON.stringify(capped(64, newUser(), 'verify', nested(levels)));
  expect([verdict(256), verdict(257)].map((text) => text.includes('more than 256'))).toEqual([false, true]);

  const { url } = await listen(({ body }) => [200, Buffer.alloc(Number(body))]);
  const ask = (size) => post(new URL(url), 'text/plain', String(size), 5000);
  expect((await ask(128 * 1024)).body).toHaveLength(128 * 1024);
  await expect(ask(128 * 1024 + 1)).rejects.toThrow('128 KB');
});

describeWithOpenSsl('anchors', () => {
  test('count if among the first 32, of up to 256 KB and 16 certificates', () => {
    const [bundle, root] = [variedBundle(), certify('Root', CA)];
    const counts = (...external_anchors) =>
      verifyBundle(
        { ...bundle, external_anchors },
        { publicKey, checkAnchors: 'full', caTrustStorePem: [root.pem] },
      ).trustLevel === 'TIME_ANCHORED';
    const others = Array.from({ length: 16 }, (_, at) => certify(`Other ${at}`, CA));
    const [anchor, crowded] = [15, 16].map((count) =>
      newAuthority({ root, chain: others.slice(0, count) }).anchorFor(bundle),
    );
    const after = (count) => counts(...Array(count).fill({ kind: 'other' }), anchor);
    const sized = (size) =>
      counts({ ...anchor, note: ''.padEnd(size - JSON.stringify({ ...anchor, note: '' }).length) });
    expect([counts(anchor), after(31), sized(256 * 1024)]).toEqual([true, true, true]);
    expect([counts(crowded), after(32), sized(256 * 1024 + 1)]).toEqual([false, false, false]);
  });
});

describeWithBrowser('verify.html', () => {
  const suite = usePage();
  test('takes a file of 1 GB', async () => {
    const key = newKey();
    const output = 'A line of output.'.padEnd(128_000);
    const { payloads, ...rest } = bundleOf(Array(8300).fill(['tool_result', 'tool', { output }]), key);
    const path = saved(`${JSON.stringify(rest).slice(0, -1)},"payloads":[`);
    for (const [at, text] of payloads.entries()) appendFileSync(path, (at ? ',' : '') + JSON.stringify(text));
    appendFileSync(path, ']}'.padStart(1024 * MIB - statSync(path).size));
    const verdict = async () => {
      const page = await suite.open();
      page.setDefaultTimeout(90_000);
      await choose(page, 'Choose a key', suite.save('key.pem', key.pem));
      await choose(page, 'Choose a record', path);
      return verdictOn(page);
    };
    expect(await verdict()).toMatchObject({
      verdict: 'verified',
      text: expect.stringContaining('cannot show'),
    });
    truncateSync(path, 1024 * MIB + 1);
    expect((await verdict()).text).toContain('over 1 GB');
  }, 240_000);
});
