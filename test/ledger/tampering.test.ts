// Changes made directly in the database: `verify` catches each, and `export` refuses to sign it.
import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { openShadow } from '../../src/index.ts';
import { claudeSession } from '../support/claude-lines.ts';
import { newUser } from '../support/shadow.ts';

const original = newUser();

// Three sessions of 21 events each: `victim` is stream 2, at leaves 21 to 41.
beforeAll(() => {
  for (const id of ['before', 'victim', 'after']) {
    const session = claudeSession(id);
    const lines = Array.from({ length: 10 }, (_, i) => [
      session.prompt(`Ask ${i}`),
      session.say(`Answer ${i}`),
    ]);
    original.json('import', session.save(original.folder, lines.flat()));
  }
});

async function afterTampering(sql, check) {
  const user = newUser();
  cpSync(original.home, user.home, { recursive: true });
  user.tamper(sql);
  const shadow = await openShadow({ home: user.home });
  await check(shadow, user);
  await shadow.close();
}

const swap = (column, a, b, where = 'true') => `
  UPDATE events SET ${column} = -1 WHERE ${column} = ${a} AND ${where};
  UPDATE events SET ${column} = ${a} WHERE ${column} = ${b} AND ${where};
  UPDATE events SET ${column} = ${b} WHERE ${column} = -1;`;

test('the untouched ledger verifies and exports', () =>
  afterTampering('SELECT 1', async (shadow, { folder }) => {
    expect(await shadow.verify()).toMatchObject({ ok: true, events: 63, completeness: 'unproven' });
    expect((await shadow.export({ id: 'victim', output: join(folder, 'out') })).bundles).toMatchObject([
      { events: 22 },
    ]);
  }));

test.each([
  [
    'an edited payload',
    "UPDATE payloads SET text = replace(text, 'Ask', 'Beg') WHERE leaf = 24",
    'payload_changed',
    3,
  ],
  ['a removed payload', 'DELETE FROM payloads WHERE leaf = 24', 'payload_changed', 3],
  ['an edited time', "UPDATE events SET at = '2020-01-01T00:00:00.000Z' WHERE leaf = 24", 'event_changed', 3],
  ['an edited type', "UPDATE events SET type = 'error' WHERE leaf = 41", 'event_changed', 20],
  ['an edited actor', "UPDATE events SET actor = 'tool' WHERE leaf = 21", 'event_changed', 0],
  [
    'edited tokens',
    `UPDATE events SET extensions = replace(extensions, ':10,', ':1,') WHERE leaf = 23`,
    'event_changed',
    2,
  ],
  ['an edited hash', 'UPDATE events SET hash = zeroblob(32) WHERE leaf = 30', 'event_changed', 9],
  ['a deleted event', 'DELETE FROM events WHERE leaf = 30', 'event_missing', 9],
  ['a deleted last event', 'DELETE FROM events WHERE leaf = 41', 'event_missing', 20],
  [
    'an event given to another session',
    'UPDATE events SET stream = 1, seq = 21 WHERE leaf = 41',
    'event_changed',
    21,
  ],
  ['events swapped in their session', swap('seq', 3, 5, 'stream = 2'), 'event_missing', 3],
  ['events swapped in the tree', swap('leaf', 24, 26), 'event_missing', 3],
  [
    'an edited header',
    "UPDATE streams SET header = replace(header, 'claude', 'other') WHERE id = 2",
    'stream_changed',
    null,
  ],
  [
    'a tail cut off, with the head moved back',
    `DELETE FROM events WHERE leaf = 41;
     UPDATE streams SET length = 20, head = (SELECT lower(hex(hash)) FROM events WHERE leaf = 40) WHERE id = 2`,
    'stream_changed',
    null,
  ],
  ["a session's events removed", 'DELETE FROM events WHERE stream = 2', 'event_missing', 0],
  ["a session's row removed", 'DELETE FROM streams WHERE id = 2', 'stream_changed', null],
  [
    'a whole session removed',
    'DELETE FROM events WHERE stream = 2; DELETE FROM streams WHERE id = 2',
    'event_missing',
    null,
  ],
  [
    'the last session removed',
    'DELETE FROM events WHERE stream = 3; DELETE FROM streams WHERE id = 3',
    'event_missing',
    null,
  ],
  ['an edited node', 'UPDATE nodes SET hash = zeroblob(32)', 'tree_mismatch', null],
  ['an edited edge', "UPDATE log SET edge = replace(edge, 'a', 'b')", 'tree_mismatch', null],
  [
    'an edited checkpoint',
    "UPDATE log SET checkpoint = replace(checkpoint, '\n63\n', '\n62\n')",
    'checkpoint_invalid',
    null,
  ],
  [
    'an added event',
    "INSERT INTO events SELECT 63, 2, 21, type, at, actor, '{}', payload_hash, hash FROM events WHERE leaf = 41",
    'event_unsigned',
    null,
  ],
])('%s', (_, sql, reason, failedSeq) =>
  afterTampering(sql, async (shadow, { folder }) => {
    expect(await shadow.verify()).toMatchObject({ ok: false, reason, failedSeq });
    const output = join(folder, 'out.json');
    await expect(shadow.export({ id: 'victim', output })).rejects.toMatchObject({ code: 'LEDGER_TAMPERED' });
    expect(existsSync(output)).toBe(false);
  }),
);

