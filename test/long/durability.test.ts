import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { verdictsIndex } from '../../src/credit/verdicts-index.ts';
import { openDatabase } from '../../src/ledger/sqlite.ts';
import { RECORD_INDEXES } from '../../src/record/indexes.ts';
import { described, MASTER, said, startServer, whole } from '../http/support.ts';

const EVENTS = '/api/evidence/events';

async function start() {
  const server = await startServer();
  onTestFinished(() => server.stop('SIGKILL'));
  const database = () => {
    const db = openDatabase(join(server.user.home, 'ledger.db'), { timeout: 5000 });
    onTestFinished(() => db.close());
    return db;
  };
  return { ...server, database };
}

test('all that was acknowledged is there after kill -9', async () => {
  const server = await start();
  const acknowledged = [];
  const client = async (name) => {
    for (let i = 0; ; i++) {
      const events = [said(`${name} ${i}`, { id: String(i) })];
      const { status } = await server.post(`/api/sessions/${name}/events`, { session: described, events });
      if (status !== 200) throw new Error(`status ${status}`);
      if (acknowledged.push(`${name} ${i}`) === 150) server.stop('SIGKILL');
    }
  };
  await Promise.allSettled(['a', 'b', 'c', 'd'].map(client));
  const stored = ['a', 'b', 'c', 'd'].flatMap((id) =>
    server.user.json('show', id).timeline.map(({ data }) => data.text),
  );
  expect(acknowledged.length).toBeGreaterThanOrEqual(150);
  expect(stored).toEqual(expect.arrayContaining(acknowledged));
  expect(server.user.json('verify').ok).toBe(true);
});

test('a held ledger is waited for, then answered with 503, while liveness goes on', async () => {
  const server = await start();
  const holder = server.database();
  holder.exec('BEGIN IMMEDIATE');
  let isAnswered = false;
  const refused = Promise.all([server.post(EVENTS, whole('first')), server.post('/v1/logs', {})]).finally(
    () => {
      isAnswered = true;
    },
  );
  await sleep(100);
  expect([(await server.get('/api/health')).status, isAnswered]).toEqual([200, false]);
  for (const answer of await refused)
    expect(answer).toMatchObject({ status: 503, headers: { 'retry-after': '1' } });

  const waiting = server.post(EVENTS, whole('first'));
  await sleep(100);
  holder.exec('ROLLBACK');
  expect((await waiting).status).toBe(200);
});

test('a request that has begun is finished before the server stops', async () => {
  const server = await start();
  const { outgoing, answer } = server.open('POST', EVENTS, {
    expect: '100-continue',
    connection: 'keep-alive',
  });
  await once(outgoing, 'continue');
  const stopped = server.stop();
  // It has seen the signal once it takes no new request.
  await expect
    .poll(() =>
      server.get('/api/health').then(
        ({ status }) => status,
        () => 'refused',
      ),
    )
    .toBe('refused');
  outgoing.end(JSON.stringify(whole('last')));
  expect(await answer).toMatchObject({ status: 200, headers: { connection: 'close' } });
  expect(await stopped).toBe(0);
  expect(server.user.json('sessions')).toMatchObject([{ id: 'last' }]);
});

test('a body over the limit is refused before its end, and the server goes on', async () => {
  const server = await start();
  const declared = server.open('POST', EVENTS, { 'content-length': 17 * 2 ** 20 });
  declared.outgoing.flushHeaders();
  expect((await declared.answer).status).toBe(413);

  const inflating = server.open('POST', '/v1/traces', { 'content-encoding': 'gzip' });
  inflating.outgoing.write(gzipSync(Buffer.alloc(17 * 2 ** 20, ' '), { level: 1 }));
  expect(await inflating.answer).toMatchObject({
    status: 413,
    json: { message: expect.stringContaining('16 MiB') },
  });

  expect((await server.post(EVENTS, `[${'{},'.repeat(1_000_001)}0]`)).status).toBe(413);
  const emptyGroups = Buffer.alloc(2 * 250_001, Uint8Array.of(0x0a, 0));
  const refusal = await server.post('/v1/traces', emptyGroups, { 'content-type': 'application/x-protobuf' });
  expect([refusal.status, String(refusal.bytes)]).toEqual([413, expect.stringContaining('250000 messages')]);
  const body = gzipSync(JSON.stringify(whole()));
  expect((await server.post(EVENTS, body.subarray(0, 40), { 'content-encoding': 'gzip' })).status).toBe(400);
  expect((await server.post(EVENTS, body, { 'content-encoding': 'br' })).status).toBe(415);
  expect((await server.post(EVENTS, body, { 'content-encoding': 'gzip' })).status).toBe(200);
});

test('a client that sends all of a refused body before it reads gets its answer', async () => {
  const server = await start();
  const body = Buffer.alloc(32 * 2 ** 20, ' ');
  const declared = `Content-Length: ${body.length}\r\n\r\n`;
  for (const [token, opening, ending, status] of [
    [MASTER, declared, '', 413],
    [MASTER, `Transfer-Encoding: chunked\r\n\r\n${body.length.toString(16)}\r\n`, '\r\n0\r\n\r\n', 413],
    ['wrong', declared, '', 401],
  ]) {
    const { hostname, port } = new URL(server.url);
    const socket = connect(Number(port), hostname);
    const headers = `Host: localhost\r\nAuthorization: Bearer ${token}\r\nContent-Type: application/json`;
    socket.write(`POST ${EVENTS} HTTP/1.1\r\n${headers}\r\nConnection: close\r\n${opening}`);
    socket.write(body);
    await once(socket, 'drain');
    socket.write(ending);
    expect(await text(socket)).toContain(`HTTP/1.1 ${status}`);
  }
});

test('the indexes catch up in a server that nobody reads from', async () => {
  const server = await start();
  await server.post(EVENTS, whole('long', Array(5000).fill(said('again'))));
  const current = server.database().prepare('SELECT count(*) AS count FROM indexes WHERE size = 5001');
  await expect.poll(() => current.get().count).toBe([...RECORD_INDEXES, verdictsIndex].length);
});

test('a read that stops its process holds up no other request, and ends with its client', async () => {
  const server = await start();
  await server.post(EVENTS, whole('first'));
  // Reading prices from a pipe with no writer never returns.
  execFileSync('/usr/bin/mkfifo', [join(server.user.home, 'prices.json')]);
  const stuck = Array.from({ length: 3 }, () => server.open('GET', '/api/cost'));
  for (const { outgoing } of stuck) outgoing.end();
  await sleep(500);
  expect((await server.get('/api/health')).status).toBe(200);
  expect((await server.post(EVENTS, whole('second'))).status).toBe(200);
  expect((await server.get('/api/verify')).json).toMatchObject({ ok: true, streams: 2 });

  for (const { outgoing } of stuck) outgoing.destroy();
  await Promise.allSettled(stuck.map(({ answer }) => answer));
  const answers = await Promise.all(Array.from({ length: 12 }, () => server.get('/api/sessions')));
  expect(answers.map(({ json }) => json.length)).toEqual(Array(12).fill(2));
  expect([await server.stop(), server.stderr()]).toEqual([0, '']);
});
