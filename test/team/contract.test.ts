// Both stores keep the same promises when written to, and give the same answers about one ledger.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openCheckpoint } from '../../src/evidence/checkpoint.ts';
import { verifyFile } from '../../src/evidence/index.ts';
import { checkInclusion, hashLeaf } from '../../src/evidence/merkle.ts';
import { addPayloads } from '../../src/ledger/postgres/payloads.ts';
import { verifyLog } from '../../src/ledger/postgres/verify-log.ts';
import { Context } from '../../src/operations/context.ts';
import { bindOperations } from '../../src/operations/index.ts';
import { teamBundle } from '../../src/operations/team/bundle.ts';
import { openReplica } from '../../src/operations/team/replica.ts';
import { MASTER } from '../../src/team/tokens.ts';
import { described, fakeSecret, said, whole } from '../http/support.ts';
import { CWD, claudeSession } from '../support/claude-lines.ts';
import { scratch } from '../support/needs.ts';
import { describeWithDatabases, indexAll, newMachine, overTeam } from './machines.ts';
import { newKey } from './support.ts';

const FIXTURES = join(import.meta.dirname, '../fixtures');
const QUERIES = [
  'txt',
  'a.txt',
  'CAT src',
  'bash',
  'parseInvoice',
  'invoice',
  '发票',
  'café',
  'zebra',
  'checkout',
  'the',
  '!',
  "ls' & !nowhere:*",
];

function trace(id, conversation, seconds) {
  const text = (key, stringValue) => ({ key, value: { stringValue } });
  const attributes = [
    text('gen_ai.operation.name', 'chat'),
    text('gen_ai.conversation.id', conversation),
    text('gen_ai.request.model', 'gpt-4o'),
    { key: 'gen_ai.usage.input_tokens', value: { intValue: 250_000 } },
  ];
  const [start, end] = [seconds, seconds + 1].map((time) => `${1_790_000_000 + time}000000000`);
  const span = {
    traceId: id.repeat(32),
    spanId: id.repeat(16),
    name: 'chat',
    startTimeUnixNano: start,
    endTimeUnixNano: end,
    attributes,
  };
  return { signal: 'traces' as const, body: { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] } };
}

async function busyMachine() {
  const machine = await newMachine();
  const captures = ['claude-code', 'codex', 'gemini-cli', 'opencode'].flatMap((host) =>
    readdirSync(join(FIXTURES, host)).map((name) => join(FIXTURES, host, name, 'transcripts')),
  );
  const odd = claudeSession('odd-text', { cwd: '/home/dev/books' });
  const lines = [
    odd.prompt('Fix parseInvoice for the Café, 发票号码 \0 and half a pair \ud83d'),
    odd.call('one', 'Write', { file_path: '/home/dev/books/src/invoice.ts', content: 'zebra' }),
    odd.result('one', 'written to \x1b[31mcheck\x1b[0mout'),
    odd.call('two', 'Write', { file_path: '/home/dev/books/refused.ts', content: '' }),
    odd.result('two', 'no', true),
    odd.say(Array.from({ length: 60_000 }, (_, nth) => nth.toString(36)).join(' ')),
  ];
  await machine.shadow.import({ paths: [...captures, odd.save(scratch(), lines)] });
  for (const request of [trace('a', 'talk', 10), trace('b', 'talk', 0)])
    await machine.shadow.recordTelemetry(request);
  return machine;
}

/** What a question gives, or the error that it ends in. */
const outcome = (answer) => answer.catch(({ code, message }) => ({ code, message }));

async function answersOf(shadow) {
  const withoutMachine = ({ machine: _, ...rest }) => rest;
  const sessions = (await shadow.sessions({})).map(withoutMachine);
  const filters = [{}, { host: 'codex' }, { projectDir: CWD }, { projectId: 'none' }];
  const ask = (questions, answer) => Promise.all(questions.map((question) => outcome(answer(question))));
  const ids = [...sessions.map(({ id }) => id), 'odd', 'a'.repeat(32), '01a2d54c', 'shadow/', 'nothing'];
  const hits = async (search) =>
    (await shadow.search({ ...search, limit: 1000 }))
      .map((hit) => `${hit.at} ${JSON.stringify(withoutMachine(hit))}`)
      .sort();
  return {
    sessions,
    lists: await ask(filters, async (filter) =>
      (await shadow.sessions({ ...filter, limit: 3 })).map(withoutMachine),
    ),
    shown: await ask(ids, async (id) => withoutMachine(await shadow.show({ id }))),
    found: await ask(QUERIES, (query) => hits({ query })),
    narrowed: await ask([...filters, { session: ids[3] }], (filter) => hits({ query: 'txt', ...filter })),
    costs: await ask(
      [...filters, { by: ['model'] }, { since: '2027-01-02' }, { until: '2026-01-01' }],
      shadow.cost,
    ),
    views: await viewsOf(shadow, ids),
    proofs: await ask([0, 1, 7, 9999], (seq) => shadow.proveEvent({ id: ids[2], seq })),
  };
}

