// Listens, and stops without dropping a request that it has begun.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { messageOf, ShadowError } from '../error.ts';
import { isLoopback } from '../loopback.ts';
import { hostnameOf } from './access.ts';
import type { Env } from './app.ts';

export interface Place {
  port: number;
  host: string;
  /** In PEM. */
  tls?: { cert: string; key: string };
}

export interface Listener extends AddressInfo {
  url: string;
  /** Other machines can reach it, and it does not encrypt. */
  isExposed: boolean;
  close(): Promise<void>;
}

/** For a client that stalls part-way through a request. */
const GRACE_MS = 10_000;
const REQUEST_TIMEOUT_MS = 60_000;
/** Longer than load balancers keep an idle connection, so that none sends a request down one that is closing. */
const KEEP_ALIVE_MS = 75_000;

export const EXPOSED = 'Other machines can reach this server, and it does not encrypt.';

export async function listen(
  app: Hono<Env>,
  { port, host, tls }: Place,
  onAnswered?: (incoming: IncomingMessage, outgoing: ServerResponse) => void,
): Promise<Listener> {
  const respond = getRequestListener(app.fetch);
  const inFlight = new Map<ServerResponse, Promise<void>>();
  const server = await serverWith(tls);
  server.on('request', (incoming, outgoing) => {
    if (!server.listening) outgoing.shouldKeepAlive = false;
    const answered = respond(incoming, outgoing).finally(() => {
      inFlight.delete(outgoing);
      onAnswered?.(incoming, outgoing);
    });
    inFlight.set(outgoing, answered);
  });
  const bound = await bind(server, port, host);
  return {
    ...bound,
    url: `${tls ? 'https' : 'http'}://${hostnameOf(bound.address)}:${bound.port}`,
    isExposed: !tls && !isLoopback(bound.address),
    async close() {
      for (const outgoing of inFlight.keys()) outgoing.shouldKeepAlive = false;
      const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      await once(server.close(), 'close');
      clearTimeout(deadline);
      await Promise.allSettled(inFlight.values());
    },
  };
}

async function serverWith(tls: Place['tls']): Promise<Server> {
  const options = { requestTimeout: REQUEST_TIMEOUT_MS, keepAliveTimeout: KEEP_ALIVE_MS };
  if (!tls) return createServer(options);
  try {
    return (await import('node:https')).createServer({ ...options, ...tls, handshakeTimeout: GRACE_MS });
  } catch (cause) {
    const hint = 'give a certificate and its unencrypted key, both in PEM';
    throw new ShadowError('LISTEN_FAILED', `cannot set up TLS: ${messageOf(cause)}`, hint, { cause });
  }
}

async function bind(server: Server, port: number, host: string): Promise<AddressInfo> {
  try {
    await once(server.listen(port, host), 'listening');
    return server.address() as AddressInfo;
  } catch (cause) {
    const isTaken = (cause as NodeJS.ErrnoException).code === 'EADDRINUSE';
    const reason = isTaken ? 'another program uses that port' : messageOf(cause);
    const hint = isTaken ? 'stop it, or choose another with --port' : 'check --host and --port';
    throw new ShadowError('LISTEN_FAILED', `cannot listen on ${host}, port ${port}: ${reason}`, hint, {
      cause,
    });
  }
}
