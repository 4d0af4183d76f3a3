// The least that any writer of this format must do, for library-worker.js: salt and hash each payload, hash each link,
// and hash both again to verify. It validates, sorts, redacts, escapes, copies and signs nothing.
import { hash, randomBytes } from 'node:crypto';

const SALTS = 256;
let salts = '';

const hashLink = (event) =>
  hash(
    'sha256',
    `{"actor":"${event.actor}","event_type":"${event.event_type}","extensions":{},"payload_hash":"${event.payload_hash}",` +
      `"prev_hash":"${event.prev_hash}","seq":${event.seq},"ts_utc":"${event.ts_utc}"}`,
  );

export function createSession() {
  return { events: [], payloads: [], head: '', at: new Date().toISOString() };
}

export function appendEvent(session, { event_type, actor, payload }) {
  const seq = session.events.length;
  if (seq % SALTS === 0) salts = randomBytes(16 * SALTS).toString('hex');
  const text = `{"data":${JSON.stringify(payload)},"salt":"${salts.substr(32 * (seq % SALTS), 32)}"}`;
  const payload_hash = hash('sha256', text);
  const event = { seq, ts_utc: session.at, event_type, actor, payload_hash, prev_hash: session.head };
  session.events.push(event);
  session.payloads.push(text);
  session.head = hashLink(event);
}

export function sealSession(session) {
  appendEvent(session, { event_type: 'session_end', actor: 'system', payload: {} });
  return session;
}

export function verifyBundle({ events, payloads, head }) {
  const holds = (event, seq) =>
    hash('sha256', payloads[seq]) === event.payload_hash &&
    hashLink(event) === (events[seq + 1]?.prev_hash ?? head);
  return { ok: events.every(holds) };
}
