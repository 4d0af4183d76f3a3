import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { redact } from '../../src/redact/index.ts';
import { openAgent, parseAgent, writeAgent } from '../../src/teach/agent/file.ts';
import { phrased } from '../../src/teach/agent/phrasing.ts';
import { synthesize } from '../../src/teach/agent/synthesize.ts';
import { affirms } from '../../src/teach/page/phrases.ts';
import { prepare } from '../../src/teach/perform/prepare.ts';
import { readRecording } from '../../src/teach/record/file.ts';
import { readStream } from '../../src/teach/record/stream.ts';
import { describeWithData, scratch, testData } from '../support/needs.ts';

const SITE = 'https://shop.co.uk/';
const type = (name, value, more = {}) => ({
  kind: 'type',
  target: { role: 'textbox', name, ...more },
  value,
});
const click = (name, more = {}) => ({ kind: 'click', target: { role: 'button', name, ...more } });
const submit = (name) => click(name, { submits: true });

function recorded(items, outcome?) {
  const path = join(scratch(), 'stream.json');
  writeFileSync(path, JSON.stringify(items));
  return readStream(path, SITE, outcome, redact);
}
const agentOf = (items, options = {}) =>
  synthesize(recorded(items), { instruction: 'Order', ...options }).agent;

describe('a stream', () => {
  test('loses the values of secret fields, judged by whole words', () => {
    const plain = [
      type('Shipping address', 'a1'),
      type('Secretary', 'a2'),
      type('Count', 'a3', { role: 'spinbutton' }),
      type('Token name', 'a4'),
    ];
    const secret = [
      type('PIN', 'b1'),
      type('Code', 'b2', { autocomplete: 'billing cc-csc' }),
      type('apiKey', 'b3'),
      type('Kartennummer', 'b5'),
      type('暗証番号', 'b6'),
      type('Word', 'b4', { input_type: 'password' }),
    ];
    expect(JSON.stringify(recorded([...plain, ...secret])).match(/\b[ab]\d\b/g)).toEqual([
      'a1',
      'a2',
      'a3',
      'a4',
    ]);
  });

  test('keeps no key or token in a value, a note, an address or the outcome', () => {
    const body = ['Zq7', 'xK2', 'mP9', 'vL4', 'tR8'].join('').repeat(6);
    const keys = ['sk-proj-', 'sk-ant-api03-', 'sk_live_', 'github_pat_', 'Authorization: Basic '].map(
      (prefix) => prefix + body,
    );
    const urls = ['code', 'client_secret', 'refresh_token', 'id_token', 'X-Amz-Signature'].map(
      (name) => `${SITE}?${name}=${body}`,
    );
    for (const key of keys)
      expect(JSON.stringify(recorded([{ ...click('Go'), intent: key }], key))).not.toContain('Zq7');
    for (const url of urls)
      expect(JSON.stringify(recorded([{ kind: 'navigate', url }]))).not.toContain('Zq7');
    expect(agentOf([type('Note', keys[0])]).steps[0]).toMatchObject({ secret: 'SHADOW_SECRET_NOTE' });
  });

  test('keeps no password that an address inside an address repeats', () => {
    const password = 'made up&é/1';
    const next = encodeURIComponent(`/home?${new URLSearchParams({ p: password })}`);
    const items = [type('Password', password), { kind: 'page', url: SITE, title: `From ${next}` }];
    expect(JSON.stringify(recorded(items))).not.toContain('made');
  });

  test('with an unknown kind is refused, with its place', () => {
    expect(() => recorded([click('Go'), { kind: 'drag' }])).toThrow(/is not a stream: 1\.kind/);
  });
});

