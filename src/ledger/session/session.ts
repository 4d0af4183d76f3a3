// Records one session from code and seals it as a bundle. docs/library.md is the reference.
import { ShadowError } from '../../error.ts';
import { type Bundle, type EvidenceEvent, hashLink, type Signer, toEvent } from '../../evidence/index.ts';
import { entryLines, headerLine, LineReader, sealLine } from '../../evidence/session-lines.ts';
import { NO_EXTENSIONS, type Session, SessionLog } from '../../evidence/session-log.ts';
import { now } from '../../now.ts';
import { signerFrom } from '../keys/signer.ts';
import { endingOf } from './ending.ts';
import {
  checkStore,
  draftFrom,
  type EventInput,
  headerFrom,
  invalid,
  type Key,
  optionalText,
  optionalTime,
  type SessionOptions,
  text,
} from './input.ts';
import { type Append, type Journal, openJournal, type Store } from './journal.ts';

export interface SealOptions {
  endedAtUtc?: string | Date;
  /** Seals as partial, unless the last event is `session_end`. */
  omitSessionEnd?: boolean;
}

interface State {
  log: SessionLog;
  signer: Signer;
  keyId: string;
  stored: { journal: Journal; reader: LineReader } | undefined;
}

/** Kept apart from the session, so that a caller can neither change it nor log the key by accident. */
const states = new WeakMap<Session, State>();

export function createSession(options: SessionOptions): Session {
  if (!options)
    throw invalid('the options', 'an agent, an environmentFingerprint, a keyId and a privateKey', options);
  const log = new SessionLog(headerFrom(options));
  const keyId = text('keyId', options.keyId);
  const signer = signerFrom(options.privateKey);
  const journal = options.store && openJournal(checkStore(options.store));
  journal?.update((lines, append) => {
    if (lines.length > 0) {
      throw new ShadowError(
        'STORE_INVALID',
        'the store is not empty',
        'continue its session with recoverSession',
      );
    }
    append([headerLine(log.header)]);
  });
  return register({ log, signer, keyId, stored: journal && { journal, reader: new LineReader(log) } });
}

/** Reads a session back from its store, which it does not change. Throws if the store was edited. */
export function recoverSession(options: { store: Store; privateKey: Key; keyId?: string }): Session {
  const journal = openJournal(checkStore(options?.store));
  const signer = signerFrom(options.privateKey);
  const keyId = optionalText('keyId', options.keyId) ?? 'recovered';
  const reader = new LineReader();
  const lines = journal.read();
  reader.read(lines);
  if (!reader.log) {
    const cause = lines.length === 0 ? 'the store is empty: it has no whole line' : 'the store has no header';
    throw new ShadowError('STORE_INVALID', cause, 'check its path, or start with createSession');
  }
  return register({ log: reader.log, signer, keyId, stored: { journal, reader } });
}

/** Returns once the store has the event. If it throws, the event is not in the session. */
export function appendEvent(session: Session, input: EventInput): Readonly<EvidenceEvent> {
  const state = stateOf(session);
  const draft = draftFrom(input);
  return whileOpen(state, (log, append) => {
    const link = {
      seq: log.chain.length,
      ts_utc: draft.time ?? now(),
      event_type: draft.type,
      actor: draft.actor,
      payload_hash: draft.payload.hash,
      prev_hash: log.chain.head,
    };
    const event = toEvent(
      link,
      draft.extensions === '{}' ? NO_EXTENSIONS : JSON.parse(draft.extensions),
      draft.ref,
    );
    const payload = draft.ref === null ? null : draft.payload.text;
    append?.(entryLines({ event, payload }));
    log.chain.push(hashLink(link, draft.extensions));
    log.add(event, payload);
    return event;
  });
}

export function sealSession(session: Session, options?: SealOptions): Bundle {
  const state = stateOf(session);
  const endedAt = optionalTime('endedAtUtc', options?.endedAtUtc);
  return whileOpen(state, (log, append) => {
    const isPartial = options?.omitSessionEnd && log.events.at(-1)?.event_type !== 'session_end';
    return close(state, isPartial ? null : (endedAt ?? now()), append);
  });
}

/** Seals a session that did not reach its end, such as one recovered after a crash. */
export function sealPartialBundle(session: Session, options?: { keyId?: string }): Bundle {
  const state = stateOf(session);
  const keyId = optionalText('keyId', options?.keyId) ?? state.keyId;
  return whileOpen(state, (_, append) => close({ ...state, keyId }, null, append));
}

/** The bundle of a session that is sealed already, such as one recovered from a sealed store. */
export function sealedBundle(session: Session): Bundle {
  const { log } = stateOf(session);
  if (log.closing) return log.bundle(log.closing);
  throw new ShadowError(
    'INPUT_INVALID',
    'the session is not sealed',
    'call sealSession or sealPartialBundle',
  );
}

export function signerOf(session: Session): Signer {
  return stateOf(session).signer;
}

function close({ log, keyId, signer }: State, endedAt: string | null, append?: Append): Bundle {
  if (endedAt === null && log.events.length === 0) {
    throw new ShadowError(
      'INPUT_INVALID',
      'the session has no events to seal as partial',
      'append one first',
    );
  }
  const { last, closing } = endingOf(log, endedAt, keyId, signer);
  append?.([...(last ? entryLines(last) : []), sealLine(closing)]);
  if (last) log.add(last.event, last.payload);
  log.close(closing);
  return log.bundle(closing);
}

/** Runs `change` as the store's only writer, after taking in what other writers have added. */
function whileOpen<T>({ log, stored }: State, change: (log: SessionLog, append?: Append) => T): T {
  if (!stored || log.closing) return change(stillOpen(log));
  return stored.journal.update((unseen, append) => {
    stored.reader.read(unseen);
    return change(stillOpen(log), append);
  });
}

function stillOpen(log: SessionLog): SessionLog {
  if (!log.closing) return log;
  throw new ShadowError('SESSION_SEALED', 'the session is already sealed', 'sealedBundle gives its bundle');
}

function register(state: State): Session {
  states.set(state.log.view, state);
  return state.log.view;
}

function stateOf(session: Session): State {
  const state = states.get(session);
  if (state) return state;
  throw invalid('session', 'what createSession or recoverSession returned', session);
}
