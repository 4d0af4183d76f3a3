import { execFile, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openShadow } from '../../src/index.ts';
import { Ledger } from '../../src/ledger/ledger.ts';
import { newUser, ROOT } from '../support/shadow.ts';

const NONCE = 'ab'.repeat(16);
const SECRET = ['ghp', 'Zx81kQw7Lm2Pa9Rt5Vb3Nc6Yd0Hf4Jg8Ks1U'].join('_');
const replayed = { code: 'NONCE_REPLAYED' };

async function observing(options = {}, user = newUser()) {
  const shadow = await openShadow({ home: user.home });
  onTestFinished(() => shadow.close());
  const observer = await shadow.observer({ agent: 'bot', cwd: user.folder, ...options });
  const events = async () =>
    (await shadow.show({ id: observer.session })).timeline.filter(({ extensions }) => extensions.kind);
  const configure = (config) => writeFileSync(join(user.home, 'config.json'), JSON.stringify(config));
  return { user, shadow, observer, events, configure };
}

/** A program of the user's, with the built package installed beside it. */
function programOf(user, code) {
  const name = 'agent.mjs';
  mkdirSync(join(user.folder, 'node_modules'));
  symlinkSync(ROOT, join(user.folder, 'node_modules/shadow-ledger'), 'junction');
  writeFileSync(join(user.folder, name), code);
  return join(user.folder, name);
}

function breakWrites() {
  const spy = vi.spyOn(Ledger.prototype, 'write').mockImplementation(() => {
    throw new Error('the disk is gone');
  });
  onTestFinished(() => spy.mockRestore());
  return spy;
}

