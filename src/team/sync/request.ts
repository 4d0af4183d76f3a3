// A machine's requests to its team server.
import { setTimeout as sleep } from 'node:timers/promises';
import { DetailedError, messageOf, ShadowError } from '../../error.ts';
import { asString, parseObject } from '../../json.ts';
import { type Answer, send } from '../../ledger/anchoring/post.ts';
import type { Server } from './enrolment.ts';

const TIMEOUT_MS = 60_000;
const MAX_ANSWER_BYTES = 16 * 1024 * 1024;
/** Long enough for a replica to be replaced, and short enough for someone who is offline. */
const WAITS_MS = [200, 500, 1000, 2000];
const PASSING = [429, 502, 503, 504];

/**
 * Sends bytes as they are and an object as JSON, or with no body a GET. It may arrive more than once.
 * Throws TEAM_UNREACHABLE, or TEAM_REFUSED with the answer's `status` and `code` as its details.
 */
export async function ask<Result>(server: Server, path: string, body?: Uint8Array | object): Promise<Result> {
  const isBytes = body instanceof Uint8Array;
  const request = {
    method: body ? 'POST' : 'GET',
    headers: {
      authorization: `Bearer ${server.token}`,
      ...(body && { 'content-type': isBytes ? 'application/octet-stream' : 'application/json' }),
    },
    body: isBytes ? body : JSON.stringify(body),
  };
  // A slow line gets a second for each 50 KB.
  const timeoutMs = TIMEOUT_MS + Math.round((request.body?.length ?? 0) / 50);
  for (let attempt = 0; ; attempt++) {
    const answer = await send(new URL(server.url + path), request, timeoutMs, MAX_ANSWER_BYTES).catch(
      (error) => explain(server, error),
    );
    if (typeof answer !== 'string' && !PASSING.includes(answer.status)) return resultOf(server, answer);
    const wait = WAITS_MS[attempt];
    if (wait === undefined) {
      const cause = `${server.url} is not available: ${typeof answer === 'string' ? answer : causeOf(answer)}`;
      throw new ShadowError(
        'TEAM_UNREACHABLE',
        cause,
        'check the address, or try again later; nothing is lost',
      );
    }
    const asked = typeof answer === 'string' ? 0 : 1000 * Number(answer.headers.get('retry-after'));
    // Machines that were cut off together must not come back together.
    await sleep(Math.min(Math.max(wait, asked || 0), TIMEOUT_MS) * (1 + Math.random() / 2));
  }
}

/** Why there was no answer. A certificate that is refused now will be refused later too. */
function explain({ url }: Server, error: Error): string {
  const code = String((error.cause as NodeJS.ErrnoException).code);
  if (code === 'ERR_SSL_WRONG_VERSION_NUMBER') {
    throw new ShadowError('CONFIG_INVALID', `${url} does not speak TLS`, 'check the port, or write http://');
  }
  if (!/CERT|SIGNATURE/.test(code)) return messageOf(error);
  const hint = 'if the team has its own authority, name its certificate in NODE_EXTRA_CA_CERTS, and enrol';
  throw new ShadowError(
    'CONFIG_INVALID',
    `the certificate of ${url} is not trusted: ${messageOf(error)}`,
    hint,
  );
}

function resultOf<Result>({ url }: Server, answer: Answer): Result {
  const { status } = answer;
  const said = parseObject(answer.body.toString());
  if (status === 200 && said) return said as Result;
  const cause = `${url} refused: ${causeOf(answer)}`;
  const hint = remedyOf(url, status, asString(said?.remediation));
  throw new DetailedError('TEAM_REFUSED', cause, hint, { status, code: said?.code ?? null });
}

function remedyOf(url: string, status: number, given: string | undefined): string {
  if (status === 401) {
    return `ask for a new token from \`shadow token create --database URL\`, and run \`shadow sync enrol ${url}\``;
  }
  if (status === 404 || !given) return 'give the address that `shadow serve --database URL` prints';
  return given;
}

function causeOf({ status, body }: Answer): string {
  return asString(parseObject(body.toString())?.error)?.slice(0, 500) ?? `it answered HTTP ${status}`;
}

export function notATeamServer({ url }: Server): ShadowError {
  return new ShadowError('TEAM_REFUSED', `${url} does not answer as a team server does`, 'check the address');
}