/** The dashboard's reads. Events come in each store's own order, so the feed is read whole, a page at a time. */
async function viewsOf(shadow, ids) {
  const common = ({ machine: _, place: __, ...rest }) => rest;
  const feed = async (filter) => {
    const entries = [];
    for (let before: number | null | undefined; before !== null; ) {
      const page = await shadow.activity({ ...filter, before, limit: 150 });
      entries.push(...page.entries);
      before = page.older;
    }
    const [first] = entries.sort((one, other) => one.leaf - other.leaf);
    return [entries.map(common), first && common(await shadow.event({ leaf: first.place ?? first.leaf }))];
  };
  const listed = async (query) => {
    const { total, sessions } = await shadow.sessionPage(query);
    return { total, sessions: sessions.map(common) };
  };
  const replayed = async (id) => {
    const { traces, totals, title, kinds, firstFailure } = await shadow.replay({ id });
    return [
      { traces: traces.length, totals, title, kinds, firstFailure },
      await shadow.replayPage({ id, place: 0 }),
      await shadow.replayPage({ id, place: 0, words: 'txt' }),
      await shadow.replayScene({ id, step: 1000 }),
      await shadow.replayLocate({ id, seq: 3 }),
    ];
  };
  const feeds = [
    {},
    { kind: 'trouble' },
    { kind: 'ledger' },
    { host: 'codex' },
    { text: 'A.TXT' },
    { text: '\0' },
  ];
  const { hosts, projects } = await shadow.origins({});
  return {
    feeds: await Promise.all(feeds.map(feed)),
    pages: await Promise.all([{}, { only: 'failed' }, { host: 'codex', offset: 1, limit: 2 }].map(listed)),
    origins: [
      hosts.map((host) => ({ ...host })),
      projects.filter(({ id, folder }) => id !== folder).map(({ id }) => id),
    ],
    replays: await Promise.all(
      [ids[0], ids[5], ids[9], 'odd', 'talk', 'nothing'].map((id) => outcome(replayed(id))),
    ),
  };
}

/** Each gives an empty store's operations, its key, and a session's bundle as text. */
const STORES = {
  async SQLite() {
    const { shadow, ledger, close } = await newMachine();
    onTestFinished(close);
    return {
      shadow,
      key: ledger.signer.publicKey,
      bundle: async (input) => JSON.stringify(await shadow.bundle(input)),
    };
  },
  async PostgreSQL(cluster) {
    vi.stubEnv('SHADOW_SIGNING_KEY', newKey()).stubEnv('SHADOW_HOME', scratch());
    const replica = await openReplica(await cluster.createDatabase()).finally(vi.unstubAllEnvs);
    onTestFinished(() => replica.database.close());
    const team = { ...replica, holder: MASTER };
    const shadow = bindOperations(new Context({ home: scratch(), team }));
    return {
      shadow,
      key: team.signer.publicKey,
      bundle: async (input) => readAll(await teamBundle(team, input)),
    };
  },
};

