// Stores sessions that programs post, whole or a piece at a time, so that a retry changes nothing.
import { randomBytes } from 'node:crypto';
import { sha256 } from '#crypto';
import { DetailedError, ShadowError } from '../../error.ts';
import type { Header } from '../../evidence/format.ts';
import type { Entry } from '../../ledger/appender.ts';
import { readCursor, writeCursor } from '../../ledger/cursors.ts';
import { exportStream, type Parts } from '../../ledger/export.ts';
import { advance } from '../../ledger/indexes.ts';
import type { Stream } from '../../ledger/streams.ts';
import type { Writer } from '../../ledger/writer.ts';
import { ownerOf } from '../owner.ts';
import type { Policy } from '../policy.ts';
import type { Recorder } from '../recorder.ts';
import { sessionsIndex } from '../sessions-index.ts';
import { canonicalOf, entriesOf, headerOf } from './entries.ts';
import type { MoreEvents, WholeSession } from './request.ts';

/** The part that needs the lock. It may run more than once, and changes only the ledger. */
type Work<Result> = (writer: Writer) => Result;

/** What is kept of the first answer. The events and payloads are read from the stream, so erasure reaches them. */
interface Answer {
  request: string;
  parts: Parts;
}

const answerName = (id: string): string => `posted/${id}`;

export function prepareWhole(
  recorder: Recorder,
  input: WholeSession,
): Work<{ stream: Stream; parts: Parts }> {
  const { ledger, policy } = recorder;
  const { session, events, idempotencyKey: key } = input;
  const id = session.session_id ?? (key ? sha256(key).slice(0, 32) : randomBytes(32).toString('hex'));
  const now = new Date().toISOString();
  const entries = entriesOf(recorder, id, events, now);
  const header = headerOf(policy, id, session, entries);
  const spelt = events.map((event, i) => entries[i]?.extensions.posted ?? canonicalOf(event));
  const request = ledger.digest(id + canonicalOf(session) + spelt.join(''));

  const last = entries.at(-1) as Entry;
  const latest = [header.session_started_at_utc, ...entries.map(({ at }) => at)].sort().at(-1) as string;
  const endsItself = last.type === 'session_end' && last.at === latest;
  const endedAt = endsItself || latest > now ? latest : now;
  const end = endsItself
    ? []
    : entriesOf(recorder, id, [{ event_type: 'session_end', actor: 'system' }], endedAt);

  return (writer) => {
    if (key) claimKey(writer, key, id);
    const known = writer.stream(id);
    if (known) return { stream: known, parts: firstAnswer(writer, id, request) };

    const stream = begin(writer, header);
    appendAll(writer, stream, entries, policy);
    writer.finish();
    // The answer's seal stands for the end, so the answer holds the caller's events and no others.
    const { parts } = exportStream(ledger, stream, { payloads: true, endedAt });
    appendAll(writer, stream, end, policy);
    writeCursor(ledger, answerName(id), JSON.stringify({ request, parts } satisfies Answer));
    return { stream, parts };
  };
}

/** The work returns how many events were new. */
export function prepareMore(recorder: Recorder, { id, session, events }: MoreEvents): Work<number> {
  const { ledger, policy } = recorder;
  const entries = entriesOf(recorder, id, events, new Date().toISOString());
  const header = session && headerOf(policy, id, session, entries);
  return (writer) => {
    const known = writer.stream(id);
    if (known && ownerOf(writer, known) !== 'api') throw taken(id);
    if (known && readCursor(ledger, answerName(id))) {
      throw new ShadowError('SESSION_SEALED', `the session ${id} was posted whole`, 'open another session');
    }
    const stream = known ?? (header && begin(writer, header));
    if (!stream)
      throw new ShadowError('NOT_FOUND', `there is no session ${id}`, 'send `session` too, to open it');
    return appendAll(writer, stream, entries, policy);
  };
}

function begin(writer: Writer, header: Header): Stream {
  const id = header.session_id;
  // A group of traces has an id but no stream, and a stream of that name would be counted in it.
  while (advance(writer, sessionsIndex) < writer.size);
  if (writer.ledger.sql('SELECT 1 FROM session_streams WHERE session = ?').get(id)) throw taken(id);
  return writer.create(header);
}

function appendAll(writer: Writer, stream: Stream, entries: Entry[], { pauses }: Policy): number {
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

function checkRepeat({ ledger }: Writer, stream: Stream, { extensions }: Entry, index: number): void {
  const stored = ledger
    .sql<{ posted: string }>(
      "SELECT extensions ->> 'posted' AS posted FROM events WHERE stream = ? AND extensions ->> 'key' = ?",
    )
    .get(stream.id, extensions.key as string);
  if (stored?.posted === extensions.posted) return;
  const cause = `events[${index}] has the id of another event in this session`;
  throw new DetailedError('CONFLICT', cause, 'give each event its own id, and resend it unchanged', {
    index,
  });
}

function claimKey({ ledger }: Writer, key: string, id: string): void {
  const name = `idempotency/${ledger.digest(key)}`;
  const claimed = readCursor(ledger, name);
  if (claimed === undefined) writeCursor(ledger, name, id);
  else if (claimed !== id) {
    throw new ShadowError('CONFLICT', 'this Idempotency-Key was used for another request', 'use a new key');
  }
}

function firstAnswer({ ledger }: Writer, id: string, request: string): Parts {
  const stored = readCursor(ledger, answerName(id));
  if (stored === undefined) throw taken(id);
  const answer = JSON.parse(stored) as Answer;
  if (answer.request === request) return answer.parts;
  const hint = 'resend the first request unchanged, or use a new session_id and Idempotency-Key';
  throw new ShadowError('CONFLICT', `the session ${id} was posted before, with another body`, hint);
}

function taken(id: string): ShadowError {
  return new ShadowError('CONFLICT', `the session ${id} is recorded another way`, 'use another session id');
}
