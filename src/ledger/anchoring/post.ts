// The one place where anchoring and sync touch the network, and only at an address that the user named.
import { messageOf, ShadowError } from '../../error.ts';

const MAX_ANSWER_BYTES = 128 * 1024;

export interface Answer {
  status: number;
  headers: Headers;
  body: Buffer;
}

export function parseAddress(name: string, address: unknown): URL {
  const url = URL.canParse(String(address)) ? new URL(String(address)) : undefined;
  if (url?.protocol === 'https:' || url?.protocol === 'http:') return url;
  throw new ShadowError(
    'USAGE',
    `${name} is not an http or https address`,
    'give the whole URL: there is no default',
  );
}

/** Less any password or query, so that it can be stored and shown. */
export function publicName({ origin, pathname }: URL): string {
  return origin + pathname.replace(/\/$/, '');
}

export function post(url: URL, type: string, body: Uint8Array | string, timeoutMs: number): Promise<Answer> {
  const login =
    url.username && Buffer.from(decodeURIComponent(`${url.username}:${url.password}`)).toString('base64');
  const headers = { 'content-type': type, ...(login && { authorization: `Basic ${login}` }) };
  return send(url, { method: 'POST', headers, body }, timeoutMs);
}

export async function send(
  url: URL,
  request: { method: string; headers: Record<string, string>; body?: Uint8Array | string },
  timeoutMs: number,
  maxBytes = MAX_ANSWER_BYTES,
): Promise<Answer> {
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(url.origin + url.pathname + url.search, {
      ...(request as RequestInit),
      // A redirect would lead to an address that the user did not name.
      redirect: 'manual',
      signal,
    });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > maxBytes) throw new Error(`its answer is over ${maxBytes / 1024} KB`);
      chunks.push(chunk);
    }
    return { status: response.status, headers: response.headers, body: Buffer.concat(chunks) };
  } catch (error) {
    // fetch says only "fetch failed", and keeps the reason in the cause.
    const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    throw new Error(
      signal.aborted ? `no answer within ${timeoutMs / 1000} s` : messageOf(cause) || cause.code,
      { cause },
    );
  }
}

/** The body of a successful answer. */
export function accepted({ status, body }: Answer): Buffer {
  if (status >= 200 && status < 300) return body;
  if (status >= 300 && status < 400)
    throw new Error(`it redirects (HTTP ${status}), and redirects are not followed`);
  throw new Error(`it answered HTTP ${status} ${body.toString('utf8', 0, 200).replace(/\s+/g, ' ')}`.trim());
}
