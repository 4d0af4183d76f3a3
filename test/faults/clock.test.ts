// The clock is set forward or back while Shadow is in use.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { record } from '../../src/hook/record.ts';
import { openShadow, verifyBundle } from '../../src/index.ts';
import { newLedger } from '../otel/support/requests.ts';
import { claudeSession } from '../support/claude-lines.ts';
import { scratch } from '../support/needs.ts';

const HOUR = 3_600_000;
const jump = (milliseconds) => vi.setSystemTime(Date.now() + milliseconds);
afterEach(() => vi.useRealTimers());

test.each([HOUR, -HOUR, 90_000 * HOUR, -90_000 * HOUR])(
  'across a jump of %i ms, events keep their order, and a rotation, an export and a restore verify',
  async (milliseconds) => {
    const shadow = await newLedger();
    const observer = await shadow.observer({ agent: 'clocked' });
    await observer.intent('before');
    const { pem } = await shadow.showKey();
    await shadow.rotateKey();
    const [output, since] = ['session.json', 'checkpoint'].map((name) => join(scratch(), name));
    writeFileSync(since, (await shadow.checkpoint()).checkpoint);
    jump(milliseconds);
    await observer.intent('after');
    await observer.end();
    await shadow.rotateKey();
    await shadow.restore({ path: (await shadow.backup({ output: scratch() })).path });
    await shadow.export({ id: observer.session, output });
    vi.useRealTimers();

    const bundle = JSON.parse(readFileSync(output, 'utf8'));
    expect(bundle.payloads.join().match(/before|after/g)).toEqual(['before', 'after']);
    expect(verifyBundle(bundle, { publicKey: pem })).toMatchObject({ ok: true, complete: true });
    const { endedAt, timeline } = await shadow.show({ id: observer.session });
    expect(endedAt).toBe(timeline.at(-1).at);
    expect(timeline.map(({ seq }) => seq)).toEqual([0, 1, 2, 3]);
    expect(await shadow.verify({ since })).toMatchObject({ ok: true });
  },
);

test('a session that hooks record keeps its order and its end when the clock is set back, and opens again', async () => {
  const [home, session] = [join(scratch(), 'home'), claudeSession()];
  const shadow = await openShadow({ home });
  onTestFinished(() => shadow.close());
  const hook = (type, id) => {
    jump(1000);
    const drafts = [{ type, actor: 'user', identity: { id }, data: { text: id } }];
    return record({ host: 'claude-code', session: session.id, drafts }, home, new Date().toISOString());
  };
  const isComplete = async () => {
    const { bundles } = await shadow.export({ id: session.id, output: join(scratch(), 'session.json') });
    expect((await shadow.show({ id: session.id })).endedAt !== null).toBe(bundles[0].complete);
    return bundles[0].complete;
  };

  await hook('prompt', 'first');
  const missed = claudeSession(session.id, { start: Date.now() });
  jump(-HOUR);
  await hook('prompt', 'third');
  await hook('session_end', 'end');
  await shadow.import({ paths: [missed.save(scratch(), [missed.prompt('second')])] });
  expect(await isComplete()).toBe(true);
  const { timeline } = await shadow.show({ id: session.id });
  expect(timeline.flatMap(({ data }) => data?.text ?? [])).toEqual(['first', 'second', 'third', 'end']);

  jump(-HOUR);
  await hook('prompt', 'resumed');
  expect(await isComplete()).toBe(false);
  expect(await shadow.verify()).toMatchObject({ ok: true });
});

test.each([
  ['is corrected by two seconds', 2000, 10_000],
  ['is set back by less than the turn took', 300_000, HOUR],
])('an answer that is read late keeps its place when the clock %s', async (_, step, turn) => {
  const [home, id] = [join(scratch(), 'home'), 'one'];
  const shadow = await openShadow({ home });
  onTestFinished(() => shadow.close());
  const hook = (text) => {
    const drafts = [{ type: 'prompt', actor: 'user', identity: { id: text }, data: { text } }];
    return record({ host: 'claude-code', session: id, drafts }, home, new Date().toISOString());
  };
  await hook('first');
  const missed = claudeSession(id, { start: Date.now() });
  jump(turn);
  await hook('third');
  jump(-step);
  await hook('fourth');
  await shadow.import({ paths: [missed.save(scratch(), [missed.say('second')])] });
  const { timeline } = await shadow.show({ id });
  expect(timeline.flatMap(({ data }) => data?.text ?? []).slice(0, 2)).toEqual(['first', 'second']);
});

test('an imported transcript keeps its order across a jump, and a prompt that was queued is no jump', async () => {
  const shadow = await newLedger();
  const at = (minutes) => claudeSession('one', { start: Date.UTC(2026, 0, 1, 12, minutes) });
  const lines = [
    at(0).prompt('first'),
    at(9).say('third'),
    at(5).prompt('second'),
    at(-60).prompt('fourth'),
    at(-59).say('fifth'),
  ];
  await shadow.import({ paths: [at(0).save(scratch(), lines)] });
  const { timeline } = await shadow.show({ id: 'one' });
  expect(timeline.flatMap(({ data }) => data?.text ?? []).join()).toBe('first,second,third,fourth,fifth');
});

test('a pause holds when the clock is set back, for what happens now and for a later import', async () => {
  const shadow = await newLedger();
  const observer = await shadow.observer({ agent: 'clocked' });
  await shadow.pause();
  jump(-HOUR);
  expect(await observer.intent('private')).toMatchObject({ recorded: false });
  const session = claudeSession(undefined, { start: Date.now() - 1500 });
  const path = session.save(scratch(), [session.prompt('private')]);
  await shadow.resume();
  expect(await observer.intent('public')).toMatchObject({ recorded: true });
  await shadow.import({ paths: [path] });
  expect(await shadow.search({ query: 'private' })).toEqual([]);
});

test('a pause that ended while the clock was ahead is over once it is put right', async () => {
  const shadow = await newLedger();
  const observer = await shadow.observer({ agent: 'clocked' });
  await shadow.pause();
  jump(1000 * HOUR);
  await shadow.resume();
  vi.useRealTimers();
  expect(await observer.intent('public')).toMatchObject({ recorded: true });
});
