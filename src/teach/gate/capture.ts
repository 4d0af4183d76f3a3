// Keeps, in memory, the responses that a browser gets during a demonstration.
import type { Browser } from 'playwright-core';
import type { Exchange } from './responses.ts';

/** `credentials` are the request's headers that prove who sent it. */
export type Captured = Omit<Exchange, 'carried' | 'fields'> & { postData: string; credentials: string[] };

const CREDENTIAL = /cookie|auth|token|api-?key/i;
const MAX_BODY_BYTES = 20_000_000;
const MAX_TOTAL_BYTES = 100_000_000;
const TEXT = /^text\/(?!event-stream)|[/+](?:json|xml|javascript|x-javascript)\b/i;

/** For the whole browser, and before the page sees each: a page that moves on takes its bodies with it. */
export async function captureResponses(browser: Browser): Promise<Captured[]> {
  const exchanges: Captured[] = [];
  let room = MAX_TOTAL_BYTES;
  const session = await browser.newBrowserCDPSession();

  async function keep(requestId: string, exchange: Captured): Promise<void> {
    const header = (name: string): string => headerOf(exchange, name);
    const isRedirect = exchange.status >= 300 && exchange.status < 400;
    const isDownload = /^attachment/i.test(header('content-disposition'));
    const fits = room > 0 && Number(header('content-length')) <= MAX_BODY_BYTES;
    exchanges.push(exchange);
    if (isRedirect || isDownload || !fits || !TEXT.test(header('content-type') || 'text/')) return;
    const { body, base64Encoded } = await session.send('Fetch.getResponseBody', { requestId });
    const bytes = Buffer.from(body, base64Encoded ? 'base64' : 'utf8');
    room -= bytes.length;
    exchange.body = new TextDecoder(/charset="?([\w-]+)/i.exec(header('content-type'))?.[1]).decode(bytes);
  }

  session.on('Fetch.requestPaused', async (paused) => {
    const { requestId, request, responseStatusCode: status, responseHeaders: headers = [] } = paused;
    // The page may drop a request at any moment. The gate then has no body for it, and the page is not held up.
    const dropped = (): void => undefined;
    const { method, url, postData = '' } = request;
    const credentials = Object.entries(request.headers).flatMap(([name, value]) =>
      CREDENTIAL.test(name) ? value : [],
    );
    if (status)
      await keep(requestId, { method, url, status, headers, body: '', postData, credentials }).catch(dropped);
    await session.send('Fetch.continueRequest', { requestId }).catch(dropped);
  });
  await session.send('Fetch.enable', { patterns: [{ urlPattern: 'http*', requestStage: 'Response' }] });
  return exchanges;
}

export function headerOf({ headers }: Captured, name: string): string {
  return headers.find((header) => header.name.toLowerCase() === name)?.value ?? '';
}
