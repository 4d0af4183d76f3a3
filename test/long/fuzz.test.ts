// Our parsers on mutations of our own fixtures. Each gives a result or a ShadowError, and nothing else.
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ProtobufTraceSerializer } from '@opentelemetry/otlp-transformer';
import { BasicTracerProvider } from '@opentelemetry/sdk-trace-base';
import { expect, test } from 'vitest';
import { parsePlan } from '../../src/board/plan/parse.ts';
import { openCheckpoint } from '../../src/evidence/checkpoint.ts';
import { parsePublicKey, verifyFile } from '../../src/evidence/index.ts';
import { filesIn } from '../../src/files.ts';
import { redactText } from '../../src/redact/index.ts';
import { AGENT_FORMAT } from '../../src/teach/agent/agent.ts';
import { parseAgent } from '../../src/teach/agent/file.ts';
import { planOf, row } from '../board/support.ts';
import { attributes, newLedger, span, traces, usage } from '../otel/support/requests.ts';
import { HARMLESS, SECRETS, TOKENS, withSecrets } from '../redact/cases.ts';
import { scratch } from '../support/needs.ts';
import { jsonLines, ROOT } from '../support/shadow.ts';
import { below, mutateBytes, mutateJson, mutateText, pick } from './mutations.ts';
import { transcriptOf } from './support.ts';

/** Set SHADOW_TEST_EFFORT to 10, say, to search for longer. */
const EFFORT = Number(process.env.SHADOW_TEST_EFFORT ?? 1);

/** Each kind of fault is reported once, with an input that shows it. */
async function fuzz(rounds, make, use) {
  const faults = new Map();
  let accepted = 0;
  for (let round = 0; round < rounds * EFFORT; round++) {
    const input = make(round);
    try {
      await use(input);
      accepted++;
    } catch (error) {
      const isRefusal = error.name === 'ShadowError' && !error.code.startsWith('LEDGER');
      const kind = error.stack.split('\n').slice(0, 3).join('\n').slice(0, 600);
      if (!isRefusal && !faults.has(kind)) faults.set(kind, JSON.stringify(input).slice(0, 400));
    }
  }
  expect([...faults].map((fault) => fault.join('\n'))).toEqual([]);
  expect(accepted).toBeGreaterThan(0);
}

async function signed() {
  const shadow = await newLedger();
  await shadow.import({ paths: [transcriptOf('one', 'two')] });
  const key = parsePublicKey((await shadow.showKey()).pem);
  await shadow.rotateKey();
  const output = join(scratch(), 'bundle.json');
  await shadow.export({ id: (await shadow.sessions())[0].id, output });
  const last = parsePublicKey((await shadow.showKey()).pem);
  return { key, last, text: readFileSync(output, 'utf8'), note: (await shadow.checkpoint()).checkpoint };
}

test('a bundle gets a verdict, and passes only with the events that were signed', async () => {
  const { key, text } = await signed();
  const signedPart = ({ header, events }) => [
    header,
    events.map((event) => ({ ...event, payload_ref: null })),
  ];
  const bundle = JSON.parse(text);
  const make = (round) => (round % 3 ? JSON.stringify(mutateJson(bundle, 1)) : mutateText(text));
  await fuzz(1500, make, (mutant) => {
    const { result } = verifyFile(Buffer.from(mutant), { key, checkAnchors: 'full' });
    if (!result.ok) return expect(result.reason).toMatch(/^\w+$/);
    const read = JSON.parse(mutant.trim());
    expect(signedPart(read)).toEqual(signedPart(bundle));
    for (const [at, payload] of read.payloads.entries())
      expect([null, bundle.payloads[at]]).toContain(payload);
  });
});

test('a note opens only as the checkpoint that was signed', async () => {
  const { last, note } = await signed();
  const checkpoint = openCheckpoint(note, last);
  await fuzz(
    2000,
    () => mutateText(note),
    (mutant) => expect(openCheckpoint(mutant, last)).toEqual(checkpoint),
  );
});

test("a plan's row is whole or named as bad, and never hides the rows before it", async () => {
  const rows = [
    row('bbbb', "cmd bash -c 'a | b'", ' | needs: ~aaaa'),
    '- [in_progress] it **reads** well ~cccc (DoD) | proof: read out.txt -> tax has a line',
    '* [blocked] agreed ~dddd | proof: gate owner resume: the prices are agreed',
  ];
  const make = (round) =>
    round % 4 ? planOf(row('aaaa'), mutateText(pick(rows))) : mutateText(planOf(row('aaaa'), ...rows));
  await fuzz(4000, make, (text) => {
    const plan = parsePlan(text);
    for (const { id, proof, problem } of plan.rows) {
      expect(id).toMatch(/^~[0-9a-z]{4}$/);
      expect(proof ?? problem).toBeTruthy();
    }
    if (text.startsWith(planOf(row('aaaa')).replace('## Progress\n', '### M1\n')))
      expect(plan.rows[0]).toMatchObject({ id: '~aaaa', text: 'row aaaa works' });
  });
});

const FIXTURES = join(ROOT, 'test/fixtures');

/** What was stored must be readable by every query, and sign a bundle. */
async function expectReadable(shadow) {
  for (const { id } of await shadow.sessions()) {
    await shadow.show({ id });
    await shadow.replay({ id });
    await shadow.replayPage({ id, place: 0 });
    await shadow.replayScene({ id, step: 1000 });
  }
  await shadow.reindex();
  await shadow.cost();
  expect(await shadow.verify()).toMatchObject({ ok: true });
}

