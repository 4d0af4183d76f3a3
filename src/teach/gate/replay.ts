// Answers a browser's requests from recorded responses.
import type { Browser } from 'playwright-core';
import { spells } from '../agent/scrub.ts';
import { isRead } from '../perform/happenings.ts';
import { type Field, fieldsOf, misplaced, type Request } from './fields.ts';
import type { Exchange } from './responses.ts';

const isWrite = ({ method }: Request): boolean => !isRead(method);

const nameOf = ({ method, url }: Request): string => `${method} ${url.replace(/\?.*/, '')}`;

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;

/** Values in a query are left out, since a time stamp differs and a secret was redacted. */
function outlineOf(address: string): string {
  const { origin, pathname, searchParams } = new URL(address);
  return `${origin}${pathname}?${[...searchParams.keys()]}`;
}

/** A page reads differently after a write, so a read gets what it got between the same two writes. */
export class Playback {
  /** How the writes differed from the demonstration's. */
  readonly strays: string[] = [];
  /** The first value that went into another field than in the demonstration. */
  misplaced: string | undefined;
  readonly #unused: Set<number>;
  #lastWrite = -1;

  /** `examples` must be sent again wherever the demonstration sent them. `others` stand in for the rest. */
  constructor(
    private readonly exchanges: Exchange[],
    private readonly examples: string[],
    private readonly others: string[] = [],
  ) {
    this.#unused = new Set(exchanges.keys());
  }

  answer(request: Request): Exchange | undefined {
    const at = isWrite(request) ? this.#write(request) : this.#read(this.#fitting(request));
    if (at === undefined) return undefined;
    this.#unused.delete(at);
    this.misplaced ??= this.#misplacedIn(request, at);
    return this.exchanges[at];
  }

  #misplacedIn(request: Request, at: number): string | undefined {
    // A read may be answered as one that the demonstration made with other values.
    const counts = ([, value]: Field): boolean =>
      isWrite(request) ? !this.others.includes(value) : this.examples.includes(value);
    const fault = misplaced(this.exchanges[at]?.fields?.filter(counts) ?? [], fieldsOf(request));
    return fault && `${nameOf(request)} was sent with ${fault}`;
  }

  /** An example that the demonstration submitted, and no request has. */
  unsent(): string | undefined {
    const carried = this.exchanges.flatMap((exchange) => (isWrite(exchange) ? exchange.carried : []));
    const sent = this.exchanges.flatMap((exchange, at) => (this.#unused.has(at) ? [] : exchange.carried));
    return this.examples.find((text) => carried.includes(text) && !sent.includes(text));
  }

  #write(request: Request): number | undefined {
    const [named, postData = ''] = [nameOf(request), request.postData];
    const unused = this.#fitting(request).filter((index) => this.#unused.has(index));
    const lacking = (index?: number): string | undefined =>
      this.exchanges[index ?? -1]?.carried.find(
        (text) => this.examples.includes(text) && !spells(postData, text),
      );
    // Of an attempt that the site refused and its correction, the one that sent the same texts.
    const differences = (index: number): number => {
      const { carried } = this.exchanges[index] as Exchange;
      const extra = this.examples.filter((text) => !carried.includes(text) && spells(postData, text));
      return extra.length + carried.filter((text) => !spells(postData, text)).length;
    };
    const [at] = unused
      .filter((index) => lacking(index) === undefined)
      .sort((one, other) => differences(one) - differences(other));
    if (at !== undefined) this.#lastWrite = Math.max(this.#lastWrite, at);
    else if (unused.length > 0) this.strays.push(`${named} was sent without "${lacking(unused[0])}"`);
    else this.strays.push(`no response was recorded for ${named}`);
    return at;
  }

  #fitting({ method, url }: Request): number[] {
    const where = (fits: (recorded: string) => boolean): number[] =>
      this.exchanges.flatMap((exchange, index) =>
        exchange.method === method && fits(exchange.url) ? index : [],
      );
    const [exact, outline] = [where((recorded) => recorded === url), outlineOf(url)];
    if (exact.length > 0) return exact;
    // A page may make up the id of a new record. One that the site gave it names a particular record.
    const given = outline.match(UUID)?.filter((id) => this.exchanges.some(({ body }) => body.includes(id)));
    const blank = (text: string): string => text.replace(UUID, (id) => (given?.includes(id) ? id : ''));
    return where((recorded) => blank(outlineOf(recorded)) === blank(outline));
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
