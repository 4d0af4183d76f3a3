// What a release stored must open, whole, in every later one. Each archive here was made by that release.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { openDatabase } from '../../src/ledger/sqlite.ts';
import { newUser } from '../support/shadow.ts';
import { pack, samplesOf, unpack } from './archive.ts';
import { answersOf, makeSample, SESSION, TYPES } from './sample.ts';

test('the sample holds every type of event', async () => {
  const folder = await makeSample();
  const db = openDatabase(join(folder, '.shadow/ledger.db'), { timeout: 0 });
  const held = db
    .prepare('SELECT DISTINCT type FROM events')
    .all()
    .map(({ type }) => type);
  db.close();
  expect(held).toEqual(expect.arrayContaining(TYPES));
  pack(folder, 'home');
}, 180_000);

describe.each(samplesOf('home'))('%s', (name) => {
  const user = newUser();
  const answers = () => JSON.parse(readFileSync(join(user.folder, 'answers.json'), 'utf8'));
  const verify = (path, ...flags) =>
    user.json('verify', path, '--public-key', 'exports/signer.pem', ...flags);

  beforeAll(() => unpack(name, user.folder));

  test('verifies, and gives the answers that it gave, before and after reindexing', () => {
    expect(user.json('verify', '--since', 'exports/checkpoint').ok).toBe(true);
    expect(answersOf(user)).toMatchObject(answers());
    user.json('reindex');
    expect(answersOf(user)).toMatchObject(answers());
    expect(user.json('credit', 'verify').ok).toBe(true);
  });

  test.each(['session.json', 'hashes.json', 'event.json', 'receipt.json'])('its %s verifies', (file) => {
    expect(verify(`exports/${file}`, '--revocation', 'exports/revocation.json').ok).toBe(true);
  });

  test('a new export verifies with the first key, and keeps its anchors', () => {
    user.json('export', SESSION, '-o', 'again.json');
    const roots = ['--ca-trust', 'exports/authority.pem', '--rekor-key', 'exports/rekor.pem'];
    const [before, after] = ['exports/session.json', 'again.json'].map((file) => verify(file, ...roots));
    expect([after.ok, after.trust_level]).toEqual([true, before.trust_level]);
    expect(before.trust_level).not.toBe('SELF_SIGNED');
  });

  test('its accepted row still has a receipt', () => {
    const { status } = user.runIn(
      join(user.folder, 'storefront'),
      'receipt',
      '~c0a1',
      '-o',
      '../receipt.json',
    );
    expect([status, verify('receipt.json').ok]).toEqual([0, true]);
  });

  test('takes new events, and its backup restores', () => {
    user.hook({ hook_event_name: 'UserPromptSubmit', session_id: 'new', prompt: 'Go on.', cwd: user.folder });
    expect(user.json('sessions')).toHaveLength(answers().sessions.length + 1);
    user.json('restore', 'backup.db', '--yes');
    expect([user.json('verify').ok, user.json('sessions')]).toMatchObject([true, answers().sessions]);
  });
});
