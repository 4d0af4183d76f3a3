import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { EVENT_TYPES, openShadow, verifyBundle } from '../../src/index.ts';
import { scratch } from '../support/needs.ts';
import { described, fakeSecret, said, startServer, whole } from './support.ts';

const EVENTS = '/api/evidence/events';
const server = await startServer();
const { user, get, post } = server;
const { pem: publicKey, fingerprint } = user.json('keys', 'show');
afterAll(() => server.stop());

test('a time may be written as Python writes it', async () => {
  const events = [said('Hello', { ts_utc: '2026-03-01 10:00:00.123456+0530' })];
  const { json } = await post(EVENTS, { session: described, events });
  expect(json.bundle.events[0].ts_utc).toBe('2026-03-01T04:30:00.123Z');
});

test('an integer that a double would round keeps its digits', async () => {
  const numbers =
    '[12345678901234567890, -9007199254740993,9007199254740992, 0.12345678901234567, ":12345678901234567890"]';
  const body = JSON.stringify(whole('long-ids', [said('NUMBERS')])).replace('"NUMBERS"', numbers);
  const { json } = await post(EVENTS, `${body}\n`);
  expect(JSON.parse(Object.values(json.bundle.payloads)[0]).data.text).toEqual([
    '12345678901234567890',
    '-9007199254740993',
    2 ** 53,
    Number('0.12345678901234567'),
    ':12345678901234567890',
  ]);
});

test('a posted session is redacted, stored, and answered with a bundle under our own key', async () => {
  const secret = fakeSecret();
  const { status, headers, json } = await post(EVENTS, {
    session: { ...described, key_id: 'chosen', session_id: 'refund-17', models: [{ model_id: secret }] },
    events: [
      said(`Use ${secret}`, {
        extensions: { ticket: 17, note: secret },
        ts_utc: '2026-03-01T10:00:00+01:00',
      }),
      { event_type: 'tool_call', actor: 'agent', payload: ['any', 'value'] },
      said('kept as a hash', { payload_ref: null }),
    ],
  });
  expect(status).toBe(200);
  expect(headers).toMatchObject({ 'x-shadow-bundle-version': '1', 'x-shadow-session-id': 'refund-17' });
  expect(verifyBundle(json.bundle, { publicKey, checkAnchors: true })).toMatchObject({
    ok: true,
    complete: true,
  });
  expect(json.bundle.events.map((event) => event.event_type)).toEqual([
    'prompt',
    'tool_call',
    'prompt',
    'session_end',
  ]);
  expect(json.bundle.events[0]).toMatchObject({
    ts_utc: '2026-03-01T09:00:00.000Z',
    extensions: { ticket: 17 },
  });
  expect(json.bundle.signatures[0].key_id).toBe(fingerprint);
  expect(user.stored() + JSON.stringify(json)).not.toMatch(new RegExp(`${secret}|kept as a hash`));

  expect((await get('/api/sessions/refund-17')).json).toMatchObject({
    prompts: 2,
    endedAt: expect.any(String),
  });
  const { json: later } = await get('/api/sessions/refund/bundle');
  expect(later.events.slice(0, 3)).toEqual(json.bundle.events.slice(0, 3));
  expect(verifyBundle(later, { publicKey })).toMatchObject({ ok: true, complete: true });
});

test('a retry gets the very same answer, at once or after a restart, and another body is a conflict', async () => {
  const first = await startServer();
  const key = { 'idempotency-key': 'order-17' };
  const [keyed, again] = await Promise.all([
    first.post(EVENTS, whole(), key),
    first.post(EVENTS, whole(), key),
  ]);
  const named = await first.post(EVENTS, whole('named'));
  expect(again.bytes).toEqual(keyed.bytes);
  expect(keyed.json.session_id).toBe(createHash('sha256').update('order-17').digest('hex').slice(0, 32));
  await first.stop('SIGKILL');

  const second = await startServer(first.user);
  expect((await second.post(EVENTS, whole(), key)).bytes).toEqual(keyed.bytes);
  expect((await second.post(EVENTS, JSON.stringify(whole('named'), null, 2))).bytes).toEqual(named.bytes);
  for (const [body, headers] of [
    [whole(undefined, [said('other')]), key],
    [whole('fresh'), key],
    [whole('named', [said('other')])],
  ]) {
    expect(await second.post(EVENTS, body, headers)).toMatchObject({
      status: 409,
      json: { code: 'CONFLICT' },
    });
  }
  expect((await second.get('/api/sessions')).json).toHaveLength(2);
  await second.stop();
});

const nested = JSON.parse(`${'['.repeat(200)}${']'.repeat(200)}`);
const second = (event) => whole('refused', [said('fine'), said('text', event)]);

