// What callers hand to a session, checked and made fit to record before anything is changed.
import { type KeyObject, randomBytes } from 'node:crypto';
import { ShadowError } from '../../error.ts';
import {
  ACTORS,
  type Actor,
  canonicalize,
  EVENT_TYPES,
  type EventType,
  type Header,
} from '../../evidence/index.ts';
import { isObject } from '../../json.ts';
import { now } from '../../now.ts';
import { redact, redactText } from '../../redact/index.ts';
import { commit, type Payload, toPlainJson } from '../capture.ts';
import { schemaVersions } from '../seal.ts';
import type { Store } from './journal.ts';

/** PEM text or a KeyObject. */
export type Key = string | Buffer | KeyObject;

export interface SessionOptions {
  agent: { name: string; version: string; identity_ref?: string | null };
  models?: readonly { model_id: string; provider?: string | null; sampling_params_hash?: string | null }[];
  environmentFingerprint: { os: string; node_version: string; hostname_hash?: string | null };
  keyId: string;
  privateKey: Key;
  sessionId?: string;
  startedAtUtc?: string | Date;
  signingAlgorithm?: 'ed25519';
  attestCoreVersion?: string;
  store?: Store;
}

export interface EventInput {
  event_type: EventType;
  actor: Actor;
  /** Any value. It is converted to JSON, redacted and salted. */
  payload?: unknown;
  /** Where the payload is kept elsewhere, or null to keep nothing but its hash. */
  payload_ref?: string | null;
  /** Ids, names and numbers, which stay in the event when its payload is erased. */
  extensions?: object;
  ts_utc?: string | Date;
}

/** An event that lacks only its place in the chain. */
export interface Draft {
  type: string;
  actor: string;
  time: string | undefined;
  payload: Payload;
  ref: string | null | undefined;
  /** Canonical text. */
  extensions: string;
}

export function headerFrom(options: SessionOptions): Header {
  const { agent, environmentFingerprint: environment } = options;
  const models = options.models ?? [];
  if (!Array.isArray(models)) throw invalid('models', 'an array', models);
  if ((options.signingAlgorithm ?? 'ed25519') !== 'ed25519') {
    throw invalid('signingAlgorithm', '"ed25519"', options.signingAlgorithm);
  }
  return {
    session_id: optionalText('sessionId', options.sessionId) ?? randomBytes(32).toString('hex'),
    session_started_at_utc: optionalTime('startedAtUtc', options.startedAtUtc) ?? now(),
    session_ended_at_utc: null,
    agent: {
      name: text('agent.name', agent?.name),
      version: text('agent.version', agent?.version),
      identity_ref: optionalText('agent.identity_ref', agent.identity_ref) ?? null,
    },
    models: models.map((model, i) => ({
      model_id: text(`models[${i}].model_id`, model?.model_id),
      provider: optionalText(`models[${i}].provider`, model.provider) ?? null,
      sampling_params_hash:
        optionalText(`models[${i}].sampling_params_hash`, model.sampling_params_hash) ?? null,
    })),
    environment_fingerprint: {
      os: text('environmentFingerprint.os', environment?.os),
      node_version: text('environmentFingerprint.node_version', environment?.node_version),
      hostname_hash: optionalText('environmentFingerprint.hostname_hash', environment.hostname_hash) ?? null,
    },
    schema_versions: schemaVersions(optionalText('attestCoreVersion', options.attestCoreVersion)),
  };
}

export function draftFrom(event: EventInput): Draft {
  if (typeof event !== 'object' || event === null) throw invalid('the event', 'an object', event);
  const { event_type: type, actor, payload_ref: ref } = event;
  if (!EVENT_TYPES.includes(type)) throw unknown('event_type', type, EVENT_TYPES);
  if (!ACTORS.includes(actor)) throw unknown('actor', actor, ACTORS);
  return {
    type,
    actor,
    time: optionalTime('ts_utc', event.ts_utc),
    payload: commit(redact(toPlainJson(event.payload ?? {}))),
    ref: ref === undefined || ref === null ? ref : redactText(text('payload_ref', ref)),
    extensions: extensionsFrom(event.extensions),
  };
}

function extensionsFrom(value: unknown): string {
  if (value === undefined || value === null) return '{}';
  const plain = toPlainJson(value);
  if (!isObject(plain)) throw invalid('extensions', 'an object', plain);
  return canonicalize(redact(plain));
}

export function checkStore(store: Store): Store {
  if (typeof store?.appendLine === 'function' && typeof store.readLines === 'function') return store;
  throw invalid('store', 'an object with appendLine and readLines', store);
}

export function text(name: string, value: unknown): string {
  if (typeof value === 'string' && value !== '') return value.toWellFormed();
  throw invalid(name, 'a string that is not empty', value);
}

export function optionalText(name: string, value: unknown): string | undefined {
  return value === undefined || value === null ? undefined : text(name, value);
}

const ISO_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d{1,12})?)?(Z|[+-]\d\d:?\d\d)$/;

/** Text is kept exactly as it was written, since a Date would drop what is finer than a millisecond. */
export function optionalTime(name: string, value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  const time = value instanceof Date ? value.toJSON() : value;
  if (typeof time === 'string' && ISO_TIME.test(time) && !Number.isNaN(Date.parse(time))) return time;
  throw invalid(name, 'an ISO 8601 time with its zone, such as 2027-01-31T09:30:00Z', time);
}

export function invalid(name: string, expected: string, value: unknown): ShadowError {
  const message = value === undefined ? `${name} is required` : `${name} cannot be ${describe(value)}`;
  return new ShadowError('INPUT_INVALID', message, `pass ${expected}`);
}

function unknown(name: string, value: unknown, allowed: readonly string[]): ShadowError {
  return new ShadowError(
    'INPUT_INVALID',
    `unknown ${name} ${describe(value)}`,
    `use one of ${allowed.join(', ')}`,
  );
}

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(redactText(value).slice(0, 80));
  if (Array.isArray(value)) return 'an array';
  if (typeof value === 'function') return 'a function';
  return isObject(value) ? 'this object' : String(value);
}