describe('synthesis', () => {
  test('allows the hosts of visited sites, by the Public Suffix List', () => {
    const heard = ['api.shop.co.uk', 'tracker.co.uk', 'ann.github.io', 'bob.github.io', '127.0.0.1:9'].map(
      (host) => ({ kind: 'network', url: `https://${host}/` }),
    );
    const agent = agentOf([click('Go'), { kind: 'navigate', url: 'https://ann.github.io/' }, ...heard]);
    expect(agent.invariants.egress).toEqual(['ann.github.io', 'api.shop.co.uk', 'shop.co.uk']);
  });

  test('keeps repeated clicks, and drops one that only gives a field the focus', () => {
    const { machine } = agentOf([
      click('Next'),
      click('Next'),
      click('Next'),
      click('Name', { role: 'textbox' }),
      type('Name', 'Ann'),
    ]);
    expect(machine.edges.map(({ label }) => label).join()).toBe(
      'navigate,click:Next,click:Next,click:Next,type:Name,done',
    );
  });

  test.each([
    [
      'signing in',
      [type('Email', 'a@b'), type('Password', 'pw-one'), submit('Continue'), submit('Order')],
      ['Order'],
    ],
    [
      'signing up',
      [type('Email', 'a@b'), type('Password', 'pw-one'), submit('Sign up'), submit('Order')],
      ['Sign up', 'Order'],
    ],
    [
      'confirming with a password',
      [type('Password', 'pw-one'), submit('Close account'), click('Home')],
      ['Close account'],
    ],
  ])('tells a commit from %s', (_, items, commits) => {
    expect(agentOf(items).steps.flatMap(({ commit, target }) => (commit ? target.name : []))).toEqual(
      commits,
    );
  });

  test('binds a parameter wherever its value recurs, and keeps other braces as text', () => {
    const agent = agentOf(
      [type('Item', 'Tea'), type('Note', 'a {b}'), click('Remove Tea'), click('Teapot')],
      { parameters: { item: 'Tea' }, outcome: 'No more Tea' },
    );
    const { steps, outcome } = prepare(agent, { values: { item: '{item} $&' } });
    expect(steps.map(({ value, target }) => value ?? target.name)).toEqual([
      '{item} $&',
      'a {b}',
      'Remove {item} $&',
      'Teapot',
    ]);
    expect(outcome).toBe('No more {item} $&');
  });

  test('leaves a typed constant alone, though it begins with a parameter', () => {
    const agent = agentOf([type('Item', 'Tea'), type('Title', 'Tea time'), click('Tea time')], {
      parameters: { item: 'Tea' },
      outcome: 'Tea time for Tea',
    });
    expect([agent.steps[2].target.name, agent.invariants.outcome]).toEqual([
      'Tea time',
      'Tea time for {item}',
    ]);
  });

  test('refuses a value that was never used, or that two fields held', () => {
    const items = [type('Quantity', '1'), type('Floor', '1')];
    expect(() => agentOf(items, { parameters: { item: 'Tea' } })).toThrow('nowhere in the demonstration');
    expect(() => agentOf(items, { parameters: { count: '1' } })).toThrow('not clear which field');
    expect(agentOf(items, { parameters: { floor: '1' } }).steps.map(({ value }) => value)).toEqual([
      '1',
      '{floor}',
    ]);
  });

  test('lets a model word the goal and the prompt, and nothing else', async () => {
    const agent = agentOf([type('Item', 'Oolong'), submit('Order')]);
    const asked = [];
    const answer = JSON.stringify({
      goal: 'Tea is ordered',
      prompt: 'Order {item}',
      invariants: { egress: ['x.example'] },
    });
    const model = { ask: async (_system, prompt) => asked.push(prompt) && `\`\`\`json\n${answer}\n\`\`\`` };
    expect(await phrased(agent, model)).toEqual({ ...agent, goal: 'Tea is ordered', prompt: 'Order {item}' });
    expect(asked.join()).not.toContain('Oolong');
  });
});

test.each([
  ['confirmed', 'Booking confirmed.', true],
  ['confirmed', 'Booking not confirmed', false],
  ['confirmed', "Booking couldn't be confirmed", false],
  ['confirmed', 'Unconfirmed', false],
  ['Payment', 'Payment failed', false],
  ['3 slots', '13 slots', false],
  ['3 slots', 'Only 3 slots', true],
  ['not found', 'Item not found', true],
  ['完了', '予約が完了しました', true],
  ['完了', '予約を完了できませんでした', false],
  ['保存', '未保存', false],
  ['gespeichert', 'Keine Änderung gespeichert', false],
  ['gespeichert', 'Änderung gespeichert', true],
  ['enregistré', "Le client n'a pas été enregistré", false],
  ['сохранён', 'Заказ не сохранён', false],
])('the outcome "%s" in "%s" is %s', (outcome, line, expected) => {
  expect(affirms([line], outcome)).toBe(expected);
});

describe('agent.yaml', () => {
  const path = join(scratch(), 'agent.yaml');
  const agent = agentOf([type('Item', '007'), submit('Order')], { outcome: 'yes' });
  writeAgent(path, agent);
  const source = readFileSync(path, 'utf8');

  test('reads back the same, also as Windows saves it and with a number unquoted', () => {
    writeFileSync(path, `\ufeff${source.replaceAll('\n', '\r\n').replace('"007"', '007')}`);
    expect(openAgent(path).agent).toEqual(agent);
  });

  test('reads a parameter or a word that lacks its quotes as text', () => {
    const edited = parseAgent(source.replace('"{item}"', '{item}').replace('"007"', 'true'));
    expect([edited.steps[0].value, edited.parameters.item.example]).toEqual(['{item}', 'true']);
  });

  test.each([
    ['"{item}"', '"{ item }"', 'nothing uses {item}'],
    ['- shop.co.uk', '- https://shop.co.uk/', 'as one host'],
    ['"{item}"', '"{itme}"', 'step 1: {itme} is not in parameters'],
    ['action: click', 'action: press', 'step 2: press needs key'],
    ['commit:', 'comit:', 'step 2'],
    ['url: https', 'url: file', 'url: must begin with http'],
    ['goal: Order', 'goal: [', 'is not YAML'],
  ])('with %s changed to %s names the fault', (from, to, fault) => {
    expect(() => parseAgent(source.replace(from, to))).toThrow(fault);
  });
});

describeWithData("zu-shadow's files", () => {
  const options = { instruction: 'Book the earliest visit for {pet}' };

  test('give the state machine and allowlist that it derives, from its stream and its recording alike', () => {
    const theirs = JSON.parse(readFileSync(testData('teach/proposal.json'), 'utf8'));
    const { agent } = synthesize(readRecording(testData('teach/recording.json')), options);
    expect(agent.machine.edges).toEqual(theirs.induced_fsm.edges);
    expect(agent.invariants).toEqual({
      outcome: 'Booking confirmed',
      egress: theirs.capability_envelope.egress,
    });
    expect(Object.keys(agent.parameters)).toEqual(['pet', 'notes']);
    expect(agent.review).toEqual([{ step: 5, why: 'Earliest free slot; the card on file is [REDACTED]' }]);
    const ours = readStream(
      testData('teach/stream.json'),
      'https://portal.clinic.example',
      'Booking confirmed',
      redact,
    );
    expect(synthesize(ours, options).agent).toEqual(agent);
  });
});
