// Reads OTLP requests that were saved to a file.
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { ShadowError } from '../../error.ts';
import { readHead, unreadable } from '../../files.ts';
import { type JsonObject, parseObject } from '../../json.ts';
import type { Sighting } from '../drafts.ts';
import type { Intake } from '../intake.ts';
import { type Framing, framingOf, isGzip } from './framing.ts';
import { NESTING, readRecords, SIGNALS, type Signal } from './records.ts';
import { sightingsOf } from './store.ts';
import type { TraceMemory } from './trace-memory.ts';

type Request = [Signal, unknown];

/** Over six times what a collector takes by default. A file may hold any number of requests. */
const MAX_REQUEST = 128 * 2 ** 20;
/** How much is read between two commits. */
const STRETCH = 4 * 2 ** 20;

/** A stretch at a time, so memory follows the file's largest request. */
export async function* readOtlpFile(path: string, intake: Intake): AsyncGenerator<Iterable<Sighting>> {
  const file = new Requests(path, intake);
  const protobuf = await import('./protobuf.ts');
  let earlier = new Map<string, TraceMemory>();
  function* stretch(isLast: boolean): Generator<Sighting> {
    // A trace that has gone quiet is read again from the ledger, should it go on.
    const memories = new Map<string, TraceMemory>();
    try {
      for (const [signal, request] of file.take(isLast, protobuf)) {
        if (signal === 'metrics') continue;
        const { records, reason } = readRecords(signal, request, Number.POSITIVE_INFINITY);
        if (reason) throw invalid(reason);
        yield* sightingsOf(intake.recorder, records, memories, earlier);
      }
    } catch (cause) {
      if (!(cause instanceof ShadowError && cause.code === 'INPUT_INVALID')) throw cause;
      const message = `cannot import ${path}: ${cause.message}`;
      throw new ShadowError('INPUT_UNREADABLE', message, 'save the export again', { cause });
    }
    earlier = memories;
  }
  for await (const chunk of contentOf(path)) if (file.add(chunk)) yield stretch(false);
  yield stretch(true);
}

async function* contentOf(path: string): AsyncGenerator<Buffer> {
  try {
    const file = createReadStream(path, { highWaterMark: 2 ** 20 });
    // An error reaches whoever reads the last stream.
    yield* isGzip(readHead(path))
      ? pipeline(file, createGunzip({ chunkSize: 2 ** 18 }), () => undefined)
      : file;
  } catch (cause) {
    throw unreadable(path, cause);
  }
}

/** Cuts a file's bytes, as they come, into requests. */
class Requests {
  #chunks: Buffer[] = [];
  #held = 0;
  #wanted = STRETCH;
  #framing: Framing | undefined;
  #line = 0;
  #hasLines = false;

  constructor(
    private readonly path: string,
    private readonly intake: Intake,
  ) {}

  /** Whether it is time to `take`. */
  add(chunk: Buffer): boolean {
    this.#chunks.push(chunk);
    this.#held += chunk.length;
    return this.#held >= this.#wanted;
  }

  /** The requests that are whole. The rest is kept. */
  *take(
    isLast: boolean,
    { decodeProtobuf, signalOf, withinLimits }: typeof import('./protobuf.ts'),
  ): Generator<Request> {
    let rest: Buffer = Buffer.concat(this.#chunks.splice(0));
    this.#framing ??= framingOf(rest) ?? 'protobuf';
    const decoded = (message: Buffer): Request => {
      const signal = signalOf(withinLimits(this.#checked(message), 8));
      return [signal, decodeProtobuf(signal, withinLimits(message, 8))];
    };
    if (this.#framing === 'json') rest = yield* this.#json(rest, isLast);
    else if (this.#framing === 'frames') {
      while (rest.length >= 4 && rest.length >= 4 + rest.readUInt32BE()) {
        const end = 4 + rest.readUInt32BE();
        yield decoded(rest.subarray(4, end));
        rest = rest.subarray(end);
      }
      if (isLast && rest.length > 0) throw invalid('its last request is cut short');
    } else if (isLast) yield decoded(rest);
    this.#checked(rest.subarray(4));
    [this.#chunks, this.#held] = [[rest], rest.length];
    this.#wanted = Math.min(MAX_REQUEST + 5, rest.length + Math.max(STRETCH, rest.length));
  }

  /** One request to a line, or else one in all. Returns what is left. */
  *#json(bytes: Buffer, isLast: boolean): Generator<Request, Buffer> {
    // A lone CR ends lines only in a file that has no LF.
    const lineEnd = bytes.includes(10) ? 10 : 13;
    const textOf = (part: Buffer): string => this.#checked(part).toString().trim();
    let rest = bytes;
    for (;;) {
      const end = rest.indexOf(lineEnd);
      if (end < 0 && !isLast) return rest;
      const text = textOf(end < 0 ? rest : rest.subarray(0, end));
      const request = parseObject(text);
      if (text && !request && !this.#hasLines) break;
      this.#line++;
      this.#hasLines ||= request !== undefined;
      if (request) yield* requestsIn(request);
      else if (text) this.intake.damagedLines.push({ path: this.path, line: this.#line });
      if (end < 0) return rest;
      rest = rest.subarray(end + 1);
    }
    const whole = isLast ? parseObject(textOf(rest)) : {};
    if (!whole) throw invalid('its JSON is damaged or cut short');
    yield* requestsIn(whole);
    return rest;
  }

  #checked(request: Buffer): Buffer {
    if (request.length <= MAX_REQUEST) return request;
    const hint = 'have the exporter write smaller batches, one to a line';
    throw new ShadowError('LIMIT_EXCEEDED', `${this.path} holds a request of over 128 MiB`, hint);
  }
}

function requestsIn(request: JsonObject): Request[] {
  return SIGNALS.filter((signal) => request[NESTING[signal][0]]).map((signal) => [signal, request]);
}

function invalid(cause: string): ShadowError {
  return new ShadowError('INPUT_INVALID', cause, 'save the export again');
}