test.each([
  'claude-code/tools',
  'claude-code/fork',
  'codex/tools',
  'codex/code-mode',
  'gemini-cli/tools',
  'opencode/tools',
  'aider',
])(
  'a transcript like %s is imported or refused, and leaves a ledger that every query reads',
  async (name) => {
    const make = () => {
      const folder = scratch();
      cpSync(join(FIXTURES, name, name === 'aider' ? '' : 'transcripts'), folder, { recursive: true });
      for (const path of filesIn(folder, true)) {
        const text = readFileSync(path, 'utf8');
        const lines = () =>
          text
            .trim()
            .split('\n')
            .map((line) => JSON.parse(line));
        if (path.endsWith('.jsonl'))
          writeFileSync(path, jsonLines(lines().map((line) => (below(2) ? mutateJson(line) : line))));
        else if (path.endsWith('.json'))
          writeFileSync(path, JSON.stringify(mutateJson(JSON.parse(text), 20)));
        else writeFileSync(path, mutateText(mutateText(text)));
      }
      return folder;
    };
    await fuzz(6, make, async (folder) => {
      const shadow = await newLedger();
      await shadow.import({ paths: [folder] });
      await expect(expectReadable(shadow)).resolves.toBeUndefined();
      await shadow.close();
      for (const used of [folder, shadow.home]) rmSync(used, { recursive: true });
    });
  },
);

test('an OTLP request is recorded or refused, in JSON and in protobuf', async () => {
  const shadow = await newLedger();
  const messages = [
    {
      role: 'user',
      parts: [
        { type: 'text', content: 'hi' },
        { type: 'tool_call', name: 'f', arguments: {} },
      ],
    },
  ];
  const kinds = [
    {
      ...usage('chat', 10, 2),
      'gen_ai.input.messages': messages,
      'gen_ai.output.messages': messages,
      'session.id': 's',
    },
    { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': 'f', 'gen_ai.tool.call.arguments': {} },
    {
      'openinference.span.kind': 'LLM',
      'llm.input_messages.0.message.role': 'user',
      'llm.input_messages.0.message.content': 'hi',
      'llm.token_count.prompt': 3,
    },
    {
      'ai.operationId': 'ai.generateText.doGenerate',
      'ai.prompt.messages': [{ role: 'user', content: [{ type: 'text', text: 'hi' }] }],
      'ai.response.toolCalls': [{ toolName: 'f' }],
    },
    { 'mcp.method.name': 'tools/call', 'gen_ai.tool.name': 'f' },
  ];
  const made = new BasicTracerProvider()
    .getTracer('test')
    .startSpan('chat', { attributes: usage('chat', 10, 2) });
  made.end();
  const protobuf = ProtobufTraceSerializer.serializeRequest([made]);
  const make = (round) => {
    const traceId = (1 + (round >> 3)).toString(16).padStart(32, '0');
    const more = {
      traceId,
      status: { code: below(3) },
      events: [{ name: 'exception', attributes: attributes({ a: 1 }) }],
    };
    const [values, number] = [mutateJson(pick(kinds), below(3)), 1 + (round % 8)];
    const one = span(number, below(4) ? 1 + below(8) : undefined, values, more);
    if (round % 4 === 0) return { signal: 'traces', body: mutateBytes(protobuf) };
    if (round % 4 > 1) return { signal: 'traces', body: mutateJson(traces(one), below(3)) };
    const log = {
      traceId,
      eventName: pick(['gen_ai.user.message', 'gen_ai.choice', 'gen_ai.client.inference.operation.details']),
      attributes: one.attributes,
      body: { kvlistValue: { values: attributes({ content: 'hi' }) } },
    };
    return {
      signal: 'logs',
      body: mutateJson({ resourceLogs: [{ scopeLogs: [{ logRecords: [log] }] }] }, below(3)),
    };
  };
  await fuzz(600, make, shadow.recordTelemetry);
  await expectReadable(shadow);
});

test('redaction keeps lines, settles in one pass, and removes a token wherever it stands', async () => {
  const texts = [...Object.values(SECRETS).flat().map(withSecrets), ...HARMLESS];
  const [token] = TOKENS.filter((known) => known.startsWith('ghp_'));
  const make = () => `${mutateText(pick(texts))} ${token} ${mutateText(pick(texts))}`;
  await fuzz(8000, make, (text) => {
    const redacted = redactText(text);
    expect(redacted.includes(token), 'the token stays').toBe(false);
    expect(redacted.split('\n').length === text.split('\n').length, 'the lines stay').toBe(true);
    expect(redactText(redacted) === redacted, 'it has settled').toBe(true);
  });
});

test('an agent file is read or refused', async () => {
  const text = `format: ${AGENT_FORMAT}
name: book_visit
goal: Book a visit
prompt: Book a visit for {who}
url: http://127.0.0.1/
parameters:
  who: { example: Ana }
secrets: [PIN]
steps:
  - action: type
    target: { role: textbox, name: Name }
    value: "{who}"
  - action: press
    key: Enter
    commit: true
    effect: { shows: [Booked] }
invariants:
  outcome: Booked
  egress: [127.0.0.1]
machine: { states: [a], initial: a, accepting: [a], edges: [] }
review: []
`;
  parseAgent(text);
  await fuzz(1000, () => mutateText(text), parseAgent);
});
