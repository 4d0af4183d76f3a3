// Many large bodies at once, and clients that stall.
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { described, said, startServer } from '../http/support.ts';

const EVENTS = '/api/evidence/events';
/** One character beyond Latin-1 doubles what a string takes. */
const text = `→ ${'the order total was rounded twice '.repeat(90)}`;
const large = Buffer.from(JSON.stringify({ session: described, events: Array(4800).fill(said(text)) }));
const padded = JSON.stringify({ session: described, events: [said('a')] }).padEnd(large.length);

async function start() {
  const server = await startServer();
  onTestFinished(() => server.stop('SIGKILL'));
  return server;
}

/** Resolves once the server has taken most of it. */
async function stall(server) {
  const request = server.open('POST', EVENTS, { 'content-length': padded.length });
  request.answer.catch(() => 'the server was stopped');
  await new Promise((resolve) => request.outgoing.write(padded.slice(0, -1), resolve));
  return request;
}

test.runIf(existsSync('/proc/self/status'))(
  'six clients that post 15 MB at once keep the server under 250 MB',
  async () => {
    const server = await start();
    const post = async (...rest) => {
      for (;;) {
        const { status } = await server.post(EVENTS, ...rest);
        if (status !== 503) return status;
      }
    };
    const client = async () => [
      await post(large),
      await post(gzipSync(large), { 'content-encoding': 'gzip' }),
    ];
    expect((await Promise.all(Array.from({ length: 6 }, client))).flat()).toEqual(Array(12).fill(200));
    const [, kilobytes] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'));
    expect(kilobytes / 1024).toBeLessThan(250);
  },
);

test('clients that stall keep out no one, and are told to try again', async () => {
  const server = await start();
  const stalled = [await stall(server), await stall(server), await stall(server)];
  expect((await server.post(EVENTS, { session: described, events: [said('a')] })).status).toBe(200);
  expect((await server.post(EVENTS, padded)).status).toBe(200);
  expect(await stalled[0].answer).toMatchObject({ status: 503, headers: { 'retry-after': '1' } });
});

test('a client that is slow goes on while there is room, and one that leaves frees its turn', async () => {
  const server = await start();
  (await stall(server)).outgoing.destroy();
  const slow = await stall(server);
  await sleep(2500);
  slow.outgoing.end(' ');
  expect((await slow.answer).status).toBe(200);
  expect((await server.post(EVENTS, padded)).status).toBe(200);
});

test('of slow clients that cannot all fit, the one that has sent most finishes', async () => {
  const server = await start();
  const [ahead, behind] = [0, 1].map(() => server.open('POST', EVENTS, { 'content-length': padded.length }));
  const sent = new Map();
  const send = async (request, bytes) => {
    const from = sent.get(request) ?? 0;
    sent.set(request, from + bytes);
    await new Promise((resolve) => request.outgoing.write(padded.slice(from, from + bytes), resolve));
  };
  await send(ahead, 11_000_000);
  await send(behind, 5_000_000);
  for (let step = 0; step < 50; step++)
    await Promise.all([send(ahead, 1000), send(behind, 1000), sleep(100)]);
  await send(ahead, padded.length);
  expect((await ahead.answer).status).toBe(200);
  expect((await behind.answer).status).toBe(503);
});

test('uploads that fall silent together, as when a network drops, make nobody wait until refused', async () => {
  const server = await start();
  const silent = Array.from({ length: 30 }, () => {
    const request = server.open('POST', EVENTS, { 'content-length': padded.length });
    request.answer.catch(() => 'the server was stopped');
    request.outgoing.write(padded.slice(0, 500_000));
    return request;
  });
  await sleep(500);
  expect((await server.post(EVENTS, padded.slice(0, 200_000))).status).toBe(200);
  silent.at(-1).outgoing.end(padded.slice(500_000));
  expect((await silent.at(-1).answer).status).toBe(200);
});
