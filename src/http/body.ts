// Reads request bodies within a limit on each and a budget for all, counted after decompression.
import type { IncomingMessage } from 'node:http';
import { finished, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { HttpBindings } from '@hono/node-server';
import { messageOf } from '../error.ts';
import { parseExactly } from '../exact-json.ts';
import { Budget, MAX_BODY, Share } from './budget.ts';
import { overloaded, Refused } from './failure.ts';
import { tidyAfter } from './heap.ts';
import { Turns } from './turns.ts';

const MIB = 1024 * 1024;
/** Three bytes of JSON can make an object, so a limit on bytes alone does not bound memory. */
const MAX_BRACKETS = 1_000_000;
const [PAUSE_MS, MOST_DISCARDING_MS] = [1000, 10_000];

export class Bodies {
  readonly #turns: Turns;
  readonly #budget = new Budget();

  constructor(bytesAtOnce?: number) {
    this.#turns = new Turns(bytesAtOnce);
  }

  async read<Body, Result>(
    { incoming, outgoing }: HttpBindings,
    decode: (bytes: Buffer) => Body,
    use: (body: Body) => Result | Promise<Result>,
    most = MAX_BODY,
  ): Promise<Result> {
    const declared = Number(incoming.headers['content-length']);
    if (declared > most) throw tooLarge(most);
    const source = decompressed(incoming);
    const share = new Share(this.#budget, outgoing, (source === incoming && declared) || most);
    try {
      const chunks = await collect(incoming, source, share, most);
      // Each step is a call of its own, so that the copy before is garbage by the time it is tidied.
      const tidied = <Copy>(copy: () => Copy): Copy => {
        const made = copy();
        tidyAfter(share.size);
        return made;
      };
      const result = await this.#turns.take(share.size, async () =>
        use(tidied(() => decode(tidied(() => Buffer.concat(chunks.splice(0)))))),
      );
      share.awaitClient(() => outgoing.destroy());
      return result;
    } catch (error) {
      share.close();
      throw error;
    }
  }
}

/** Not by `pipeline`, which on a refusal would destroy the connection that the answer needs. */
function collect(incoming: IncomingMessage, source: Readable, share: Share, most: number): Promise<Buffer[]> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    const stop = (refusal: Refused): void => {
      source.off('data', take);
      incoming.unpipe();
      if (source !== incoming) source.destroy();
      chunks.length = 0;
      reject(refusal);
    };
    const take = (chunk: Buffer): unknown => {
      if (share.size + chunk.length > most) return stop(tooLarge(most));
      chunks.push(chunk);
      const turn = share.grow(chunk.length);
      if (turn) source.pause();
      return turn?.then(() => source.resume(), stop);
    };
    share.awaitClient(() => stop(overloaded()));
    source.on('data', take).on('end', () => {
      share.awaitClient(undefined);
      resolve(chunks.splice(0));
    });
    for (const stream of new Set([incoming, source])) {
      finished(
        stream,
        (error) => error && stop(invalid(`the body is damaged or cut short: ${messageOf(error)}`)),
      );
    }
  });
}

/**
 * Many clients read no answer until they have sent everything, and closing on them sooner gives EPIPE in its place.
 * One that has paused is answered, and so is one that never ends.
 */
export async function discardRest(incoming: IncomingMessage): Promise<void> {
  if (incoming.complete) return;
  const deadline = performance.now() + MOST_DISCARDING_MS;
  await new Promise((resolve) => {
    const pause = setTimeout(resolve, PAUSE_MS).unref();
    finished(incoming, resolve);
    incoming.on('data', () => performance.now() < deadline && pause.refresh()).resume();
  });
}

function decompressed(incoming: IncomingMessage): Readable {
  const encoding = incoming.headers['content-encoding']?.toLowerCase() || 'identity';
  if (encoding === 'identity') return incoming;
  if (encoding === 'gzip') return incoming.pipe(createGunzip({ chunkSize: 64 * 1024 }));
  throw new Refused(415, 'UNSUPPORTED_ENCODING', 'the Content-Encoding is not gzip', 'use gzip, or none');
}

export function mediaTypeOf({ headers }: IncomingMessage): string {
  return (headers['content-type'] ?? '').replace(/;.*/s, '').trim().toLowerCase();
}

export function parseJson(body: Buffer): unknown {
  if (countOf('{', body) + countOf('[', body) > MAX_BRACKETS) {
    throw new Refused(
      413,
      'LIMIT_EXCEEDED',
      `the body has over ${MAX_BRACKETS} brackets`,
      'send smaller batches',
    );
  }
  try {
    return parseExactly(new TextDecoder('utf-8', { fatal: true }).decode(body));
  } catch (error) {
    // The parser's own message may quote the text, which may hold a secret.
    const place = /at position \d+/.exec(messageOf(error))?.[0];
    throw invalid(
      body.length === 0 ? 'the body is empty' : `the body is not JSON in UTF-8${place ? `, ${place}` : ''}`,
    );
  }
}

/** Stops once past the limit, and does not start on a body too short to reach it. */
function countOf(character: string, body: Buffer): number {
  if (body.length <= MAX_BRACKETS) return 0;
  const byte = character.charCodeAt(0);
  let count = 0;
  for (let at = body.indexOf(byte); at >= 0 && count <= MAX_BRACKETS; at = body.indexOf(byte, at + 1))
    count++;
  return count;
}

function tooLarge(most: number): Refused {
  const limit = most < MIB ? `${most / 1024} KiB` : `${most / MIB} MiB`;
  return new Refused(413, 'LIMIT_EXCEEDED', `the body is over ${limit}`, 'send smaller batches');
}

function invalid(cause: string): Refused {
  return new Refused(400, 'INPUT_INVALID', cause, 'correct the request and send it again');
}
