// Answers a browser's requests from recorded responses.
import type { Browser } from 'playwright-core';
import type { Exchange } from './responses.ts';

const isWrite = ({ method }: Pick<Exchange, 'method'>): boolean =>
  !['GET', 'HEAD', 'OPTIONS'].includes(method);

/** Values in a query are left out, since a time stamp differs and a secret was redacted. */
function outlineOf(address: string): string {
  const { origin, pathname, searchParams } = new URL(address);
  return `${origin}${pathname}?${[...searchParams.keys()]}`;
}

/** A page reads differently after a write, so a read gets what it got between the same two writes. */
export class Playback {
  /** The writes that the demonstration did not make, as `POST address`. */
  readonly strays: string[] = [];
  readonly #unused: Set<number>;
  #lastWrite = -1;

  constructor(private readonly exchanges: Exchange[]) {
    this.#unused = new Set(exchanges.keys());
  }

  answer(request: Pick<Exchange, 'method' | 'url'>): Exchange | undefined {
    const fitting = this.#fitting(request);
    const at = isWrite(request) ? fitting.find((index) => this.#unused.has(index)) : this.#read(fitting);
    if (at === undefined) {
      if (isWrite(request)) this.strays.push(`${request.method} ${request.url.replace(/\?.*/, '')}`);
      return undefined;
    }
    this.#unused.delete(at);
    if (isWrite(request)) this.#lastWrite = Math.max(this.#lastWrite, at);
    return this.exchanges[at];
  }

  #fitting({ method, url }: Pick<Exchange, 'method' | 'url'>): number[] {
    const where = (fits: (recorded: string) => boolean): number[] =>
      this.exchanges.flatMap((exchange, index) =>
        exchange.method === method && fits(exchange.url) ? index : [],
      );
    const [exact, outline] = [where((recorded) => recorded === url), outlineOf(url)];
    return exact.length > 0 ? exact : where((recorded) => outlineOf(recorded) === outline);
  }

  #read(fitting: number[]): number | undefined {
    const nextWrite = this.exchanges.findIndex(
      (exchange, index) => index > this.#lastWrite && isWrite(exchange),
    );
    const sofar = fitting.filter((index) => nextWrite < 0 || index < nextWrite);
    return (
      sofar.find((index) => index > this.#lastWrite && this.#unused.has(index)) ?? sofar.at(-1) ?? fitting[0]
    );
  }
}

/** For the whole browser: Playwright's own routes do not see a request that follows a redirect. */
export async function replayResponses(browser: Browser, playback: Playback): Promise<void> {
  const session = await browser.newBrowserCDPSession();
  session.on('Fetch.requestPaused', ({ requestId, request }) => {
    const found = playback.answer(request);
    const sent = found
      ? session.send('Fetch.fulfillRequest', {
          requestId,
          responseCode: found.status,
          responsePhrase: 'Recorded',
          responseHeaders: found.headers,
          body: Buffer.from(found.body).toString('base64'),
        })
      : session.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
    // The page may have dropped the request meanwhile.
    sent.catch(() => undefined);
  });
  await session.send('Fetch.enable', { patterns: [{ urlPattern: 'http*' }] });
}
