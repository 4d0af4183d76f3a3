import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fakeSecret, whole } from '../http/support.ts';
import { newUser } from '../support/shadow.ts';
import { attributes, newLedger, span, TRACE, traces, usage } from './support/requests.ts';

const chat = (messages, more) => ({
  'gen_ai.operation.name': 'chat',
  'gen_ai.input.messages': messages,
  ...more,
});
const text = (role, content) => ({ role, parts: [{ type: 'text', content }] });
const dataOf = ({ timeline }, kind) => timeline.filter(({ type }) => type === kind).map(({ data }) => data);

test.each([
  [
    'an agent that repeats its calls',
    [
      span(1, undefined, usage('invoke_agent', 30, 3)),
      span(2, 1),
      span(3, 2, usage('chat', 10, 1)),
      span(4, 2, usage('chat', 20, 2)),
    ],
  ],
  [
    'a framework and a client that report one call',
    [span(1, 9, usage('chat', 10, 1)), span(2, 1, usage('chat', 10, 1)), span(3, 9, usage('chat', 20, 2))],
  ],
  [
    'remote agents whose calls are not seen',
    [span(1), span(2, 1, usage('invoke_agent', 10, 1)), span(3, 1, usage('invoke_agent', 20, 2))],
  ],
])('tokens are counted once, in any order, for %s', async (_, spans) => {
  const shadow = await newLedger();
  const orders = fc.sample(fc.shuffledSubarray(spans, { minLength: spans.length }), 12);
  for (const [i, order] of orders.entries()) {
    const traceId = String(i + 1).padStart(32, '0');
    for (const one of [...order, ...order]) await shadow.send({ ...one, traceId });
  }
  const totals = (await shadow.sessions()).map(({ tokens }) => [tokens.input, tokens.output]);
  expect(totals).toEqual(orders.map(() => [30, 3]));
});

test('only new messages are stored, but the same words said again are new', async () => {
  const shadow = await newLedger();
  const earlier = [text('user', 'Hello'), text('assistant', 'Shall I?'), text('user', 'yes')];
  await shadow.send(span(2, 1, chat(earlier, { 'gen_ai.output.messages': [text('assistant', 'Sure?')] })));
  await shadow.send(span(3, 1, chat([...earlier, text('assistant', 'Sure?'), text('user', 'yes')])));
  const session = await shadow.show({ id: TRACE });
  expect(dataOf(session, 'prompt')).toEqual([{ text: 'yes' }, { text: 'yes' }]);
  expect(dataOf(session, 'model_call').map(({ messages }) => messages.map((part) => part.text))).toEqual([
    ['Hello', 'Shall I?'],
    [],
  ]);
});

test('a long trace that comes in batches is counted as a short one is', async () => {
  const shadow = await newLedger();
  const batch = (from) => Array.from({ length: 200 }, (_, i) => span(from + i, 1, usage('chat', 2, 1)));
  for (const from of [2, 202, 402, 302, 602]) await shadow.send(...batch(from));
  await shadow.send(span(1, undefined, usage('invoke_agent', 1600, 800)));
  expect((await shadow.sessions())[0].tokens).toMatchObject({ input: 1600, output: 800 });
});

test.each([
  [
    'flattened',
    { 'gen_ai.prompt.0.role': 'user', 'gen_ai.prompt.0.content': 'Hi', 'gen_ai.completion.0.content': 'Ho' },
    [],
  ],
  ['plain', { 'gen_ai.prompt': 'Hi', 'gen_ai.completion': [{ role: 'assistant', content: 'Ho' }] }, []],
  [
    'event',
    {},
    [
      { name: 'gen_ai.user.message', attributes: attributes({ content: 'Hi' }) },
      { name: 'gen_ai.choice', attributes: attributes({ message: { content: 'Ho' } }) },
    ],
  ],
  [
    'content event',
    {},
    [
      { name: 'gen_ai.content.prompt', attributes: attributes({ 'gen_ai.prompt': 'Hi' }) },
      { name: 'gen_ai.content.completion', attributes: attributes({ 'gen_ai.completion': 'Ho' }) },
    ],
  ],
])("the older conventions' %s form is read", async (_, values, events) => {
  const shadow = await newLedger();
  const old = {
    'gen_ai.request.model': 'old-1',
    'gen_ai.usage.prompt_tokens': 7,
    'gen_ai.usage.completion_tokens': 2,
  };
  await shadow.send(span(1, undefined, { ...old, ...values }, { events }));
  const session = await shadow.show({ id: TRACE });
  expect(session.tokens).toMatchObject({ input: 7, output: 2 });
  expect([...dataOf(session, 'prompt'), ...dataOf(session, 'model_output')]).toEqual([
    { text: 'Hi' },
    { text: 'Ho' },
  ]);
});

