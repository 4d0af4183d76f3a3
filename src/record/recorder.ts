// Stores prepared batches in their sessions' streams, each thing once, whichever way it arrived.
import type { JsonObject } from '../json.ts';
import type { Appender } from '../ledger/appender.ts';
import { clearCursors, readCursor, writeCursor } from '../ledger/cursors.ts';
import { erasedMarks } from '../ledger/erasure/erased-keys.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { newHeader, type Stream } from '../ledger/streams.ts';
import type { Writer } from '../ledger/writer.ts';
import { underParent } from './children.ts';
import { appendDated } from './clock.ts';
import type { Batch, Item, Policy } from './policy.ts';

/** How often one source has seen each thing that can happen more than once. */
export interface Tally {
  get(key: string): number | undefined;
  set(key: string, count: number): unknown;
}

/** For a source that is read a piece at a time, across processes. */
export function storedTally(ledger: Ledger, source: string): Tally & { clear(): void } {
  return {
    get: (key) => Number(readCursor(ledger, `seen/${source}/${key}`) ?? 0),
    set: (key, count) => writeCursor(ledger, `seen/${source}/${key}`, String(count)),
    clear: () => clearCursors(ledger, `seen/${source}`),
  };
}

/** A batch as a hook delivers it. */
export interface Delivery extends Batch {
  at: string;
  transcript?: string;
  route?: string;
}

/** Names the cursors of sessions whose transcripts may hold more than the ledger. */
export const BEHIND = 'behind';

export function lastHookAt(ledger: Ledger, host: string): string | undefined {
  return ledger.read(() => readCursor(ledger, `hook/${host}`));
}

/** 96 bits: enough within one stream, and each key is stored twice. */
const KEY_LENGTH = 24;

/** A recorder for a log that is not this machine's ledger, such as a team's. It needs only the keyed hash. */
export type Scribe = Recorder<Pick<Ledger, 'digest'>>;

export class Recorder<Log extends Pick<Ledger, 'digest'> = Ledger> {
  constructor(
    readonly ledger: Log,
    readonly policy: Policy,
  ) {}

  /** Returns how many events were new. */
  store(writer: Appender, given: Batch, tally: Tally = new Map(), dating = given.dating): number {
    const batch = underParent(writer, this.#whereFirstSeen(writer, given));
    const before = writer.size;
    const stream = writer.stream(batch.session) ?? this.#begin(writer, batch);
    if (stream)
      appendDated(writer, stream.name, { items: batch.items, dating }, (item) =>
        this.#append(writer, stream, item, tally),
      );
    return writer.size - before;
  }

  deliver(writer: Writer, delivery: Delivery): void {
    const { ledger } = writer;
    const { host, session, transcript, route } = delivery;
    this.store(writer, delivery, storedTally(ledger, route ? `hooks-${route}` : 'hooks'), 'live');
    writeCursor(ledger, `hook/${host}`, delivery.at);
    if (transcript) writeCursor(ledger, `${BEHIND}/${session}`, JSON.stringify({ host, transcript }));
  }

  #whereFirstSeen(writer: Appender, batch: Batch): Batch {
    if (batch.turn === undefined) return batch;
    const session = writer.cursor(`turn/${batch.turn}`);
    if (session === undefined) writer.setCursor(`turn/${batch.turn}`, batch.session);
    return session && session !== batch.session && writer.stream(session) ? { ...batch, session } : batch;
  }

  #begin(writer: Appender, batch: Batch): Stream | undefined {
    const { host, version, session, start = this.policy.startOf(batch) } = batch;
    if (!start) return undefined;
    const stream = writer.create(newHeader(session, { name: host, version }, start.at));
    this.#append(writer, stream, start, new Map());
    return stream;
  }

  #append(writer: Appender, stream: Stream, item: Item, tally: Tally): void {
    const keyOf = (identity: string): string => {
      const key = this.ledger.digest(`${stream.name}\n${identity}`).slice(0, KEY_LENGTH);
      if (!item.occurrence) return key;
      const count = (tally.get(key) ?? 0) + Number(item.occurrence === 'next');
      if (item.occurrence === 'next') tally.set(key, count);
      return count > 1 ? `${key}#${count}` : key;
    };
    if (item.line !== undefined) {
      const line = this.ledger.digest(item.line + item.identity);
      if (tally.get(line)) return;
      tally.set(line, 1);
    }
    const key = keyOf(item.identity);
    const alias = item.occurrence && item.alias && keyOf(item.alias);
    if (item.occurrence && this.#cameByOtherName(writer, stream, key, alias)) return;

    // A call and its outcome share an identity, which pairs them where the host gives no id.
    const isOutcome = item.type === 'tool_result' || item.type === 'tool_error';
    const extensions: JsonObject = Object.assign({}, item.extensions);
    const ending = isOutcome ? '>' : '';
    extensions.key = key + ending;
    if (isOutcome || item.type === 'tool_call') extensions.call ??= key;
    const { type, actor, at, payloadHash } = item;
    const isErased = erasedMarks(writer);
    const wasErased = isErased && [key, alias].some((each) => each && isErased(each + ending));
    if (wasErased) extensions.withheld = true;
    const payload = wasErased ? null : item.payload;
    writer.append(stream, { type, actor, at, payload, payloadHash, extensions });
  }

  /** Either may come first, so what has an alias leaves a note of it. */
  #cameByOtherName(writer: Appender, stream: Stream, key: string, alias: string | undefined): boolean {
    if (alias === undefined) return writer.cursor(`alias/${key}`) !== undefined;
    writer.setCursor(`alias/${alias}`, '');
    return writer.extensionsByKey(stream, alias) !== undefined;
  }
}
