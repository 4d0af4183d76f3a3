// One stream for each trace, kept out of the sessions of other sources.
import { asString } from '../../json.ts';
import type { Appender, Lookups } from '../../ledger/appender.ts';
import { Reader } from '../../ledger/reader.ts';
import type { Draft, Sighting } from '../drafts.ts';
import { ownerOf } from '../owner.ts';
import type { Recorder, Scribe } from '../recorder.ts';
import { PausedParts } from './paused.ts';
import { sessionIn, type TelemetryRecord } from './records.ts';
import { TraceReader } from './trace.ts';
import { TraceMemory } from './trace-memory.ts';

/** Reading a long trace again for each of its batches would take quadratic time, so the latest are remembered. */
const LONG_TRACE = 500;
const REMEMBERED = 16;
const remembered = new WeakMap<Scribe['ledger'], Map<string, TraceMemory>>();

/** Returns how many events were new. */
export function storeRecords(recorder: Scribe, writer: Appender, records: TelemetryRecord[]): number {
  const { ledger, policy } = recorder;
  // By the head of the chain, so that nothing is believed after a rollback or another process's write.
  const memories = remembered.get(ledger) ?? new Map<string, TraceMemory>();
  remembered.set(ledger, memories);
  const paused = new PausedParts(recorder, writer);
  const [before, now] = [writer.size, new Date().toISOString()];
  for (const [trace, own] of byTrace(records)) {
    const name = freeName(writer, trace);
    const stream = writer.stream(name);
    const memory = memories.get(stream?.head ?? '') ?? TraceMemory.of(writer, stream);
    memories.delete(stream?.head ?? '');
    recorder.store(writer, policy.prepare(sightingOf(recorder, writer, name, own, memory, paused), now));
    if (stream && stream.length > LONG_TRACE) memories.set(stream.head, memory);
    if (memories.size > REMEMBERED) memories.delete(memories.keys().next().value as string);
  }
  paused.save(writer);
  return writer.size - before;
}

/** For a file, whose sightings are committed later: `memories` carries its traces from one request to the next. */
export function* sightingsOf(
  recorder: Recorder,
  records: TelemetryRecord[],
  memories: Map<string, TraceMemory>,
  earlier: ReadonlyMap<string, TraceMemory>,
): Generator<Sighting> {
  const { ledger } = recorder;
  const log = new Reader(ledger);
  const paused = new PausedParts(recorder, log);
  for (const [trace, own] of byTrace(records)) {
    yield ledger.read(() => {
      const name = freeName(log, trace);
      const memory = memories.get(name) ?? earlier.get(name) ?? TraceMemory.of(log, log.stream(name));
      memories.set(name, memory);
      return sightingOf(recorder, log, name, own, memory, paused);
    });
    if (paused.hasUnsaved) ledger.write((writer) => paused.save(writer));
  }
}

function sightingOf(
  recorder: Scribe,
  log: Lookups,
  name: string,
  records: TelemetryRecord[],
  memory: TraceMemory,
  paused: PausedParts,
): Sighting {
  const { ledger } = recorder;
  const reader = new TraceReader(recorder, name, memory, paused);
  const groups = new Map<string, string>();
  const groupOf = (id: string): string => {
    // Redacting or cutting an id would merge sessions, so such an id goes by its hash.
    const isFit = id.length < 190 && reader.name(id) === id && !/\p{Cc}/u.test(id);
    return freeName(log, isFit ? id : ledger.digest(id));
  };
  const drafts: Draft[] = [];
  for (const [{ attributes, origin }, own] of reader.read(records)) {
    const id = sessionIn(attributes, origin);
    if (id && !groups.has(id)) groups.set(id, groupOf(id));
    for (const draft of own) {
      drafts.push(id ? { ...draft, extensions: { ...draft.extensions, session: groups.get(id) } } : draft);
    }
  }
  const { resource } = (records[0] as TelemetryRecord).origin;
  const service = asString(resource['service.name'])?.replace(/^unknown_service.*/s, '');
  return {
    host: reader.name(service) || 'opentelemetry',
    version: reader.name(asString(resource['service.version'])),
    session: name,
    via: 'otlp',
    drafts: drafts.sort((one, other) => Math.floor(Number(one.at ?? 0)) - Math.floor(Number(other.at ?? 0))),
  };
}

/** The name itself, unless another source has it. Nothing else begins a name this way. */
function freeName(log: Lookups, name: string): string {
  const stream = log.stream(name);
  return name.includes('/') || (stream && ownerOf(log, stream) !== 'otlp') ? `otlp/${name}` : name;
}

function byTrace(records: TelemetryRecord[]): Map<string, TelemetryRecord[]> {
  const traces = new Map<string, TelemetryRecord[]>();
  for (const record of records) {
    if (!traces.get(record.trace)?.push(record)) traces.set(record.trace, [record]);
  }
  // Earliest first, since a later trace may repeat what an earlier one said during a pause.
  return new Map([...traces].sort(([, [one]], [, [other]]) => (one?.start ?? 0) - (other?.start ?? 0)));
}