test("a message's unknown members, and a message log's attributes, are kept", async () => {
  const shadow = await newLedger();
  await shadow.send(
    span(1, undefined, chat([], { 'gen_ai.output.messages': [{ role: 'assistant', refusal: 'No.' }] })),
  );
  const log = {
    traceId: TRACE,
    eventName: 'gen_ai.user.message',
    attributes: attributes({ shop: 'north' }),
    body: { kvlistValue: { values: attributes({ content: 'Hi' }) } },
  };
  await shadow.recordTelemetry({
    signal: 'logs',
    body: { resourceLogs: [{ scopeLogs: [{ logRecords: [log] }] }] },
  });
  const session = await shadow.show({ id: TRACE });
  expect(dataOf(session, 'model_output')).toEqual([
    { parts: [{ role: 'assistant', content: { refusal: 'No.' } }] },
  ]);
  expect(dataOf(session, 'user_message')).toMatchObject([{ telemetry: { attributes: { shop: 'north' } } }]);
});

test("OpenInference's form of Anthropic's tool use gives one request, and no prompt from its result", async () => {
  const user = newUser();
  const shadow = await newLedger(user.home);
  const under = (prefix, values) =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [`${prefix}.${name}`, value]));
  const request = { 'tool_call.id': 'c1', 'tool_call.function.name': 'weather' };
  const call = { 'openinference.span.kind': 'LLM', 'llm.model_name': 'small-1' };
  await shadow.send(
    span(2, 1, {
      ...call,
      ...under('llm.input_messages.0.message', { role: 'user', content: 'Warm?' }),
      ...under('llm.output_messages.0.message.tool_calls.0', request),
      ...under('llm.output_messages.0.message.contents.0', {
        'message_content.type': 'tool_use',
        ...request,
      }),
    }),
    span(4, 1, {
      ...call,
      ...under('llm.input_messages.0.message', { role: 'user', content: 'sunny', tool_call_id: 'c1' }),
    }),
  );
  const session = await shadow.show({ id: TRACE });
  expect(dataOf(session, 'prompt')).toEqual([{ text: 'Warm?' }]);
  expect(dataOf(session, 'model_output')[0].parts).toEqual([
    { role: 'assistant', call: 'c1', tool: 'weather' },
  ]);
  expect(dataOf(session, 'model_call')[1].messages).toEqual([{ role: 'tool', call: 'c1', output: 'sunny' }]);
  expect(user.run('show', TRACE).stdout).toMatch(/request +small-1\n.*model +asks for weather\n/);
});

test("OpenLLMetry's tool is a call with its input and result", async () => {
  const shadow = await newLedger();
  await shadow.send(
    span(2, 1, {
      'traceloop.span.kind': 'tool',
      'traceloop.entity.name': 'weather',
      'traceloop.entity.input': { city: 'Oslo' },
      'traceloop.entity.output': 'sunny',
    }),
  );
  expect((await shadow.show({ id: TRACE })).timeline.slice(1)).toMatchObject([
    { type: 'tool_call', extensions: { tool: 'weather' }, data: { input: { city: 'Oslo' } } },
    { type: 'tool_result', data: { output: 'sunny' } },
  ]);
});

test('a tool call that an MCP client and its server both report counts once', async () => {
  const call = { 'mcp.method.name': 'tools/call', 'gen_ai.tool.name': 'search', 'error.type': 'tool_error' };
  const spans = [span(2, 1, call), span(3, 2, call), span(4, 1, { 'mcp.method.name': 'tools/list' })];
  for (const order of [spans, spans.toReversed()]) {
    const shadow = await newLedger();
    for (const one of order) await shadow.send(one);
    expect(await shadow.sessions()).toMatchObject([{ toolCalls: 1, failedToolCalls: 1 }]);
  }
});