test.each([
  ['', 'SELECT 1'],
  [
    ', with rows added to make up the number',
    `INSERT INTO events SELECT -leaf, 9, seq, type, at, actor, '{}', payload_hash, hash FROM events WHERE leaf IN (1, 2)`,
  ],
])('a session put back as it once was is not exported%s', (_, padding) =>
  afterTampering('CREATE TABLE once AS SELECT * FROM streams', async (shadow, user) => {
    const session = claudeSession('victim');
    user.hook(session.bash('one'));
    user.hook(session.bash('two'));
    const next = claudeSession('next');
    const prompts = Array.from({ length: 20 }, (_, i) => next.prompt(`Ask ${i}`));
    user.json('import', next.save(user.folder, prompts));
    user.tamper(
      `DELETE FROM events WHERE leaf IN (63, 64); REPLACE INTO streams SELECT * FROM once; ${padding}`,
    );
    await expect(shadow.bundle({ id: 'victim' })).rejects.toThrow('later events are gone');
  }),
);

test('an event removed from an earlier session keeps no other from being exported', () =>
  afterTampering('DELETE FROM events WHERE leaf = 3', async (shadow) => {
    expect(await shadow.verifySession({ id: 'victim' })).toMatchObject({ ok: true, events: 21 });
  }));

test('recording more does not launder an edit', () =>
  afterTampering("UPDATE payloads SET text = replace(text, 'Ask', 'Beg')", async (shadow, user) => {
    user.hook(claudeSession('victim').bash('later'));
    expect(await shadow.verify()).toMatchObject({ ok: false, reason: 'payload_changed' });
    await expect(shadow.reindex()).rejects.toMatchObject({ code: 'LEDGER_TAMPERED' });
  }));

test.each(["DELETE FROM session_streams WHERE session = 'victim'", 'UPDATE session_streams SET prompts = 1'])(
  'an index that disagrees is caught, and reindex puts it right: %s',
  (sql) =>
    afterTampering(sql, async (shadow) => {
      expect(await shadow.verify()).toMatchObject({ ok: false, reason: 'index_mismatch' });
      await shadow.reindex();
      expect((await shadow.verify()).ok).toBe(true);
      expect(await shadow.sessions()).toEqual(original.json('sessions'));
    }),
);

test('an emptied edge is named, and a damaged cursor stops nothing', async () => {
  await afterTampering("UPDATE log SET edge = ''", async (shadow) => {
    expect(await shadow.verify()).toMatchObject({ ok: false, reason: 'tree_mismatch' });
  });
  const damage = "INSERT INTO cursors VALUES ('behind/victim', ''); UPDATE cursors SET value = '{'";
  await afterTampering(damage, async (shadow) => {
    expect(await shadow.import({ paths: [join(original.folder, 'victim.jsonl')] })).toMatchObject({
      events: 0,
    });
  });
});

test('a digest key that was cut short is named, and not taken for an edit to the ledger', () =>
  afterTampering('SELECT 1', async (_, user) => {
    writeFileSync(join(user.home, 'keys/digest.key'), '');
    const shadow = await openShadow({ home: user.home });
    await expect(shadow.verify()).rejects.toThrow('digest.key is damaged');
  }));

test.each(["replace(text, 'Ask', 'Beg')", "'not JSON'"])('show refuses a payload changed to %s', (text) =>
  afterTampering(`UPDATE payloads SET text = ${text} WHERE leaf BETWEEN 22 AND 24`, async (shadow) => {
    await expect(shadow.show({ id: 'victim' })).rejects.toMatchObject({
      code: 'LEDGER_TAMPERED',
      reason: 'payload_changed',
    });
    expect((await shadow.show({ id: 'after' })).timeline).toHaveLength(21);
  }),
);

test.each([
  ['DROP INDEX events_once', 'schema_changed'],
  ['DROP INDEX events_once; CREATE INDEX events_once ON events (stream)', 'schema_changed'],
  ["INSERT INTO payloads VALUES (63, '{}')", 'event_unsigned'],
  ['INSERT INTO nodes VALUES (4, 3, zeroblob(32))', 'tree_mismatch'],
])('what would spoil later appends is caught: %s', (sql, reason) =>
  afterTampering(sql, async (shadow) => {
    expect(await shadow.verify()).toMatchObject({ ok: false, reason });
  }),
);

test('a backup and a restore bring back a dropped index', () =>
  afterTampering('DROP INDEX events_once', async (_, user) => {
    user.json('restore', user.json('backup', 'backup.db').path, '--yes');
    expect(user.json('verify').ok).toBe(true);
  }));
