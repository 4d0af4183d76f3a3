// Who may ask: which names the server answers to, which pages may call it, and which tokens.
import { hash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { isIPv6 } from 'node:net';
import { holderOf, SCOPES } from '../ledger/tokens.ts';
import type { Caller } from '../memory/caller.ts';
import type { Context } from '../operations/context.ts';
import { Refused } from './failure.ts';
import type { Route } from './route.ts';

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];
const MAKE_TOKEN = 'shadow token create';

/** As a URL spells it, without the port. Undefined if it is no host. */
export function hostnameOf(host: string): string | undefined {
  return URL.parse(`http://${isIPv6(host) ? `[${host}]` : host}`)?.hostname;
}

/** A page elsewhere can point its own name at this machine, or send a request here from its own origin. */
export function checkSender({ headers, socket }: IncomingMessage, allowedHosts: string[]): void {
  const { host = '', origin } = headers;
  const name = hostnameOf(host) ?? '';
  const reached = hostnameOf(socket.localAddress?.replace(/^::ffff:/, '') ?? '');
  if (!LOOPBACK.includes(name) && name !== reached && !allowedHosts.includes(name)) {
    const hint = 'use its address, or start it with --allow-host NAME';
    throw new Refused(403, 'HOST_REFUSED', 'the server does not answer to the name in the Host header', hint);
  }
  if (origin !== undefined && URL.parse(origin)?.host !== host.toLowerCase()) {
    throw new Refused(
      403,
      'ORIGIN_REFUSED',
      'a page of another origin may not call this server',
      'call it from a program',
    );
  }
}

/** Short, or mostly repeats and runs such as `aaa` and `123`. No test can tell that a token is random. */
export function isGuessable(token: string): boolean {
  const pairs = new Set<string>();
  for (let i = 1; i < token.length; i++) {
    if (Math.abs(token.charCodeAt(i) - token.charCodeAt(i - 1)) > 1) pairs.add(token.slice(i - 1, i + 1));
  }
  return token.length < 32 || pairs.size < 12;
}

/** `master` is SHADOW_TOKEN. Returns who holds the token. */
export async function checkToken(
  incoming: IncomingMessage,
  access: Route['access'],
  context: Context,
  master: string | undefined,
): Promise<Caller> {
  if (access === 'anyone') return { id: 'anyone', name: 'anyone' };
  const token = bearerOf(incoming);
  const holder =
    master && isSame(token, master)
      ? { id: 'master', name: null, scopes: SCOPES }
      : holderOf(await context.open(), token);
  if (!holder) throw invalidToken('the token is unknown or revoked');
  if (access === 'token' || holder.scopes.some((scope) => scope === access)) return callerOf(holder);
  throw lacking('scope', access);
}

/** Here and below, `command` is the one that makes a token for this server. */
export function bearerOf({ headers }: IncomingMessage, command = MAKE_TOKEN): string {
  const token = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
  if (!token) throw unauthorized('the request has no bearer token', 'Bearer', command);
  return token;
}

export function callerOf({ id, name }: { id: string; name: string | null }): Caller {
  return { id: `token:${id}`, name: name ?? `token-${id}` };
}

export function invalidToken(cause: string, command = MAKE_TOKEN): Refused {
  return unauthorized(cause, 'Bearer error="invalid_token"', command);
}

export function lacking(kind: 'scope' | 'role', access: string, command = MAKE_TOKEN): Refused {
  const challenge = { 'WWW-Authenticate': `Bearer error="insufficient_scope", scope="${access}"` };
  const hint = `make one with \`${command} --${kind} ${access}\``;
  return new Refused(403, 'SCOPE_MISSING', `the token lacks the ${kind} "${access}"`, hint, challenge);
}

export function isSame(one: string, other: string): boolean {
  return timingSafeEqual(hash('sha256', one, 'buffer'), hash('sha256', other, 'buffer'));
}

function unauthorized(cause: string, challenge: string, command: string): Refused {
  const hint = `make one with \`${command}\`, and send it as \`Authorization: Bearer TOKEN\``;
  return new Refused(401, 'UNAUTHORIZED', cause, hint, { 'WWW-Authenticate': challenge });
}
