// Another version of Shadow uses the same home.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MIGRATIONS } from '../../src/ledger/schema.ts';
import { newLedger } from '../otel/support/requests.ts';
import { claudeSession } from '../support/claude-lines.ts';
import { newUser } from '../support/shadow.ts';

const say = (user, prompt) => user.hook(claudeSession('one').hook('UserPromptSubmit', { prompt }));

test('after a newer one migrates the file, nothing writes to it, and hooks leave their events waiting', async () => {
  const user = newUser();
  const observer = await (await newLedger(user.home)).observer({ agent: 'running' });
  await observer.intent('before');
  user.tamper(`PRAGMA user_version = ${MIGRATIONS.length + 1}`);
  await expect(observer.intent('after')).rejects.toMatchObject({
    code: 'LEDGER_TOO_NEW',
    hint: 'upgrade Shadow',
  });
  expect(say(user, 'waiting').status).toBe(0);

  user.tamper(`PRAGMA user_version = ${MIGRATIONS.length}`);
  expect(user.json('search', 'waiting')).toHaveLength(1);
  expect(user.json('search', 'after')).toEqual([]);
});

test('an index of another version is built again, whatever its tables hold', () => {
  const user = newUser();
  say(user, 'first');
  const sessions = user.json('sessions');
  user.tamper(
    'UPDATE indexes SET version = version + 1; DROP TABLE session_streams; CREATE TABLE session_streams (x)',
  );
  expect(user.json('sessions')).toEqual(sessions);
  expect(user.json('verify').ok).toBe(true);
});

test.each([
  ['an erasure', ['erase', '--match', 'confidential', '--yes']],
  ['a restore', ['restore', 'early.db', '--yes']],
])('%s reaches an index that only the other one knows', (_, args) => {
  const user = newUser();
  say(user, 'first');
  user.json('backup', 'early.db');
  say(user, 'confidential');
  user.tamper(`
    PRAGMA secure_delete = ON;
    CREATE TABLE later AS SELECT text FROM payloads;
    CREATE VIRTUAL TABLE later_words USING fts5(text); INSERT INTO later_words SELECT text FROM payloads;
    INSERT INTO indexes VALUES ('later', 1, 3)`);
  user.json(...args);
  expect(readFileSync(join(user.home, 'ledger.db'), 'latin1')).not.toContain('confidential');
  expect(user.json('search', 'first')).toHaveLength(1);
  expect(user.json('verify').ok).toBe(true);
});
