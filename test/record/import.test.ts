import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { openShadow } from '../../src/index.ts';
import { bound, MAX_PAYLOAD } from '../../src/record/bound.ts';
import { claudeSession } from '../support/claude-lines.ts';
import { scratch } from '../support/needs.ts';
import { jsonLines, newUser, ROOT } from '../support/shadow.ts';

const EXAMPLE = join(ROOT, 'examples/claude-code/65993257-94b8-478b-9738-689cd2d39d28.jsonl');

async function fresh() {
  const user = newUser();
  const shadow = await openShadow({ home: user.home });
  onTestFinished(() => shadow.close());
  const path = join(user.folder, 'transcript.jsonl');
  const importText = (text) => {
    writeFileSync(path, text);
    return shadow.import({ paths: [path] });
  };
  return { user, shadow, path, importText };
}

test("the example gives its counts, its subagent's included, and its password is never written", async () => {
  const { user, shadow } = await fresh();
  await shadow.import({ paths: [EXAMPLE] });
  expect(await shadow.sessions()).toMatchObject([
    {
      host: 'claude-code',
      project: '/home/dev/shop',
      prompts: 2,
      toolCalls: 9,
      failedToolCalls: 1,
      filesChanged: ['CHANGELOG.md', 'src/cart.js'],
      tokens: { input: 1394, output: 566, cacheRead: 115_800, cacheWrite: 3762 },
    },
  ]);
  expect(readFileSync(EXAMPLE, 'utf8')).toContain('made-up-Pa55word');
  expect(user.stored()).not.toContain('made-up-Pa55word');
});

test.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['spaces after braces', (text) => text.replace(/(?<=^|":\[?|},)\{"/gm, '{ "')],
  ['a byte-order mark', (text) => `\ufeff${text}`],
  ['empty lines', (text) => `\n${text.replaceAll('\n', '\n \n')}`],
  ['no final newline', (text) => text.trimEnd()],
])('a transcript with %s gives the same result', async (_, change) => {
  const [clean, changed] = [await fresh(), await fresh()];
  const text = readFileSync(EXAMPLE, 'utf8');
  expect(await changed.importText(change(text))).toEqual(await clean.importText(text));
  expect(await changed.shadow.sessions()).toEqual(await clean.shadow.sessions());
});

