// The clock is set forward or back while Shadow is in use.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { verifyBundle } from '../../src/index.ts';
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
    // An end that is dated before an earlier event is not taken for the end.
    expect(verifyBundle(bundle, { publicKey: pem })).toMatchObject({ ok: true, complete: milliseconds > 0 });
    expect(await shadow.verify({ since })).toMatchObject({ ok: true });
  },
);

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
