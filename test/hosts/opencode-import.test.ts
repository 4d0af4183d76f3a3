import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openShadow } from '../../src/index.ts';
import { openDatabase } from '../../src/ledger/sqlite.ts';
import { scratch } from '../support/needs.ts';
import { newUser, ROOT } from '../support/shadow.ts';

const CAPTURE = join(ROOT, 'test/fixtures/opencode/tools/transcripts');
const [CHILD, PARENT] = readdirSync(CAPTURE).map((name) => readFileSync(join(CAPTURE, name), 'utf8'));
const START = Date.UTC(2026, 0, 1);

async function newLedger() {
  const shadow = await openShadow({ home: scratch() });
  onTestFinished(() => shadow.close());
  const take = (file) => {
    const path = join(scratch(), 'export.json');
    writeFileSync(path, typeof file === 'string' ? file : JSON.stringify(file));
    return shadow.import({ paths: [path] });
  };
  return { shadow, take };
}

let made = 0;
const exportOf = (id, messages, more) => ({
  info: { id, directory: '/home/dev/shop', time: { created: START }, ...more },
  messages,
});
const asked = (text, created = START) => ({
  info: { id: `msg_${++made}`, role: 'user', time: { created } },
  parts: [{ type: 'text', text }],
});
function answered(parts, more, created = START) {
  const [id, time] = [`msg_${++made}`, { created, completed: created }];
  const tokens = { input: 10, output: 4, reasoning: 1 };
  return {
    info: { id, role: 'assistant', time, tokens, finish: 'stop', ...more },
    parts: parts.map((part) => ({ ...part, messageID: id })),
  };
}
const called = (tool, input, state, callID = `toolu_x${++made}`) => ({
  type: 'tool',
  tool,
  callID,
  state: { status: 'completed', input, output: '', ...state },
});

test("a child's export counts in its parent's session, alone or before it", async () => {
  const { shadow, take } = await newLedger();
  const { id } = JSON.parse(PARENT).info;
  expect((await take(CHILD)).sessions).toEqual([id]);
  expect(await shadow.sessions()).toMatchObject([{ id, prompts: 0, toolCalls: 1 }]);
  await take(PARENT);
  expect(await shadow.sessions()).toMatchObject([{ id, prompts: 2, toolCalls: 7 }]);
});

test("a folder's exports are read with the parent's first, so that its session begins with its start", async () => {
  const { shadow } = await newLedger();
  const { sessions } = await shadow.import({ paths: [CAPTURE] });
  const { timeline } = await shadow.show({ id: sessions[0] });
  expect(timeline[0]).toMatchObject({ seq: 0, type: 'session_start' });
});

test.each(['012', '021', '102', '120', '201', '210'])(
  'three generations are one session in order %s',
  async (order) => {
    const { shadow, take } = await newLedger();
    const files = [undefined, 'ses_0', 'ses_1'].map((parentID, depth) =>
      exportOf(`ses_${depth}`, [asked('Work.'), answered([])], { parentID }),
    );
    for (const depth of order) await take(files[depth]);
    expect(await shadow.sessions()).toMatchObject([
      { id: 'ses_0', prompts: 1, tokens: { input: 30, output: 15 } },
    ]);
    for (const file of files) expect((await take(file)).events).toBe(0);
  },
);

test("a fork does not count its copy of the parent's messages", async () => {
  const { shadow, take } = await newLedger();
  const copied = [asked('Before.', START - 2), answered([], {}, START - 1)];
  await take(exportOf('ses_fork', [...copied, asked('After.'), answered([])]));
  expect(await shadow.sessions()).toMatchObject([{ prompts: 1, tokens: { input: 10 } }]);
});

test('an export taken during a call is completed by a later one', async () => {
  const { shadow, take } = await newLedger();
  const done = answered([called('bash', { command: 'false' }, { metadata: { exit: 1 } })]);
  const running = structuredClone(done);
  running.info = { ...done.info, time: { created: START }, tokens: { input: 3 } };
  running.parts[0].state = { status: 'running', input: { command: 'false' } };
  for (const message of [running, done]) await take(exportOf('ses_1', [message]));
  expect(await shadow.sessions()).toMatchObject([
    { toolCalls: 1, failedToolCalls: 1, tokens: { input: 10 } },
  ]);
});

test('calls stay apart when a provider uses one id again', async () => {
  const { shadow, take } = await newLedger();
  const write = (filePath) => answered([called('write', { filePath, content: 'x' }, {}, 'call_0')]);
  await take(exportOf('ses_1', [write('a.js'), write('b.js')]));
  expect(await shadow.sessions()).toMatchObject([{ toolCalls: 2, filesChanged: ['a.js', 'b.js'] }]);
});

test('a patch changes its files, and a failed edit changes none', async () => {
  const { shadow, take } = await newLedger();
  const patchText =
    '*** Begin Patch\n*** Add File: a.js\n+one\n*** Update File: b.js\n@@\n-x\n+y\n*** End Patch';
  const missed = { status: 'error', error: 'Could not find oldString in the file.' };
  const edit = called('edit', { filePath: 'c.js', oldString: 'x', newString: 'y' }, missed);
  await take(exportOf('ses_1', [answered([called('apply_patch', { patchText }), edit])]));
  expect(await shadow.sessions()).toMatchObject([{ failedToolCalls: 1, filesChanged: ['a.js', 'b.js'] }]);
});