test('wherever a growing transcript is cut, even inside a line, the result is that of reading it whole', async () => {
  const bytes = readFileSync(EXAMPLE);
  const whole = await fresh();
  await whole.importText(bytes);
  const expected = await whole.shadow.sessions();
  const cuts = fc.array(fc.integer({ min: 2000, max: bytes.length }), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(cuts, async (ends) => {
    const { shadow, importText } = await fresh();
    for (const end of [...ends.sort((a, b) => a - b), bytes.length]) await importText(bytes.subarray(0, end));
    expect(await shadow.sessions()).toEqual(expected);
  });
  await fc.assert(property, { numRuns: 12 });
});

test("a response's usage counts once, at its last value, even across two reads", async () => {
  const { shadow, path, importText } = await fresh();
  const session = claudeSession();
  await importText(jsonLines([session.say('a', 'm1', 9), session.say('b', 'm1', 9)]));
  appendFileSync(path, jsonLines([session.say('c', 'm1', 159)]));
  await shadow.import({ paths: [path] });
  expect((await shadow.sessions())[0].tokens).toMatchObject({ input: 10, output: 159 });
});

test('a copy adds nothing, and another session saved under the same name is read from its start', async () => {
  const { shadow, importText } = await fresh();
  const [one, other] = [claudeSession('one'), claudeSession('two')];
  const lines = [one.prompt('Yes.', 'p'), one.prompt('Yes.', 'p')];
  await importText(jsonLines(lines));
  expect((await shadow.import({ paths: [one.save(scratch(), lines)] })).events).toBe(0);
  await importText(jsonLines([other.prompt('No.'), other.prompt('No!'), other.prompt('No?')]));
  expect((await shadow.sessions()).map(({ id, prompts }) => [id, prompts])).toEqual([
    ['one', 2],
    ['two', 3],
  ]);
});

test('a damaged line is named and marked as a gap, and the rest is recorded', async () => {
  const { shadow, importText, path } = await fresh();
  const session = claudeSession();
  const result = await importText(
    `${jsonLines([session.prompt('One.')])}{"type":"us\n${jsonLines([session.prompt('Two.')])}`,
  );
  expect(result.damagedLines).toEqual([{ path, line: 2 }]);
  const { timeline } = await shadow.show({ id: session.id });
  expect(timeline.map(({ type, extensions }) => extensions.gap ?? type)).toEqual([
    'session_start',
    'prompt',
    'damaged',
    'prompt',
  ]);
});

test('lines of any shape never stop an import', async () => {
  const session = claudeSession();
  const shaped = [
    session.prompt('Go.'),
    session.call('c', 'Edit', { file_path: 'a' }),
    session.result('c', 'ok'),
  ];
  const members = [
    'message',
    'uuid',
    'cwd',
    'timestamp',
    'promptId',
    'toolUseResult',
    'attachment',
    'sessionId',
  ];
  const odd = fc.tuple(
    fc.constantFrom(...shaped),
    fc.constantFrom(...members),
    fc.jsonValue({ maxDepth: 2 }),
    fc.boolean(),
  );
  const lines = fc
    .sample(odd, 400)
    .map(([line, name, value, isInner]) =>
      isInner ? { ...line, message: { ...line.message, content: value } } : { ...line, [name]: value },
    );
  const { shadow, importText } = await fresh();
  await importText(jsonLines([...shaped, ...lines]));
  expect((await shadow.verify()).ok).toBe(true);
});

test.each([
  ['', 'the file is empty'],
  ['just some notes\n', 'no line is a JSON object'],
  ['{"a":1}\n', "not in a known host's format"],
  [Buffer.from('\ufeff{"type":"user"}', 'utf16le'), 'UTF-16'],
])('%j is refused with its cause, and nothing is recorded from the other paths', async (content, cause) => {
  const { user, shadow, path } = await fresh();
  writeFileSync(path, content);
  await expect(shadow.import({ paths: [EXAMPLE, path] })).rejects.toThrow(cause);
  expect(existsSync(user.home)).toBe(false);
});

test('a failed edit changes no file', async () => {
  const { shadow, importText } = await fresh();
  const session = claudeSession();
  const edit = (call, file_path) =>
    session.call(call, 'Edit', { file_path, old_string: 'a', new_string: 'b' });
  const lines = [
    edit('c1', 'kept.js'),
    session.result('c1', 'no match', true),
    edit('c2', 'src/made.js'),
    session.result('c2', 'ok'),
    edit('c3', 'unfinished.js'),
  ];
  await importText(jsonLines(lines));
  expect(await shadow.sessions()).toMatchObject([{ filesChanged: ['src/made.js'], failedToolCalls: 1 }]);
});

test('a project is the same from a subfolder, a worktree and a clone, and unlike a namesake', async () => {
  const { user, shadow } = await fresh();
  const at = (...parts) => join(user.folder, ...parts);
  const git = (cwd, ...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd,
      stdio: 'pipe',
    });
  for (const folder of ['one/shop', 'two/shop']) {
    mkdirSync(at(folder, 'src'), { recursive: true });
    git(at(folder), 'init');
    git(at(folder), 'commit', '--allow-empty', '-m', folder);
  }
  git(at('one/shop'), 'worktree', 'add', at('branch'));
  git(user.folder, 'clone', at('one/shop'), 'clone');
  for (const id of ['branch', 'one/shop/src', 'clone', 'two/shop']) {
    const session = claudeSession(id.replaceAll('/', '-'), { cwd: at(id) });
    const lines = [
      session.call('c', 'Write', { file_path: at(id, 'a.js'), content: '' }),
      session.result('c', 'ok'),
    ];
    await shadow.import({ paths: [session.save(user.folder, lines)] });
  }
  const found = await shadow.sessions({ projectDir: at('clone') });
  expect(found.map(({ id, project, filesChanged }) => [id, project, ...filesChanged])).toEqual([
    ['branch', at('one/shop'), 'a.js'],
    ['clone', at('one/shop'), 'a.js'],
    ['one-shop-src', at('one/shop'), 'src/a.js'],
  ]);
});

test.each([
  ['one long string', { output: '🚀'.repeat(2_000_001) }],
  ['many long strings', { output: Array(50).fill('x'.repeat(200_000)) }],
  ['very many small values', { output: Array(1_000_000).fill('ab'), path: 'kept' }],
])('a payload of %s is bounded, on character boundaries', (_, data) => {
  const text = JSON.stringify(bound(data));
  expect(text.length).toBeLessThan(1.1 * MAX_PAYLOAD);
  expect(text).toMatch(/cut from \d+ bytes/);
  expect(text).not.toMatch(/\\ud[89a-f]/);
  expect(bound(data).path).toBe(data.path);
});

test("a Gemini CLI subagent's file, copied alone, is not named after its new folder", async () => {
  const { shadow, importText } = await fresh();
  const header = { sessionId: 'helper', projectHash: 'abc', kind: 'subagent' };
  const task = { id: 'm1', timestamp: '2027-01-02T06:00:00Z', type: 'user', content: 'List the files.' };
  await importText(`${JSON.stringify(header)}\n${JSON.stringify(task)}\n`);
  expect(await shadow.sessions()).toMatchObject([{ id: 'helper', host: 'gemini-cli' }]);
});