test('a secret is removed wherever it stands, and unknown attributes are kept', async () => {
  const [user, secret] = [newUser(), fakeSecret()];
  const shadow = await newLedger(user.home);
  const everywhere = {
    name: secret,
    status: { code: 2, message: secret },
    events: [{ name: 'exception', attributes: attributes({ 'exception.message': secret }) }],
  };
  const names = {
    'session.id': secret,
    'gen_ai.request.model': secret,
    'gen_ai.tool.name': secret,
    'gen_ai.tool.call.id': secret,
  };
  const spans = [
    span(
      1,
      undefined,
      chat([text('user', secret)], { ...names, 'shop.order': 17, 'db.password': 'hunter2-hunter2' }),
      everywhere,
    ),
    span(
      2,
      1,
      { ...names, 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.call.arguments': { secret } },
      everywhere,
    ),
  ];
  const resource = { attributes: attributes({ 'service.name': secret, 'service.version': secret }) };
  await shadow.recordTelemetry({
    signal: 'traces',
    body: { resourceSpans: [{ resource, scopeSpans: [{ spans }] }] },
  });
  await shadow.recordTelemetry({
    signal: 'logs',
    body: { resourceLogs: [{ scopeLogs: [{ logRecords: [{ body: { stringValue: secret } }] }] }] },
  });
  expect(dataOf(await shadow.show({ id: TRACE }), 'model_call')[0].telemetry.attributes['shop.order']).toBe(
    17,
  );
  expect(user.stored()).not.toMatch(new RegExp(`${secret}|hunter2`));
});

test('a pause leaves spans out, and hashesOnly keeps the counts without the text', async () => {
  const user = newUser();
  const shadow = await newLedger(user.home);
  await shadow.pause();
  const now = `${Date.now() + 1}000000`;
  await shadow.send(
    span(2, 1, chat([text('user', 'unseen')]), { startTimeUnixNano: now, endTimeUnixNano: now }),
  );
  expect(await shadow.sessions()).toEqual([]);
  await shadow.resume();
  writeFileSync(join(user.home, 'config.json'), '{"hashesOnly": true}');
  await shadow.send(span(3, 1, chat([text('user', 'unseen')], usage('chat', 5, 1))));
  expect(await shadow.sessions()).toMatchObject([{ prompts: 1, tokens: { input: 5 } }]);
  expect(user.stored()).not.toContain('unseen');
});

test.each(['sent', 'imported'])(
  'what was said in a pause stays out of later histories, when %s',
  async (way) => {
    const user = newUser();
    const shadow = await newLedger(user.home);
    mkdirSync(user.home, { recursive: true });
    const pauses = [{ project: null, from: '2026-03-01T10:00:00.002Z', to: '2026-03-01T10:00:00.010Z' }];
    writeFileSync(join(user.home, 'pauses.json'), JSON.stringify({ pauses }));
    const send = (one) => {
      writeFileSync(join(user.folder, 'trace.json'), JSON.stringify(traces(one)));
      return way === 'sent' ? shadow.send(one) : shadow.import({ paths: [join(user.folder, 'trace.json')] });
    };
    const asked = [text('system', 'Be brief.'), text('user', 'unseen question'), text('user', 'yes')];
    const answer = text('assistant', 'unseen answer');
    await send(span(2, 1, chat(asked, { 'gen_ai.output.messages': [answer] })));
    for (const traceId of [TRACE, 'b2'.repeat(16)]) {
      await send(span(20, 1, chat([...asked, answer, text('user', 'yes')]), { traceId }));
      const session = await shadow.show({ id: traceId });
      expect(dataOf(session, 'prompt')).toEqual([{ text: 'yes' }]);
      expect(dataOf(session, 'model_call')).toMatchObject([{ messages: [{ text: 'Be brief.' }] }]);
    }
    expect(user.stored()).not.toContain('unseen');
  },
);

test("a trace never joins another source's session, by its own id or by its session's", async () => {
  const shadow = await newLedger();
  await shadow.postSession(whole(TRACE));
  await shadow.postSession(whole('mine'));
  await shadow.send(span(1, undefined, { 'session.id': 'mine', ...usage('chat', 5, 1) }));
  const sessions = (await shadow.sessions()).map(({ id, tokens }) => [id, tokens.input]);
  expect(Object.fromEntries(sessions)).toEqual({ [TRACE]: 0, mine: 0, 'otlp/mine': 5 });
});

test('any value under a known name is recorded without an error, and the ledger verifies', async () => {
  const shadow = await newLedger();
  const names =
    'gen_ai.input.messages gen_ai.output.messages gen_ai.prompt.0 gen_ai.prompt.0.content llm.input_messages.0.message ai.prompt ai.response.toolCalls gen_ai.usage.input_tokens gen_ai.tool.name session.id __proto__'.split(
      ' ',
    );
  const member = fc.constantFrom('role', 'parts', 'content', 'type', 'message', 'tool_calls', 'tool', 'text');
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      member,
      fc.jsonValue({ maxDepth: 1 }),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(member, tie('value')),
    ),
  }));
  const samples = fc.sample(
    fc.tuple(
      fc.constantFrom('chat', 'execute_tool', 'plan'),
      fc.dictionary(fc.constantFrom(...names), value),
    ),
    300,
  );
  await shadow.send(
    ...samples.map(([operation, values], i) =>
      span(i + 2, 1, { ...values, 'gen_ai.operation.name': operation }),
    ),
  );
  const { timeline } = await shadow.show({ id: TRACE });
  expect(new Set(timeline.flatMap(({ extensions }) => extensions.span ?? [])).size).toBe(300);
  expect((await shadow.verify()).ok).toBe(true);
});
