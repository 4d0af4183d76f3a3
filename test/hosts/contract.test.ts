// Every host's captures give their expected counts, however they arrive, with nothing stored twice.
// A capture is a folder with expected.json, transcripts/ and, if the host has hooks, hooks.jsonl.
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { applyGuard } from '../../src/hook/guard.ts';
import { record } from '../../src/hook/record.ts';
import { openShadow } from '../../src/index.ts';
import { FORMATS } from '../../src/record/hosts/formats.ts';
import { HOOKS } from '../../src/record/hosts/hooks.ts';
import { describeWithData, scratch, testData } from '../support/needs.ts';
import { ROOT } from '../support/shadow.ts';

function capturesIn(root) {
  return Object.keys({ ...HOOKS, ...FORMATS })
    .filter((host) => existsSync(join(root, host)))
    .flatMap((host) =>
      readdirSync(join(root, host), { recursive: true })
        .filter((path) => path.endsWith('expected.json'))
        .map((path) => dirname(join(root, host, path)))
        .map((folder) => ({ host, folder, name: relative(root, folder) })),
    );
}

async function replayHooks({ host, folder }, home) {
  const { hooks } = await HOOKS[host]();
  let denials = 0;
  for (const line of readFileSync(join(folder, 'hooks.jsonl'), 'utf8').trim().split('\n')) {
    const reading = hooks.read(JSON.parse(line));
    if (!reading) continue;
    if (applyGuard(reading, home)) denials++;
    await record(reading, home, new Date().toISOString());
  }
  expect(denials).toBe(JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')).deniedByGuard ?? 0);
}

async function countsIn(shadow) {
  const sessions = await shadow.sessions();
  const events = (await Promise.all(sessions.map(({ id }) => shadow.show({ id })))).flatMap(
    (one) => one.timeline,
  );
  const sum = (count) => sessions.reduce((total, session) => total + count(session), 0);
  const outcomes = events.filter(({ type }) => type === 'tool_result' || type === 'tool_error');
  const calls = new Set(
    events.filter(({ type }) => type === 'tool_call').map((call) => call.extensions.call),
  );
  return {
    sessions: sessions.length,
    userPrompts: sum((session) => session.prompts),
    toolCalls: sum((session) => session.toolCalls),
    failedToolCalls: sum((session) => session.failedToolCalls),
    filesChanged: sessions.flatMap((session) => session.filesChanged).sort(),
    tokens: ['input', 'output', 'cacheRead', 'cacheWrite'].map((kind) =>
      sum((session) => session.tokens[kind]),
    ),
    strayOutcomes: outcomes.filter(({ extensions }) => !calls.delete(extensions.call)).length,
    verified: (await shadow.verify()).ok,
  };
}

function expectedOf(folder) {
  const expected = JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'));
  const { inputUncached, output, cacheRead, cacheWrite } = expected.tokensInTranscripts;
  return {
    sessions: expected.sessions,
    userPrompts: expected.userPrompts,
    toolCalls: expected.toolCallsByModel,
    failedToolCalls: expected.failedToolCalls,
    filesChanged: expected.filesChangedByEditTools ?? [],
    tokens: [inputUncached, output, cacheRead, cacheWrite],
    strayOutcomes: 0,
    verified: true,
  };
}

function holdsFor(captures) {
  describe.each(captures)('$name', (capture) => {
    const steps = {
      import: (shadow) => shadow.import({ paths: [join(capture.folder, 'transcripts')] }),
      hooks: (_, home) => replayHooks(capture, home),
    };
    const hasHooks = existsSync(join(capture.folder, 'hooks.jsonl'));
    const orders = hasHooks ? ['import', 'hooks then import', 'import then hooks'] : ['import'];

    test.each(orders)('gives its counts by %s', async (order) => {
      const home = scratch();
      const shadow = await openShadow({ home });
      for (const step of order.split(' then ')) await steps[step](shadow, home);
      expect(await countsIn(shadow)).toEqual(expectedOf(capture.folder));
      expect((await steps.import(shadow)).events).toBe(0);
      await shadow.close();
    });

    if (['claude-code', 'codex', 'gemini-cli'].includes(capture.host))
      test('gives its counts when each file is joined to itself', async () => {
        const folder = scratch();
        cpSync(join(capture.folder, 'transcripts'), folder, { recursive: true });
        for (const name of readdirSync(folder, { recursive: true }))
          if (name.endsWith('.jsonl')) appendFileSync(join(folder, name), readFileSync(join(folder, name)));
        const shadow = await openShadow({ home: scratch() });
        await shadow.import({ paths: [folder] });
        expect(await countsIn(shadow)).toEqual(expectedOf(capture.folder));
        expect((await steps.import(shadow)).events).toBe(0);
        await shadow.close();
      });
  });
}

describe('our captures', () => holdsFor(capturesIn(join(ROOT, 'test/fixtures'))));
describeWithData('outside captures', () => holdsFor(capturesIn(testData('hosts'))));
