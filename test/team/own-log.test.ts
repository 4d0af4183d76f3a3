import { expect, test } from 'vitest';
import { verifyBundle } from '../../src/index.ts';
import { described, fakeSecret, MASTER, said, whole } from '../http/support.ts';
import { runAiSdkProgram } from '../otel/support/ai-sdk-program.ts';
import { newLedger, span, traces, usage } from '../otel/support/requests.ts';
import { describeTeam, query } from './support.ts';

describeTeam("the server's own log", (team) => {
  const either = (i) => team.replicas[i % 2];
  const append = (i, id, events, headers?) =>
    either(i).post(`/api/sessions/${id}/events`, { session: described, events }, headers);

  test('a posted session is redacted and proved, and every retry on any replica gets the same bytes', async () => {
    const publicKey = (await either(0).get('/api/attestation-info')).json.public_key_pem;
    const bodies = Array.from({ length: 20 }, (_, n) =>
      whole(undefined, Array(n + 1).fill(said(`Use ${fakeSecret()} \0 \ud800`))),
    );
    const send = (i, n) => either(i).post('/api/evidence/events', bodies[n], { 'idempotency-key': `k${n}` });
    const answers = await Promise.all(bodies.map((_, n) => Promise.all([0, 1, 2].map((i) => send(i, n)))));
    for (const [n, [first, ...others]] of answers.entries()) {
      expect(verifyBundle(first.json.bundle, { publicKey })).toMatchObject({ ok: true });
      expect(first.json.bundle.events).toHaveLength(n + 2);
      for (const { bytes } of [...others, await send(1, n)]) expect(bytes.equals(first.bytes)).toBe(true);
    }
    expect(JSON.stringify(await query(team, 'SELECT * FROM events'))).not.toContain(fakeSecret());
    const other = await either(0).post('/api/evidence/events', bodies[1], { 'idempotency-key': 'k0' });
    expect(other.status).toBe(409);
    expect((await either(1).get('/api/verify')).json.ok).toBe(true);
  });

  test('appends on both replicas are stored once, and a refused one spoils none of its group', async () => {
    await append(0, 'shared', [said('first', { id: 'taken' })]);
    const answers = await Promise.all(
      Array.from({ length: 60 }, (_, i) => {
        const own = said(`${i % 20}`, { id: `e${i % 20}` });
        return append(
          i,
          'shared',
          i % 3 ? [own] : [said('lost', { id: `x${i}` }), said('', { id: 'taken' })],
        );
      }),
    );
    expect(answers.map(({ status }) => status)).toEqual(answers.map((_, i) => (i % 3 ? 200 : 409)));
    expect(answers.reduce((sum, { json }) => sum + (json.added ?? 0), 0)).toBe(20);
    const { json } = await either(0).get('/api/sessions/shared');
    expect(json.events).toBe(21);
    expect(JSON.stringify(json)).not.toContain('lost');
    expect((await append(1, 'shared', [said('now', { id: 'x0' })])).json.added).toBe(1);
    expect((await either(1).get('/api/verify')).json.ok).toBe(true);
  });

  test('a real exporter is recorded, and no posted session can take the name of its group', async () => {
    const expected = await runAiSdkProgram(either(0).url, MASTER);
    expect((await either(1).get(`/api/sessions/${expected.id}`)).json).toMatchObject(expected);
    expect((await append(1, expected.id, [said('mine')])).status).toBe(409);
  });

  test('a trace that comes a span at a time, to either replica and twice, counts as on one machine', async () => {
    const spans = [
      ...[2, 3, 4].map((n) => span(n, 1, { ...usage('chat', 100, 10), 'session.id': 'odd\0\ud800' })),
      span(1, undefined, usage('invoke_agent', 300, 30)),
    ];
    const local = await newLedger();
    for (const [i, one] of [...spans, ...spans].entries()) {
      await local.send(one);
      expect((await either(i).post('/v1/traces', traces(one))).status).toBe(200);
    }
    const [{ events, tokens }] = await local.sessions();
    expect(tokens.input).toBe(300);
    expect((await either(0).get('/api/sessions?host=opentelemetry')).json).toMatchObject([
      { events, tokens },
    ]);
  });

  test("one project's ids, keys and counts are nothing to another's", async () => {
    const [shop, bank] = await Promise.all(
      ['shop', 'bank'].map(
        async (name) => (await team.token({ roles: ['read', 'write'], projects: [name] })).headers,
      ),
    );
    const post = (headers, text) =>
      either(0).post('/api/evidence/events', whole('order', [said(text)]), {
        ...headers,
        'idempotency-key': 'k',
      });
    await append(0, 'only-shop', [said('aardvark')], shop);
    expect((await post(shop, 'aardvark')).status).toBe(200);
    expect((await post(bank, 'buffalo')).json.bundle.external_anchors[0].leaf_index).toBe(0);

    const ask = async (id) => {
      const answers = await Promise.all([
        ...['', '/proof?seq=0'].map((end) => either(1).get(`/api/sessions/${id}${end}`, bank)),
        either(1).post(`/api/sessions/${id}/events`, { events: [said('')] }, bank),
      ]);
      return answers.map(({ status, bytes }) => `${status} ${bytes}`.replaceAll(id, ''));
    };
    expect(await ask('only-shop')).toEqual(await ask('never-was'));
    expect((await either(1).get('/api/sessions', bank)).json).toMatchObject([{ id: 'order' }]);
    expect((await either(1).get('/api/search?query=aardvark', bank)).json).toEqual([]);
    expect((await either(1).get('/api/search?query=aardvark', shop)).json).toHaveLength(2);
    expect((await either(1).get('/api/sessions', { ...bank, 'shadow-project': 'shop' })).status).toBe(403);
    expect((await either(1).get('/api/sessions', { 'shadow-project': 'shop' })).json).toHaveLength(2);
  });

  test('a token for several projects says which one it writes to', async () => {
    const { headers } = await team.token({ projects: ['north', 'south'] });
    expect((await append(0, 's', [said('')], headers)).json.remediation).toContain('Shadow-Project');
    expect((await append(0, 's', [said('')], { ...headers, 'shadow-project': 'south' })).status).toBe(200);
    expect(await query(team, "SELECT project FROM streams WHERE name = 's'")).toEqual([{ project: 'south' }]);
  });

  test.each([
    ['a stream cut short', "UPDATE streams SET length = 1 WHERE project = 'cut'", 'cut'],
    ['a stream removed', "DELETE FROM streams WHERE project = 'gone'", 'gone'],
    ['another tree', "UPDATE logs SET edge = ARRAY[repeat('0', 64)] WHERE name = 'server/edge'", 'edge'],
  ])('nothing is signed on top of %s', async (_, edit, project) => {
    const headers = { 'shadow-project': project };
    await append(0, 's', [said('one'), said('two')], headers);
    await query(team, edit);
    expect((await append(1, 's', [said('three')], headers)).json).toMatchObject({
      code: 'LEDGER_TAMPERED',
      remediation: expect.stringContaining('operator'),
    });
  });
});