describe('an observer', () => {
  test('runs the example in its manual', () => {
    const user = newUser();
    const [, example] = /```js\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/observer.md'), 'utf8'));
    const run = spawnSync(process.execPath, [programOf(user, example)], { env: user.env, encoding: 'utf8' });
    expect(run).toMatchObject({ status: 0, stdout: 'NONCE_REPLAYED\n', stderr: '' });
    const [session] = user.json('sessions');
    expect(session).toMatchObject({ host: 'refund-bot', prompts: 1, toolCalls: 2, failedToolCalls: 0 });
    expect(session.endedAt).not.toBeNull();
    expect(user.run('show', session.id).stdout).toMatch(
      /Refund order 12\n.*call +findOrder \[12]\n.*"total":40/,
    );
    expect(user.run('search', 'order', '12').stdout).toContain('Refund order 12');
    expect(user.json('verify').ok).toBe(true);
  });

  test.each(['process.exit(1)', 'throw new Error("crash")'])(
    'keeps the last calls of a program that ends by %s',
    (end) => {
      const user = newUser();
      const code = `
      import { openShadow } from 'shadow-ledger';
      const observer = await (await openShadow()).observer({ agent: 'bot' });
      observer.execution('pay');
      observer.failure('pay', new Error('declined'));
      ${end}`;
      expect(spawnSync(process.execPath, [programOf(user, code)], { env: user.env }).status).toBe(1);
      expect(user.json('sessions')).toMatchObject([{ toolCalls: 1, failedToolCalls: 1, endedAt: null }]);
    },
  );

  test('pairs each outcome with the execution of the same action and ids', async () => {
    const { shadow, observer, events } = await observing();
    await observer.execution('pay', 1, { correlationId: 'a' });
    await observer.execution('pay', 2, { correlationId: 'b', metadata: { try: 1 } });
    await observer.failure('pay', new RangeError('no funds'), { correlationId: 'b' });
    await observer.result('pay', 'paid', { correlationId: 'a' });
    const [a, b, failure, result] = await events();
    expect([result.extensions.call, failure.extensions.call]).toEqual([a.extensions.call, b.extensions.call]);
    expect(a.extensions.call).not.toBe(b.extensions.call);
    expect(b.data).toEqual({ input: 2, correlationId: 'b', metadata: { try: 1 } });
    expect(failure.data.error).toEqual({ name: 'RangeError', message: 'no funds' });
    expect(await shadow.sessions()).toMatchObject([{ toolCalls: 2, failedToolCalls: 1, endedAt: null }]);
  });

  test('has stored what it acknowledged when its process is killed', () => {
    const user = newUser();
    const program = programOf(
      user,
      `const observer = await (await (await import('shadow-ledger')).openShadow()).observer({ agent: 'bot' });
       await Promise.all(Array.from({ length: 300 }, (_, i) => observer.intent('task ' + i)));
       process.kill(process.pid, 'SIGKILL');`,
    );
    spawnSync(process.execPath, [program], { env: user.env });
    expect(user.json('sessions')).toMatchObject([{ prompts: 300, endedAt: null }]);
  });

  test('writes out unawaited calls on close, each as it was when made, and then takes no more', async () => {
    const { shadow, observer, events } = await observing();
    const state = { step: 0 };
    for (; state.step < 3; state.step++) void observer.execution('step', state);
    await shadow.close();
    await expect(observer.intent('more')).rejects.toMatchObject({ code: 'SESSION_SEALED' });
    expect((await events()).map(({ data }) => data.input.step)).toEqual([0, 1, 2]);
  });

  test("goes on with its own earlier session, but not with another agent's", async () => {
    const first = await observing({ session: 'run-1' });
    await first.observer.intent('one');
    await first.shadow.close();
    const { shadow, observer } = await observing({ session: 'run-1' }, first.user);
    await observer.intent('two');
    expect(await shadow.sessions()).toMatchObject([{ id: 'run-1', prompts: 2, endedAt: null }]);
    await expect(shadow.observer({ agent: 'other', session: 'run-1' })).rejects.toThrow('belongs to bot');
  });

  test.each([
    [(observer) => observer.intent('a', { nonce: 'abc' }), 'nonce must be 32 hex digits'],
    [(observer) => observer.intent('a', { Nonce: NONCE }), 'but not "Nonce"'],
    [(observer) => observer.execution(' '), 'the first argument must be a string that is not blank'],
    [(observer) => observer.result('a', 1, { subjectId: 7 }), 'subjectId must be a string'],
    [(observer) => observer.wrap('a', async () => 1, { nonce: NONCE }), 'but not "nonce"'],
    [(observer) => observer.wrap('a'), 'must be a function'],
    [(_, shadow) => shadow.observer({}), 'agent must be 1 to 200 characters'],
  ])('refuses bad input, and names the cause: %#', async (call, cause) => {
    const { shadow, observer } = await observing();
    const error = await (async () => call(observer, shadow))().catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'INPUT_INVALID', message: expect.stringContaining(cause) });
    expect(await shadow.sessions()).toEqual([]);
  });
});

describe('a nonce', () => {
  test('is refused again in any session, letter case or later run, but is free for another subject', async () => {
    const { user, shadow, observer } = await observing();
    const made = await observer.intent('a');
    await observer.intent('b', { nonce: NONCE });
    await expect(observer.result('c', 1, { nonce: NONCE.toUpperCase() })).rejects.toMatchObject(replayed);
    await expect(observer.intent('d', { nonce: made.nonce })).rejects.toMatchObject(replayed);
    await shadow.reindex();
    await shadow.close();

    const later = await observing({ agent: 'other', subjectId: 'bot' }, user);
    await expect(later.observer.intent('e', { nonce: NONCE })).rejects.toMatchObject(replayed);
    await later.observer.intent('f', { nonce: NONCE, subjectId: 'someone' });
    expect((await later.shadow.sessions()).map(({ prompts }) => prompts).sort()).toEqual([1, 2]);
    expect((await later.shadow.verify()).ok).toBe(true);
  });

  test('is taken once among concurrent calls, and its replay spares the others', async () => {
    const { observer, events } = await observing();
    const calls = [NONCE, undefined, NONCE, undefined].map((nonce) => observer.intent('a', { nonce }));
    const codes = (await Promise.allSettled(calls)).map(({ reason }) => reason?.code);
    expect(codes).toEqual([undefined, undefined, 'NONCE_REPLAYED', undefined]);
    expect(await events()).toHaveLength(3);
  });

  test('is taken once among racing processes', async () => {
    const user = newUser();
    const program = programOf(
      user,
      `const observer = await (await (await import('shadow-ledger')).openShadow()).observer({ agent: 'bot' });
       for (let i = 0; i < 40; i++) {
         await observer.intent('go', { nonce: String(i).padStart(32, '0') }).then(
           () => console.log(i), (error) => { if (error.code !== 'NONCE_REPLAYED') throw error; });
       }`,
    );
    const runs = await Promise.all(
      [1, 2, 3].map(() => promisify(execFile)(process.execPath, [program], { env: user.env })),
    );
    const taken = runs.flatMap(({ stdout }) => stdout.match(/\d+/g) ?? []).map(Number);
    expect(taken.sort((a, b) => a - b)).toEqual([...Array(40).keys()]);
  });

  test('stays free when its event could not be stored', async () => {
    const { observer } = await observing();
    await observer.intent('a', { nonce: 'cd'.repeat(16) });
    const broken = breakWrites();
    await expect(observer.intent('b', { nonce: NONCE })).rejects.toThrow('the disk is gone');
    broken.mockRestore();
    expect(await observer.intent('b', { nonce: NONCE })).toEqual({ nonce: NONCE, recorded: true });
  });

  test('cannot be dropped from the index without verify noticing', async () => {
    const { user, shadow, observer } = await observing();
    await observer.intent('a', { nonce: NONCE });
    await shadow.reindex();
    user.tamper('DELETE FROM nonces');
    expect(await shadow.verify()).toMatchObject({ ok: false, reason: 'index_mismatch' });
  });
});

describe("the user's settings", () => {
  test('keep secrets off the disk, and free text out of extensions', async () => {
    const { user, observer, events } = await observing({ subjectId: 'Depot North' });
    await observer.execution(
      'write to Depot',
      { SECRET },
      { correlationId: 'Depot asks', metadata: [SECRET] },
    );
    await observer.failure(SECRET, new Error(`bad ${SECRET}`), { subjectId: SECRET });
    await observer.result('read', 'x '.repeat(500_000));
    const stored = await events();
    expect(JSON.stringify(stored.map(({ extensions }) => extensions))).not.toContain('Depot');
    expect(stored[0].data).toMatchObject({ action: 'write to Depot', subjectId: 'Depot North' });
    expect(stored[2].data.output).toContain('[cut from 1000000 bytes');
    expect(user.stored()).not.toContain(SECRET);
  });

  test('apply at once to an observer that is running', async () => {
    const { user, shadow, observer, events, configure } = await observing();
    const { nonce } = await observer.intent('first');
    await shadow.pause();
    await expect(observer.intent('again', { nonce })).rejects.toMatchObject(replayed);
    expect((await observer.intent('unseen')).recorded).toBe(false);
    expect(await observer.wrap('add', async (text) => `${text}!`)('unseen')).toBe('unseen!');
    await shadow.resume();
    configure({ redact: ['Blue\\w+'] });
    await observer.intent('project Bluebird');
    configure({ hashesOnly: true });
    await observer.intent('unseen', { nonce: NONCE });
    await expect(observer.intent('again', { nonce: NONCE })).rejects.toMatchObject(replayed);
    expect((await events()).map(({ data }) => data?.text)).toEqual([
      'first',
      'project [REDACTED]',
      undefined,
    ]);
    expect(user.stored()).not.toMatch(/unseen|Bluebird/);
  });
});

describe('a wrapped function', () => {
  test('keeps its `this`, arguments, name, result and error, and pairs concurrent calls', async () => {
    const { observer, events } = await observing();
    const [answer, fault] = [{ ok: true }, new Error('no')];
    const service = {
      answer,
      get: observer.wrap('get', async function get(shouldFail) {
        if (shouldFail) throw fault;
        return this.answer;
      }),
    };
    const [failed, succeeded] = await Promise.allSettled([service.get(true), service.get(false)]);
    expect(failed.reason).toBe(fault);
    expect(succeeded.value).toBe(answer);
    expect([service.get.name, service.get.length]).toEqual(['get', 1]);
    const stored = await events();
    const steps = (call) => stored.filter((event) => event.extensions.call === call).map(({ data }) => data);
    expect(stored.slice(0, 2).map(({ extensions }) => steps(extensions.call))).toEqual([
      [{ input: [true] }, { error: { name: 'Error', message: 'no' } }],
      [{ input: [false] }, { output: answer }],
    ]);
  });

  test('takes and returns values that cannot be JSON', async () => {
    const { observer, events } = await observing();
    const loop = {};
    loop.self = loop;
    const fault = Object.assign(new Error('timed out'), { request: loop });
    const send = observer.wrap('send', () => Promise.reject(fault));
    await expect(send(loop, 5n)).rejects.toBe(fault);
    const [call, failure] = await events();
    expect(call.data.input).toEqual([expect.stringContaining('[not recorded'), '5']);
    expect(failure.data.error.message).toBe('timed out');
  });

  test('does not run if its execution cannot be recorded', async () => {
    const { observer } = await observing();
    const fn = vi.fn();
    breakWrites();
    await expect(observer.wrap('pay', fn)()).rejects.toThrow('the disk is gone');
    expect(fn).not.toHaveBeenCalled();
  });

  test('gives its results even if the ledger closes meanwhile, and they are recorded late', async () => {
    const { shadow, observer, events } = await observing();
    const pay = observer.wrap('pay', (amount) => shadow.close().then(() => amount));
    const amounts = [...Array(20).keys()];
    expect(await Promise.all(amounts.map((amount) => pay(amount)))).toEqual(amounts);
    const late = (await events()).filter(({ extensions }) => extensions.late);
    expect(late.map(({ data }) => data.output).sort((a, b) => a - b)).toEqual(amounts);
  });

  test('gives its result, with a warning, if the spool fails too', async () => {
    const { user, observer } = await observing();
    const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => undefined);
    const pay = observer.wrap('pay', async () => {
      breakWrites();
      writeFileSync(join(user.home, 'spool'), '');
      return 'paid';
    });
    expect(await pay()).toBe('paid');
    expect(warn).toHaveBeenCalledWith(expect.stringContaining('was not recorded'), 'ShadowWarning');
  });
});

test('bytes, headers and query strings are kept, less their secrets', async () => {
  const { observer, events } = await observing();
  await observer.result('fetch', {
    body: Buffer.from(`name=zoë ${SECRET}`),
    image: Uint8Array.of(255, 0),
    headers: new Headers({ authorization: 'Bearer abc123' }),
    query: new URLSearchParams({ password: 'hunter', page: '2' }),
    form: await new Response(new URLSearchParams({ password: 'hunter' })).formData(),
  });
  expect((await events())[0].data.output).toEqual({
    body: { utf8: 'name=zoë [REDACTED]' },
    image: { base64: '/wA=' },
    headers: [{ name: 'authorization', value: '[REDACTED]' }],
    query: [
      { name: 'password', value: '[REDACTED]' },
      { name: 'page', value: '2' },
    ],
    form: [{ name: 'password', value: '[REDACTED]' }],
  });
});
