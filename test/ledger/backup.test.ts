import { execFileSync } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openShadow } from '../../src/index.ts';
import { Ledger } from '../../src/ledger/ledger.ts';
import { openDatabase } from '../../src/ledger/sqlite.ts';
import { claudeSession } from '../support/claude-lines.ts';
import { newUser } from '../support/shadow.ts';
import { add, entry } from './support.ts';

async function backedUp(options) {
  const user = newUser();
  const file = (name) => join(user.folder, name);
  const shadow = await openShadow({ home: user.home });
  const record = (id, ...prompts) => {
    const session = claudeSession(id);
    return shadow.import({
      paths: [
        session.save(
          user.folder,
          prompts.map((text) => session.prompt(text)),
        ),
      ],
    });
  };
  await record('one', 'Feed the quokka.', 'Keep the walrus.');
  const path = file("it's #1?.db");
  await shadow.backup({ output: path, ...options });
  const ids = async () => (await shadow.sessions()).map(({ id }) => id).sort();
  return { user, file, shadow, record, path, ids };
}

test('a backup made while hooks write restores, and holds no private key', async () => {
  const { user, file, shadow } = await backedUp();
  const session = claudeSession('busy');
  let isRunning = true;
  Promise.all([1, 2, 3, 4].map((i) => user.startHook(session.bash(`c${i}`)).done)).then(
    () => (isRunning = false),
  );
  const made = [];
  while (isRunning) {
    made.push(await shadow.backup({ output: file(`${made.length}.db`) }));
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  for (const { path, events } of made)
    expect((await shadow.restore({ path, dryRun: true })).from.size).toBe(events);
  expect(readFileSync(made[0].path, 'latin1')).not.toContain('PRIVATE KEY');
  expect(statSync(made[0].path).mode & 0o077).toBe(0);
});

test('a restore starts a new origin, keeps what it replaces, and lets open writers go on', async () => {
  const { user, file, shadow, record, path, ids } = await backedUp();
  const early = await shadow.checkpoint();
  await record('two', 'Later.');
  await shadow.rotateKey();
  const late = await shadow.checkpoint();
  const server = new Ledger(user.home);

  const { origin, kept, key } = user.json('restore', path);
  expect([origin === early.origin, key]).toEqual([false, 'same']);
  add(server, 'three', entry(1));
  expect(await ids()).toEqual(['one', 'three']);
  const since = ({ checkpoint }) => {
    writeFileSync(file('since'), checkpoint);
    return shadow.verify({ since: file('since') });
  };
  expect(await since(early)).toMatchObject({ ok: true, origin });
  expect(await since(late)).toMatchObject({
    reason: 'history_rewritten',
    cause: expect.stringContaining('restored'),
  });

  expect((await shadow.restore({ path: kept })).origin).not.toBe(late.origin);
  expect([await ids(), (await since(late)).ok]).toEqual([['one', 'two'], true]);
});

test.each([
  ['whole', () => undefined],
  ['lost', (path) => ['', '-wal', '-shm'].map((suffix) => rmSync(path + suffix, { force: true }))],
  ['damaged', (path) => writeFileSync(path, 'not a ledger')],
  ['an older copy', (path, older) => copyFileSync(older, path)],
])('erased text stays erased when the ledger is %s', async (_, harm) => {
  const { user, file, shadow, path } = await backedUp();
  await shadow.close();
  copyFileSync(join(user.home, 'ledger.db'), file('older'));
  expect(user.json('erase', '--match', 'quokka', '--yes').unreachable).toMatchObject([
    { kind: 'backup', path },
  ]);
  harm(join(user.home, 'ledger.db'), file('older'));
  for (const _ of [1, 2]) expect(user.json('restore', path).erased).toBe(1);
  expect([user.stored().includes('quokka'), user.stored().includes('walrus')]).toEqual([false, true]);
  expect(user.json('verify').ok).toBe(true);
  user.json('erase', '--match', 'walrus', '--yes');
  expect(user.stored().includes('walrus')).toBe(false);
});

test('an erasure of later events takes nothing from another history', async () => {
  const { file, shadow, record, path } = await backedUp();
  await record('two', 'Erase me.');
  await shadow.erase({ id: 'two' });
  await shadow.restore({ path });
  await record('three', 'Spare me.');
  await shadow.backup({ output: file('b.db') });
  expect((await shadow.restore({ path: file('b.db') })).erased).toBe(0);
});

test.each(['whole', 'lost'])(
  'erased events that the backup never held stay erased when the ledger is %s',
  async (state) => {
    const { user, file, shadow, record, path } = await backedUp();
    await record('two', 'Wash the numbat.', 'Spare the heron.');
    await shadow.erase({ match: 'numbat' });
    await shadow.close();
    if (state === 'lost') rmSync(join(user.home, 'ledger.db'));
    user.json('restore', path);
    user.json('import', file('two.jsonl'));
    expect([user.stored().includes('numbat'), user.stored().includes('heron')]).toEqual([false, true]);
    expect(user.json('verify').ok).toBe(true);
  },
);

test('so do those that hooks recorded, when their transcript is imported', async () => {
  const { user, shadow, path } = await backedUp();
  const session = claudeSession('hooked');
  const command = 'wash numbat';
  user.hook(session.hook('UserPromptSubmit', { prompt: 'Wash the numbat.' }));
  user.hook(session.bash('c1', command));
  user.hook({
    ...session.bash('c1', command),
    hook_event_name: 'PostToolUse',
    tool_response: 'numbat washed',
  });
  expect((await shadow.erase({ match: 'numbat' })).payloads).toBe(3);
  await shadow.restore({ path });
  const lines = [
    session.prompt('Wash the numbat.'),
    session.call('c1', 'Bash', { command }),
    session.result('c1', 'numbat washed'),
    session.say('Spare the heron.'),
  ];
  user.json('import', session.save(user.folder, lines));
  expect([user.stored().includes('numbat'), user.stored().includes('heron')]).toEqual([false, true]);
});

test('an erasure reaches the same event in a backup of another history', async () => {
  const { user, file, shadow, record, path } = await backedUp();
  await record('two', 'Wash the numbat.');
  await shadow.backup({ output: file('b.db') });
  await shadow.restore({ path });
  await shadow.import({ paths: [file('two.jsonl')] });
  await shadow.erase({ match: 'numbat' });
  expect((await shadow.restore({ path: file('b.db') })).erased).toBe(1);
  expect(user.stored().includes('numbat')).toBe(false);
});

test('forgetting a lesson names the kept ledger that it removes, and the backups that it cannot reach', async () => {
  const { user, shadow, path } = await backedUp();
  const { id } = await shadow.remember({ content: 'Dugongs graze at night.', projectDir: user.folder });
  await shadow.backup({ output: path });
  const { kept } = await shadow.restore({ path });
  expect((await shadow.forget({ id, dryRun: true })).files).toEqual([kept]);
  const { stdout } = user.run('forget', id, '--yes');
  expect([stdout.includes(kept), stdout.includes(path), existsSync(kept)]).toEqual([true, true, false]);
});

test('a revoked token does not come back', async () => {
  const { shadow, path } = await backedUp();
  const [gone] = [await shadow.createToken(), await shadow.createToken()];
  await shadow.backup({ output: path });
  await shadow.revokeToken({ id: gone.id });
  await shadow.restore({ path });
  expect((await shadow.listTokens()).map(({ revokedAt }) => revokedAt !== null)).toEqual([true, false]);
});

test.each([
  [true, 'from backup'],
  [false, 'new'],
])('on a new machine, with the key %s, the signer is: %s', async (withKey, key) => {
  const { file, shadow, path } = await backedUp({ withKey });
  await shadow.export({ id: 'one', output: file('old.json') });
  const [fresh, used] = [newUser(), newUser()];
  used.json('sessions');
  for (const other of [fresh, used]) {
    expect(other.json('restore', path)).toMatchObject({ key, kept: null });
    expect(other.json('verify').signer === (await shadow.showKey()).fingerprint).toBe(withKey);
    expect(other.json('verify', file('old.json')).ok).toBe(true);
  }
});

test('each signing key that a restore puts aside is kept', async () => {
  const user = newUser();
  const keys = join(user.home, 'keys');
  const replaced = [];
  user.json('sessions');
  for (const { path } of [await backedUp({ withKey: true }), await backedUp({ withKey: true })]) {
    replaced.push(readFileSync(join(keys, 'signing.pem'), 'utf8'));
    for (const suffix of ['', '-wal', '-shm']) rmSync(join(user.home, `ledger.db${suffix}`), { force: true });
    expect(user.json('restore', path).key).toBe('from backup');
  }
  const kept = readdirSync(keys).filter((name) => name.startsWith('replaced-'));
  expect(kept.map((name) => readFileSync(join(keys, name), 'utf8')).sort()).toEqual(replaced.sort());
});

test("an edited backup, another file and another ledger's backup are refused, and nothing changes", async () => {
  const { user, file, shadow, path } = await backedUp();
  const before = await shadow.checkpoint();
  const restore = (given) => shadow.restore({ path: given });
  await expect(restore((await backedUp()).path)).rejects.toThrow('another ledger');
  await expect(restore(file('one.jsonl'))).rejects.toThrow('not a whole backup');
  await expect(restore(file('absent'))).rejects.toThrow('cannot read');
  execFileSync('/usr/bin/mkfifo', [file('pipe')]);
  for (const name of ['one.jsonl', 'pipe'])
    await expect(shadow.backup({ output: file(name) })).rejects.toThrow('is not a backup');
  const db = openDatabase(path, { timeout: 0 });
  db.exec("UPDATE payloads SET text = replace(text, 'walrus', 'walnut')");
  db.close();
  await expect(restore(path)).rejects.toThrow('the payload of event');
  expect(await shadow.checkpoint()).toEqual(before);
  expect([readdirSync(join(user.home, 'replaced')), existsSync(file('absent'))]).toEqual([[], false]);
});

test('what was kept out of the record stays out on a new machine', async () => {
  const { user, shadow, path } = await backedUp();
  writeFileSync(join(user.home, 'config.json'), '{"redact":["falcon"]}');
  await shadow.pause();
  const paused = claudeSession('paused', { start: Date.now() });
  const transcripts = [paused, claudeSession('earlier')].map((session) =>
    session.save(user.folder, [session.prompt(`Project falcon is ${session.id}.`)]),
  );
  await shadow.backup({ output: path });

  const other = await openShadow({ home: newUser().home });
  await other.restore({ path });
  await other.import({ paths: transcripts });
  const found = (query) => other.search({ query }).then(({ length }) => length);
  expect([await found('earlier'), await found('falcon'), await found('project paused')]).toEqual([1, 0, 0]);
  await Promise.all([shadow.close(), other.close()]);
});