test.each([
  ['an unknown type', second({ event_type: 'token.create' }), 400, { index: 1, allowed: [...EVENT_TYPES] }],
  ['a time with no zone', second({ ts_utc: '2026-03-01 10:00' }), 400, { index: 1 }],
  ['a payload nested too deep', second({ payload: nested }), 400, { index: 1 }],
  ['tokens that are no count', second({ extensions: { tokens: { input: -5 } } }), 400, { index: 1 }],
  ...['key', 'late', 'withheld', 'seal', 'session', 'via'].map((name) => [
    `the extension ${name}`,
    second({ extensions: { [name]: true } }),
    400,
    { index: 1, error: expect.stringContaining(name) },
  ]),
  ['events that are no list', { session: described, events: 'many' }, 400, { got: 'string' }],
  ['no events', whole('refused', []), 400, {}],
  ['no session', { events: [said('text')] }, 400, { error: expect.stringContaining('session') }],
  ["the name of Shadow's own stream", whole('shadow/tokens'), 400, {}],
  ['broken JSON', '{"session":', 400, { error: expect.stringContaining('not JSON') }],
  [
    '5,001 events',
    whole('refused', Array(5001).fill(said('a'))),
    413,
    { max_events_per_request: 5000, got: 5001 },
  ],
])('a request with %s is refused whole', async (_, body, status, json) => {
  expect(await post(EVENTS, body)).toMatchObject({ status, json });
  expect((await get('/api/sessions/refused')).status).toBe(404);
});

test('another method gets 405, OPTIONS 200, and another type 415', async () => {
  expect(await get(EVENTS)).toMatchObject({ status: 405, headers: { allow: 'POST, OPTIONS' } });
  expect((await server.send('OPTIONS', EVENTS)).status).toBe(200);
  expect((await post(EVENTS, whole(), { 'content-type': 'text/plain' })).status).toBe(415);
});

test('an open session takes each event id once, and refuses one that is reused', async () => {
  const path = '/api/sessions/live/events';
  const [a, b, c] = ['a', 'b', 'c'].map((id) => said(id, { id }));
  expect((await post(path, { events: [a] })).status).toBe(404);
  expect((await post(path, { session: described, events: [a, b] })).json).toMatchObject({ added: 2 });
  expect((await post(path, { events: [a, b, c] })).json).toEqual({
    session_id: 'live',
    added: 1,
    repeated: 2,
  });
  const reused = await post(path, { events: [said('d', { id: 'd' }), said('changed', { id: 'a' })] });
  expect(reused).toMatchObject({ status: 409, json: { index: 1 } });
  expect((await get('/api/sessions/live')).json).toMatchObject({ events: 3, endedAt: null });
});

test("nothing can be written into another source's session, or one that was posted whole", async () => {
  user.hook({
    hook_event_name: 'UserPromptSubmit',
    session_id: 'by-hook',
    prompt: 'Hello',
    cwd: user.folder,
  });
  const attributes = [{ key: 'session.id', value: { stringValue: 'by-traces' } }];
  const spans = [{ traceId: 'ab'.repeat(16), spanId: 'cd'.repeat(8), attributes }];
  await post('/v1/traces', { resourceSpans: [{ scopeSpans: [{ spans }] }] });
  await post(EVENTS, whole('sealed'));
  for (const id of ['by-hook', 'by-traces', 'ab'.repeat(16), 'sealed']) {
    expect((await post(EVENTS, whole(id, [said('forged')]))).status).toBe(409);
    expect(
      (await post(`/api/sessions/${id}/events`, { session: described, events: [said('forged')] })).status,
    ).toBe(409);
  }
  expect(user.stored()).not.toContain('forged');
});

test('no shape of payload or extension breaks an index, or what reads it', async () => {
  const name = fc.constantFrom(
    ...'edits path old new output structuredPatch lines fingerprints filePath project worktree text'.split(
      ' ',
    ),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.jsonValue({ maxDepth: 0 }),
      fc.constant('a\0b'),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(name, tie('value'), { maxKeys: 4 }),
    ),
  }));
  const event = fc.record({
    event_type: fc.constantFrom('session_start', 'prompt', 'tool_call', 'tool_result', 'model_output'),
    actor: fc.constant('agent'),
    payload: fc.dictionary(name, value, { minKeys: 3 }),
    extensions: fc.record({
      call: fc.oneof(fc.constant('c'), value),
      tool: value,
      model: value,
      agent: value,
      tokens: fc.constant({ input: 1 }),
    }),
  });
  for (const events of fc.sample(fc.array(event, { minLength: 40, maxLength: 40 }), 25)) {
    expect((await post(EVENTS, whole(undefined, events))).status).toBe(200);
  }
  expect((await get('/api/search?query=a')).json).toHaveLength(20);
  for (const path of ['/api/sessions', '/api/cost?by=day,model']) expect((await get(path)).status).toBe(200);
  expect(user.json('reindex').indexes).toContain('edited_lines');
  expect((await get('/api/verify')).json.ok).toBe(true);
});

test('the library has the same operations, and both obey a pause and hashesOnly', async () => {
  const home = scratch();
  const shadow = await openShadow({ home });
  const first = await shadow.postSession(whole('before'));
  await shadow.pause();
  await expect(shadow.postSession(whole('during'))).rejects.toMatchObject({ code: 'PAUSED' });
  expect(await shadow.postSession(whole('before'))).toEqual(first);
  await shadow.resume();
  writeFileSync(join(home, 'config.json'), '{"hashesOnly": true}');
  await shadow.appendEvents({ id: 'after', session: described, events: [said('private')] });
  expect((await shadow.show({ id: 'after' })).timeline).toMatchObject([{ data: null }]);
  expect(await shadow.verify()).toMatchObject({ ok: true, streams: 2 });
  await shadow.close();
});
