import { execFile } from 'node:child_process';
import { readFileSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { beforeAll, expect, test } from 'vitest';
import { openShadow } from '../../src/index.ts';
import { publicKey, variedBundle } from '../library/support.ts';
import { CLI, newUser, ROOT } from '../support/shadow.ts';
import { describeWithOpenSsl, listen, newAuthority } from './authority.ts';
import { startRekor } from './rekor-stand-in.ts';

const SESSION = '65993257';
const prompt = (session_id, prompt) => ({
  hook_event_name: 'UserPromptSubmit',
  session_id,
  prompt,
  cwd: '/shop',
});

/** The witnesses live in this process, so the command must not block it. */
function userWithSession() {
  const user = newUser();
  user.json('import', join(ROOT, 'examples/claude-code'));
  const anchor = (...args) =>
    new Promise((resolve) =>
      execFile(
        process.execPath,
        [CLI, 'anchor', ...args],
        { env: user.env, cwd: user.folder },
        (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
      ),
    );
  const save = (name, text) => writeFileSync(join(user.folder, name), text);
  return { ...user, anchor, save, read: (name) => readFileSync(join(user.folder, name), 'utf8') };
}

describeWithOpenSsl('shadow anchor', () => {
  let authority: ReturnType<typeof newAuthority>;
  beforeAll(() => {
    authority = newAuthority();
  });

  test('covers the sessions before it, in every later export, and no event after it', async () => {
    const user = userWithSession();
    const [tsa, rekor] = [await authority.serve(), await startRekor(1)];
    user.save('log.pem', rekor.pem);
    user.hook(prompt('goes-on', 'first'));
    const anchored = await user.anchor('--tsa', tsa.url.replace('//', '//me:hunter2@'), '--rekor', rekor.url);
    expect(anchored).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/Timestamped by.*\n.*Entry 1006/),
    });
    expect(tsa.requests[0].headers.authorization).toBe(`Basic ${btoa('me:hunter2')}`);
    expect(anchored.stdout + user.stored()).not.toContain('hunter2');
    user.hook(prompt('goes-on', 'second'));

    const roots = ['--ca-trust', authority.root.path, '--rekor-key', 'log.pem'];
    const verify = (...flags) => user.json('verify', 'out.json', ...flags);
    user.json('export', 'goes-on', '-o', 'out.json');
    expect(verify(...roots).trust_level).toBe('SELF_SIGNED');
    user.json('export', SESSION, '-o', 'out.json');
    const result = verify(...roots);
    expect(result).toMatchObject({ trust_level: 'LOG_ANCHORED', anchoredAt: expect.any(String) });
    expect(result.anchors.flatMap(({ covers }) => covers ?? [])).toEqual(['events', 'events']);
    expect(verify(...roots.slice(0, 2)).trust_level).toBe('TIME_ANCHORED');
    expect(verify('--check-anchors', 'full').trust_level).toBe('SELF_SIGNED');
    expect(user.run('verify', 'out.json', ...roots).stdout).toMatch(
      /Every event before the seal was timestamped at .* by CN=Stamper/,
    );
    const schema = JSON.parse(readFileSync(join(ROOT, 'docs/bundle.schema.json'), 'utf8'));
    expect(new Ajv2020().validate(schema, JSON.parse(user.read('out.json')))).toBe(true);

    // The anchors of one session do nothing for another.
    const { external_anchors: stolen } = JSON.parse(user.read('out.json'));
    const other = await openShadow({ home: user.home });
    const later = await other.bundle({ id: 'goes-on' });
    await other.close();
    user.save(
      'out.json',
      JSON.stringify({
        ...later,
        external_anchors: stolen.map((anchor) => ({ ...anchor, batch_root: later.batch_root })),
      }),
    );
    expect(verify(...roots).trust_level).toBe('SELF_SIGNED');
    expect(user.json('verify').ok).toBe(true);
  });

  test('a bundle named by a symlink is written where the link leads', async () => {
    const user = userWithSession();
    user.json('export', SESSION, '-o', 'real.json');
    const had = JSON.parse(user.read('real.json')).external_anchors.length;
    symlinkSync('real.json', join(user.folder, 'link.json'));
    await user.anchor('link.json', '--tsa', (await authority.serve()).url);
    expect(JSON.parse(user.read('real.json')).external_anchors).toHaveLength(had + 1);
    expect(readlinkSync(join(user.folder, 'link.json'))).toBe('real.json');
  });

  test('an anchor outlives erasure, a change of key and the revocation of the old one', async () => {
    const user = userWithSession();
    const [tsa, rekor] = [await authority.serve(), await startRekor(1)];
    user.save('log.pem', rekor.pem);
    user.save('first.pem', user.json('keys', 'show').pem);
    await user.anchor('--tsa', tsa.url, '--rekor', rekor.url);
    user.json('export', SESSION, '-o', 'old.json');
    user.json('erase', SESSION, '--yes');
    user.json('keys', 'rotate', '--yes');
    user.json('export', SESSION, '-o', 'new.json');
    user.json('keys', 'revoke', 'first.pem', '--yes');
    const verify = (path, ...roots) =>
      JSON.parse(user.run('verify', path, '--public-key', 'first.pem', '--json', ...roots).stdout);
    expect(verify('new.json', '--rekor-key', 'log.pem').trust_level).toBe('LOG_ANCHORED');
    expect(verify('old.json', '--ca-trust', authority.root.path).trust_level).toBe('TIME_ANCHORED');
    expect(verify('old.json', '--check-anchors', 'structural').reason).toBe('key_revoked');
  });

  test('a session can be anchored again after a restore under a new key', async () => {
    const [user, moved, { url: tsa }] = [userWithSession(), newUser(), await authority.serve()];
    await user.anchor('--tsa', tsa);
    const { path } = user.json('backup', 'backup.db');
    const shadow = await openShadow({ home: moved.home });
    await shadow.restore({ path });
    await shadow.anchor({ tsa });
    moved.json('export', SESSION, '-o', 'a.json');
    expect(moved.json('verify', 'a.json', '--ca-trust', authority.root.path)).toMatchObject({
      trust_level: 'TIME_ANCHORED',
      anchors: [{ ok: true }, { ok: true }, { ok: true }],
    });
  });

  test('records its Rekor key once, and exports the first anchor of each witness', async () => {
    const user = userWithSession();
    const rekor = await startRekor(2);
    user.save('log.pem', rekor.pem);
    const first = JSON.parse((await user.anchor('--rekor', rekor.url, '--json')).stdout);
    const second = JSON.parse(
      (await user.anchor(SESSION, '--rekor', rekor.url, '-o', 'out.html', '--json')).stdout,
    );
    expect(second.size).toBe(first.size + 1);
    const { anchors } = user.json('verify', 'out.html', '--rekor-key', 'log.pem');
    expect(anchors.filter(({ kind }) => kind === 'rekor')).toMatchObject([{ ok: true, logIndex: 6 }]);
  });

  test("adds to a bundle file, and keeps one witness's anchor when the other fails", async () => {
    const user = userWithSession();
    const [tsa, broken] = [await authority.serve(), await listen(() => [500])];
    user.json('export', SESSION, '-o', 'out.json');
    const before = user.read('out.json');
    expect(await user.anchor('out.json', '--tsa', broken.url)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('HTTP 500'),
    });
    expect(user.read('out.json')).toBe(before);
    expect((await user.anchor('out.json', '--tsa', tsa.url, '--rekor', broken.url)).status).toBe(1);
    expect(user.json('verify', 'out.json', '--ca-trust', authority.root.path)).toMatchObject({
      trust_level: 'TIME_ANCHORED',
      anchors: [{ kind: 'custom', ok: true }, { covers: 'bundle' }],
    });
  });

  test("a file's own anchor is not lost to an export of the same default name", async () => {
    const [user, tsa] = [userWithSession(), await authority.serve()];
    await user.anchor('--tsa', tsa.url);
    user.json('export', SESSION);
    const [{ path }] = user.json('export', SESSION).bundles;
    await user.anchor(path, '--tsa', tsa.url);
    expect(user.run('export', SESSION).stderr).toContain('an anchor that would be lost');
    expect(user.run('export', SESSION, '-o', path).status).toBe(0);
  });

  test("timestamps anyone's bundle, but contacts no one for a broken one or without an address", async () => {
    const user = userWithSession();
    const { url, requests } = await authority.serve();
    const bundle = variedBundle();
    user.save('theirs.json', JSON.stringify(bundle));
    user.save('broken.json', JSON.stringify({ ...bundle, events: bundle.events.toReversed() }));
    user.save('key.pem', publicKey);
    expect(await user.anchor()).toMatchObject({ status: 2, stderr: expect.stringContaining('no default') });
    expect((await user.anchor('broken.json', '--tsa', url)).stderr).toContain('does not verify');
    expect((await user.anchor('theirs.json', '--rekor', url)).stderr).toContain('only its signer');
    expect((await user.anchor('no-such-session', '--tsa', url)).status).toBe(1);
    expect(requests).toEqual([]);
    expect((await user.anchor('theirs.json', '--tsa', url, '-o', 'out.json')).status).toBe(0);
    const verify = (root) => user.run('verify', 'out.json', '--public-key', 'key.pem', '--ca-trust', root);
    expect(verify(authority.root.path).stdout).toContain('TIME_ANCHORED.');
    expect(verify('key.pem').stderr).toContain('key.pem cannot be used: no whole PEM certificate');
  });
});