test("an edit's result keeps the lines around it", async () => {
  const { shadow, take } = await newLedger();
  const diff = 'Index: a.js\n--- a.js\n+++ a.js\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n@@ -9 +9 @@\n-b\n+c\n';
  await take(exportOf('ses_1', [answered([called('edit', { filePath: 'a.js' }, { metadata: { diff } })])]));
  const { timeline } = await shadow.show({ id: 'ses_1' });
  expect(timeline.find(({ type }) => type === 'tool_result').data.output.structuredPatch).toEqual([
    { lines: [' a', '-b', '+c'] },
    { lines: ['-b', '+c'] },
  ]);
});

test.each([
  ['a timeout', 1, 'bash', { metadata: { exit: null } }],
  ['a tool that does not exist', 1, 'invalid', {}],
  ["the user's refusal", 0, 'bash', { status: 'error', error: 'The user rejected permission to use this' }],
  ['an interruption', 0, 'read', { status: 'error', error: 'Aborted', metadata: { interrupted: true } }],
])('%s counts as %i failed', async (_, failedToolCalls, tool, state) => {
  const { shadow, take } = await newLedger();
  await take(exportOf('ses_1', [answered([called(tool, {}, state)])]));
  expect(await shadow.sessions()).toMatchObject([{ toolCalls: 1, failedToolCalls }]);
});

test("the host's own text is no prompt, and a provider's error is kept", async () => {
  const { shadow, take } = await newLedger();
  const goOn = { ...asked(''), parts: [{ type: 'text', text: 'Continue.', synthetic: true }] };
  const error = { name: 'APIError', data: { message: 'Overloaded' } };
  await take(exportOf('ses_1', [goOn, answered([], { error, finish: undefined, tokens: {} })]));
  const { timeline } = await shadow.show({ id: 'ses_1' });
  expect(timeline.slice(1).map(({ type, data }) => [type, data])).toEqual([
    ['user_message', { text: 'Continue.' }],
    ['error', { message: 'Overloaded' }],
    ['turn_end', {}],
  ]);
});

test('an export is the same however it was saved', async () => {
  const { take } = await newLedger();
  await take(`\uFEFF${PARENT.replaceAll('\n', '\r\n')}`);
  for (const text of [PARENT, JSON.stringify(JSON.parse(PARENT)), `Exporting session: ses_1\n${PARENT}`]) {
    expect((await take(text)).events).toBe(0);
  }
});

test('an export that is cut short or sanitized is refused, and nothing of it is kept', async () => {
  const { shadow, take } = await newLedger();
  await expect(take(PARENT.slice(0, 9000))).rejects.toThrow('cut short');
  const sanitized = exportOf('ses_1', [asked('[redacted:text]')], {
    directory: '[redacted:session-directory]',
  });
  await expect(take(sanitized)).rejects.toThrow('--sanitize');
  expect(await shadow.sessions()).toEqual([]);
});

test('the database gives what its exports give, while the host is writing, and is left as it was', async () => {
  const path = join(scratch(), 'opencode.db');
  const database = openDatabase(path, { timeout: 0 });
  database.exec(`PRAGMA journal_mode = WAL;
    CREATE TABLE session (id, parent_id, directory, version, time_created);
    CREATE TABLE message (id, session_id, time_created, data);
    CREATE TABLE part (id, message_id, data);`);
  const insert = (table, ...row) =>
    database.prepare(`INSERT INTO ${table} VALUES (${row.map(() => '?')})`).run(...row);
  const dataOf = ({ id, sessionID, messageID, ...data }) => JSON.stringify(data);
  for (const { info: session, messages } of [CHILD, PARENT].map((text) => JSON.parse(text))) {
    const { id, parentID = null, directory, version, time } = session;
    insert('session', id, parentID, directory, version, time.created);
    for (const { info, parts } of messages) {
      insert('message', info.id, id, info.time.created, dataOf(info));
      for (const part of parts) insert('part', part.id, info.id, dataOf(part));
    }
  }
  database.exec('BEGIN IMMEDIATE; DELETE FROM part');
  const bytes = () => [path, `${path}-wal`].map((file) => readFileSync(file, 'base64'));
  const before = bytes();

  const { shadow, take } = await newLedger();
  await shadow.import({ paths: [path] });
  expect(await shadow.sessions()).toMatchObject([{ prompts: 2, toolCalls: 7, failedToolCalls: 2 }]);
  for (const text of [PARENT, CHILD]) expect((await take(text)).events).toBe(0);
  expect(bytes()).toEqual(before);
  database.close();
});

test('doctor takes a message for work, and not any write to the database', () => {
  const user = newUser();
  const folder = join(user.folder, '.local/share/opencode');
  mkdirSync(folder, { recursive: true });
  user.json('attach', 'opencode', '--yes');
  const database = openDatabase(join(folder, 'opencode.db'), { timeout: 0 });
  onTestFinished(() => database.close());
  const statusAfter = (at) => {
    database.exec(`CREATE TABLE IF NOT EXISTS message (time_created); INSERT INTO message VALUES (${at})`);
    const { checks } = JSON.parse(user.run('doctor', '--json').stdout);
    return checks.find(({ name }) => name === 'opencode events').status;
  };
  expect([statusAfter(START), statusAfter(Date.now())]).toEqual(['warning', 'failed']);
});
