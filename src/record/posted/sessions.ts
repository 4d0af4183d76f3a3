// Stores sessions that programs post, whole or a piece at a time, so that a retry changes nothing.
import { randomBytes } from 'node:crypto';
import { sha256 } from '#crypto';
import { DetailedError, ShadowError } from '../../error.ts';
import type { Header } from '../../evidence/format.ts';
import { asString, parseObject } from '../../json.ts';
import type { Appender, Entry } from '../../ledger/appender.ts';
import type { StoredEvent } from '../../ledger/events.ts';
import { type Parts, Survey, sectionsOf } from '../../ledger/export.ts';
import type { Stream } from '../../ledger/streams.ts';
import { ownerOf } from '../owner.ts';
import type { Policy } from '../policy.ts';
import type { Scribe } from '../recorder.ts';
import { canonicalOf, entriesOf, headerOf } from './entries.ts';
import type { MoreEvents, WholeSession } from './request.ts';

export interface SessionWriter extends Appender {
  /** Whether a session goes by this id. A group of traces has an id but no stream. */
  isSession(id: string): boolean;
}

/** The part that needs the lock. */
export type Work<Result> = (writer: SessionWriter) => Result;

interface Posted {
  id: string;
  /** Gives the bundle in pieces, and needs no lock. */
  spell(): Iterable<string>;
}

/** What is kept of the first answer. The events and payloads are read from the stream, so erasure reaches them. */
interface Answer {
  request: string;
  parts: Parts;
}

const answerName = (id: string): string => `posted/${id}`;

export function prepareWhole(recorder: Scribe, input: WholeSession): Work<Posted> {
  const { ledger, policy } = recorder;
  const { session, events, idempotencyKey: key } = input;
  const id = session.session_id ?? (key ? sha256(key).slice(0, 32) : randomBytes(32).toString('hex'));
  const now = new Date().toISOString();
  const entries = entriesOf(recorder, id, events, now);
  const header = headerOf(policy, id, session, entries);
  function* spelt(): Generator<string> {
    yield id + canonicalOf(session);
    for (const [i, event] of events.entries())
      yield asString(entries[i]?.extensions.posted) ?? canonicalOf(event);
  }
  const request = ledger.digest(spelt());

  const last = entries.at(-1) as Entry;
  const latest = [header.session_started_at_utc, ...entries.map(({ at }) => at)].sort().at(-1) as string;
  const endsItself = last.type === 'session_end' && last.at === latest;
  const endedAt = endsItself || latest > now ? latest : now;
  const end = endsItself
    ? []
    : entriesOf(recorder, id, [{ event_type: 'session_end', actor: 'system' }], endedAt);

  return (writer) => {
    if (key) claimKey(writer, ledger.digest(key), id);
    const known = writer.stream(id);
    if (known) {
      const parts = firstAnswer(writer, id, request);
      return posted(known, [...writer.events(known, 0, parts.sealed.event.seq)], parts);
    }

    const stream = begin(writer, header);
    appendAll(writer, stream, entries, policy);
    // The answer's seal stands for the end, so the answer holds the caller's events and no others.
    // They share the entries' text, since a second copy of it would last until the answer is sent.
    const texts = new Map(entries.map(({ payloadHash, payload }) => [payloadHash, payload]));
    const stored = Array.from(writer.events(stream), (event) => ({
      ...event,
      payload: event.payload && (texts.get(event.payloadHash) ?? null),
    }));
    const survey = new Survey(stream, { payloads: true, endedAt });
    for (const event of stored) survey.follow(event);
    const { checkpoint, proof } = writer.proveLast();
    const parts = survey.seal(writer.signer, checkpoint, proof);
    appendAll(writer, stream, end, policy);
    writer.setCursor(answerName(id), JSON.stringify({ request, parts } satisfies Answer));
    return posted(stream, stored, parts);
  };
}

function posted(stream: Stream, events: StoredEvent[], parts: Parts): Posted {
  function* spell(): Generator<string> {
    for (const section of sectionsOf(stream, parts)) {
      if (typeof section === 'string') yield section;
      else for (const event of events) yield section(event);
    }
  }
  return { id: stream.name, spell };
}

/** The work returns how many events were new. */
export function prepareMore(recorder: Scribe, { id, session, events }: MoreEvents): Work<number> {
  const { policy } = recorder;
  const entries = entriesOf(recorder, id, events, new Date().toISOString());
  const header = session && headerOf(policy, id, session, entries);
  return (writer) => {
    const known = writer.stream(id);
    if (known && ownerOf(writer, known) !== 'api') throw taken(id);
    if (known && writer.cursor(answerName(id))) {
      throw new ShadowError('SESSION_SEALED', `the session ${id} was posted whole`, 'open another session');
    }
    const stream = known ?? (header && begin(writer, header));
    if (!stream)
      throw new ShadowError('NOT_FOUND', `there is no session ${id}`, 'send `session` too, to open it');
    return appendAll(writer, stream, entries, policy);
  };
}

function begin(writer: SessionWriter, header: Header): Stream {
  // A stream with the name of a group of traces would be counted in it.
  if (writer.isSession(header.session_id)) throw taken(header.session_id);
  return writer.create(header);
}

function appendAll(writer: Appender, stream: Stream, entries: Entry[], { pauses }: Policy): number {
  const [before, now] = [stream.length, new Date().toISOString()];
  for (const [index, entry] of entries.entries()) {
    const marked = stream.length > 0 ? entry : { ...entry, extensions: { ...entry.extensions, via: 'api' } };
    if (!writer.append(stream, marked)) checkRepeat(writer, stream, entry, index);
    else if (pauses.covering(undefined, now) || pauses.covering(undefined, entry.at)) {
      const hint = 'run `shadow resume`, and leave out what happened during the pause';
      throw new DetailedError('PAUSED', `events[${index}] came while recording was paused`, hint, { index });
    }
  }
  return stream.length - before;
}

function checkRepeat(writer: Appender, stream: Stream, { extensions }: Entry, index: number): void {
  const stored = parseObject(writer.extensionsByKey(stream, extensions.key as string) ?? '');
  if (stored?.posted === extensions.posted) return;
  const cause = `events[${index}] has the id of another event in this session`;
  throw new DetailedError('CONFLICT', cause, 'give each event its own id, and resend it unchanged', {
    index,
  });
}

function claimKey(writer: Appender, digest: string, id: string): void {
  const name = `idempotency/${digest}`;
  const claimed = writer.cursor(name);
  if (claimed === undefined) writer.setCursor(name, id);
  else if (claimed !== id) {
    throw new ShadowError('CONFLICT', 'this Idempotency-Key was used for another request', 'use a new key');
  }
}

function firstAnswer(writer: Appender, id: string, request: string): Parts {
  const stored = writer.cursor(answerName(id));
  if (stored === undefined) throw taken(id);
  const answer = JSON.parse(stored) as Answer;
  if (answer.request === request) return answer.parts;
  const hint = 'resend the first request unchanged, or use a new session_id and Idempotency-Key';
  throw new ShadowError('CONFLICT', `the session ${id} was posted before, with another body`, hint);
}

function taken(id: string): ShadowError {
  return new ShadowError('CONFLICT', `the session ${id} is recorded another way`, 'use another session id');
}
