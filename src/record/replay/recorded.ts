// One event and its payload, read without trusting the shape of either. docs/events.md has the vocabulary.
import { matchesPayload } from '../../evidence/payloads.ts';
import { isObject, type Json, type JsonObject } from '../../json.ts';
import type { StoredEvent } from '../../ledger/events.ts';

/** A payload nested deeper than this is shown as its text. */
const MAX_DEPTH = 128;

export interface Recorded {
  /** Its place in the stream. Unlike `seq`, this is right in a damaged bundle too. */
  position: number;
  /** Empty when the event names no type. */
  type: string;
  actor: Json | undefined;
  /** Milliseconds since 1970. */
  time: number | undefined;
  extensions: JsonObject;
  /** The payload without its salt. Absent when the payload is. */
  data: Json | undefined;
  /** Its stored payload is not the one that was hashed. */
  isChanged?: true;
  raw: { event: Json; payload: Json | undefined };
}

export type Stored = Recorded & { leaf: number };

/** For an event that is listed, while its payload is not yet read. */
export const NO_RAW = { event: null, payload: undefined };
export const UNREAD = {};

export interface Edit {
  path: string;
  old: string | null;
  new: string | null;
}

export function toRecorded(position: number, event: Json, payloadText: unknown): Recorded {
  const { event_type: type, actor, ts_utc: stamp, extensions } = members(event);
  const payload = typeof payloadText === 'string' ? parse(payloadText) : undefined;
  const isSalted = isObject(payload) && Object.keys(payload).join() === 'data,salt';
  return {
    position,
    type: typeof type === 'string' ? type : '',
    actor,
    time: timeOf(stamp),
    extensions: members(extensions),
    data: isSalted ? payload.data : payload,
    raw: { event, payload },
  };
}

export function toStored(stored: StoredEvent): Stored {
  const { leaf, seq, at, type, actor, extensions, payloadHash, payload } = stored;
  const event = {
    seq,
    ts_utc: at,
    event_type: type,
    actor,
    payload_hash: payloadHash,
    extensions: JSON.parse(extensions),
  };
  const isChanged = payload !== null && !matchesPayload(payload, payloadHash);
  return { ...toRecorded(seq, event, payload), leaf, ...(isChanged && { isChanged }) };
}

/** Only a time that names its zone: any other would depend on where the reader sits. */
export function timeOf(stamp: unknown): number | undefined {
  const isZoned = typeof stamp === 'string' && /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:?\d\d)$/.test(stamp);
  const time = isZoned ? Date.parse(stamp) : Number.NaN;
  return Number.isNaN(time) ? undefined : time;
}

export function members(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** Absent unless every edit is well formed, so that a malformed list can be shown as it is. */
export function editsOf({ type, data }: Recorded): Edit[] | undefined {
  const { edits } = members(data);
  return type === 'tool_call' && Array.isArray(edits) && edits.every(isEdit) ? edits : undefined;
}

export function flagsOf({ extensions: { flags } }: Recorded): JsonObject[] {
  return Array.isArray(flags) ? flags.map(members) : [];
}

export function isSeal({ type, extensions }: Recorded): boolean {
  return (type === 'session_end' || type === 'seal.partial') && isObject(extensions.seal);
}

function isEdit(edit: Json): edit is Edit & JsonObject {
  const { path, old, new: replacement } = members(edit);
  return (
    typeof path === 'string' && [old, replacement].every((side) => side === null || typeof side === 'string')
  );
}

function parse(text: string): Json {
  try {
    const value: Json = JSON.parse(text);
    return fitsDepth(value, MAX_DEPTH) ? value : text;
  } catch {
    // A payload is whatever text was hashed, and another writer's need not be JSON.
    return text;
  }
}

function fitsDepth(value: Json, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return levels > 0 && Object.values(value).every((inner) => fitsDepth(inner, levels - 1));
}

export function tokensIn(tokens: Json | undefined): number {
  return Object.values(members(tokens)).reduce<number>((sum, amount) => sum + (Number(amount) || 0), 0);
}