describeWithDatabases('SQLite and PostgreSQL', (open, cluster) => {
  describe.each(Object.entries(STORES))('%s', (_, openStore) => {
    const append = (shadow, ...events) =>
      shadow.appendEvents({ id: 'session-1', session: described, events });
    const textsIn = async (shadow) =>
      (await shadow.show({ id: 'session-1' })).timeline
        .filter(({ type }) => type === 'prompt')
        .map(({ data }) => data?.text);

    test('appends in order, all or nothing, and an event with an id once', async () => {
      const { shadow } = await openStore(cluster());
      const [one, two] = ['one', 'two'].map((id) => said(id, { id }));
      expect(await append(shadow, one)).toMatchObject({ added: 1, repeated: 0 });
      await expect(append(shadow, said('lost'), { event_type: 'unknown' })).rejects.toThrow('event_type');
      await Promise.all([append(shadow, one, two), append(shadow, two)]);
      await append(shadow, said('\0 and \ud83d'));
      expect(await textsIn(shadow)).toEqual(['one', 'two', '\0 and \ufffd']);
    });

    test('gives a retry its first answer, and refuses other events under that id', async () => {
      const { shadow } = await openStore(cluster());
      const first = await shadow.postSession(whole('session-1'));
      expect(await shadow.postSession(whole('session-1'))).toEqual(first);
      await expect(shadow.postSession(whole('session-1', [said('other')]))).rejects.toMatchObject({
        code: 'CONFLICT',
      });
    });

    test('exports a redacted bundle that verifies, with its payloads or without', async () => {
      const { shadow, key, bundle } = await openStore(cluster());
      await append(shadow, said(`walrus ${fakeSecret()}`));
      for (const payloads of [true, false]) {
        const file = await bundle({ id: 'session-1', payloads });
        expect(verifyFile(Buffer.from(file), { key, checkAnchors: true }).result.ok).toBe(true);
        expect([file.includes('walrus'), file.includes(fakeSecret())]).toEqual([payloads, false]);
      }
    });

    test('erases from every answer and for good, and still verifies', async () => {
      const { shadow, key, bundle } = await openStore(cluster());
      const events = [said('a Walrus', { id: 'one' }), said('an otter')];
      await append(shadow, ...events);
      for (const dryRun of [true, false])
        expect(await shadow.erase({ match: 'walrus', dryRun })).toMatchObject({ payloads: 1 });
      await append(shadow, events[0]);
      expect(await textsIn(shadow)).toEqual([undefined, 'an otter']);
      expect(await shadow.search({ query: 'walrus' })).toEqual([]);
      const file = await bundle({ id: 'session-1' });
      expect([file.includes('Walrus'), verifyFile(Buffer.from(file), { key }).result.ok]).toEqual([
        false,
        true,
      ]);
      expect(await shadow.verifySession({ id: 'session-1' })).toMatchObject({ ok: true });
    });
  });

  let machine: Awaited<ReturnType<typeof newMachine>>;
  let expected: Awaited<ReturnType<typeof answersOf>>;
  beforeAll(async () => {
    machine = await busyMachine();
    expected = await answersOf(machine.shadow);
  }, 60_000);

  test('are asked questions that have answers', () => {
    expect(expected.sessions.length).toBeGreaterThan(15);
    expect(expected.sessions.find(({ id }) => id === 'odd-text').filesChanged).toEqual(['src/invoice.ts']);
    expect(QUERIES.filter((_, nth) => expected.found[nth].length === 0)).toEqual(QUERIES.slice(-2));
    expect(expected.views.feeds.filter(([entries]) => entries.length > 0).length).toBe(5);
    expect(expected.views.replays[3][3].file).toMatchObject({ text: 'zebra' });
    expect(expected.costs[0].total.cost).toBeGreaterThan(0);
    const { hash, leaf_index, proof, checkpoint } = expected.proofs[1];
    const tree = openCheckpoint(checkpoint, machine.ledger.signer.publicKey);
    expect(checkInclusion(hashLeaf(hash), leaf_index, proof, tree)).toBe(true);
  });

  describe.each([1000, 7])('with %i events to a batch', (step) => {
    test('agree at once, and again when the words are indexed', async () => {
      const database = await open();
      const { id } = await machine.push(database, { step });
      expect(await answersOf(overTeam(database))).toEqual(expected);
      await indexAll(database);
      expect(await answersOf(overTeam(database))).toEqual(expected);
      expect(await verifyLog(database, id)).toMatchObject(machine.tip());

      const newest = await overTeam(database).search({ query: 'txt', limit: 2 });
      const times = expected.found[0].map((hit) => hit.split(' ')[0]);
      expect(newest.map(({ at }) => at)).toEqual(times.slice(-2).reverse());
    });
  });

  test('agree when the payloads come after their hashes', async () => {
    const database = await open();
    await machine.push(database, { payloads: false });
    await indexAll(database);
    expect(await overTeam(database).search({ query: 'txt' })).toEqual([]);
    const { leaves } = machine.batch();
    expect(await machine.locked(database, (sql, log) => addPayloads(sql, log, leaves))).toBe(leaves.length);
    await indexAll(database);
    expect(await answersOf(overTeam(database))).toEqual(expected);
  });

  test('agree after erasures that came in the log', async () => {
    const database = await open();
    await machine.push(database);
    await indexAll(database);
    await machine.shadow.erase({ id: 'odd-text' });
    await machine.shadow.erase({ match: 'a.txt' });
    await machine.push(database);
    const after = await answersOf(machine.shadow);
    expect(after.found[1]).toEqual([]);
    expect(await answersOf(overTeam(database))).toEqual(after);
  });
});
