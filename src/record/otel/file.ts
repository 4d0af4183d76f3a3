// Reads OTLP requests that were saved to a file.
import { statSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { ShadowError } from '../../error.ts';
import { readInput, unreadable } from '../../files.ts';
import { type JsonObject, parseObject } from '../../json.ts';
import type { Sighting } from '../drafts.ts';
import type { Intake } from '../intake.ts';
import { framingOf, isGzip } from './framing.ts';
import { NESTING, readRecords, SIGNALS, type Signal } from './records.ts';
import { sightingsOf } from './store.ts';
import type { TraceMemory } from './trace-memory.ts';

type Request = [Signal, unknown];

/** Five times the size at which the collector's file exporter rotates, and just under Node's longest string. */
const MAX_BYTES = 500 * 1024 * 1024;

export async function readOtlpFile(path: string, intake: Intake): Promise<Iterable<Sighting>> {
  const bytes = contentOf(path);
  const framing = framingOf(bytes);
  if (framing === 'json') return sightingsIn(path, jsonRequests(path, bytes, intake), intake);
  const { decodeProtobuf, signalOf } = await import('./protobuf.ts');
  function* requests(): Generator<Request> {
    for (const message of framing === 'frames' ? framesOf(bytes) : [bytes]) {
      const signal = signalOf(message);
      yield [signal, decodeProtobuf(signal, message)];
    }
  }
  return sightingsIn(path, requests(), intake);
}

function* sightingsIn(path: string, requests: Iterable<Request>, { recorder }: Intake): Generator<Sighting> {
  const memories = new Map<string, TraceMemory>();
  try {
    for (const [signal, request] of requests) {
      if (signal === 'metrics') continue;
      const { records, reason } = readRecords(signal, request, Number.POSITIVE_INFINITY);
      if (reason) throw invalid(reason);
      yield* sightingsOf(recorder, records, memories);
    }
  } catch (cause) {
    if (!(cause instanceof ShadowError && cause.code === 'INPUT_INVALID')) throw cause;
    throw new ShadowError(
      'INPUT_UNREADABLE',
      `cannot import ${path}: ${cause.message}`,
      'save the export again',
      { cause },
    );
  }
}

function contentOf(path: string): Buffer {
  const tooLarge = (): ShadowError =>
    new ShadowError('LIMIT_EXCEEDED', `${path} holds over 500 MiB`, 'split it between its lines');
  if (statSync(path).size > MAX_BYTES) throw tooLarge();
  const bytes = readInput(path);
  try {
    return isGzip(bytes) ? gunzipSync(bytes, { maxOutputLength: MAX_BYTES }) : bytes;
  } catch (cause) {
    throw cause instanceof RangeError ? tooLarge() : unreadable(path, cause);
  }
}

/** One request, or one to a line. */
function* jsonRequests(path: string, bytes: Buffer, intake: Intake): Generator<Request> {
  const text = new TextDecoder().decode(bytes).trimEnd();
  const whole = parseObject(text);
  if (whole) return yield* requestsIn(whole);
  const lines = text.split(/\r\n?|\n/);
  if (!parseObject(lines.find((line) => line.trim()) ?? ''))
    throw invalid('its JSON is damaged or cut short');
  for (const [i, line] of lines.entries()) {
    const request = parseObject(line.trim());
    if (request) yield* requestsIn(request);
    else if (line.trim()) intake.damagedLines.push({ path, line: i + 1 });
  }
}

function requestsIn(request: JsonObject): Request[] {
  return SIGNALS.filter((signal) => request[NESTING[signal][0]]).map((signal) => [signal, request]);
}

function* framesOf(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at < bytes.length; ) {
    const end = at + 4 + (at + 4 <= bytes.length ? bytes.readUInt32BE(at) : 0);
    if (end > bytes.length) throw invalid('its last request is cut short');
    yield bytes.subarray(at + 4, end);
    at = end;
  }
}

function invalid(cause: string): ShadowError {
  return new ShadowError('INPUT_INVALID', cause, 'save the export again');
}
