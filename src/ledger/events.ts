// Reads stored events.
import type { Link } from '../evidence/chain.ts';
import { matchesPayload } from '../evidence/payloads.ts';
import type { Json } from '../json.ts';
import type { Ledger } from './ledger.ts';
import type { SqlValue } from './sqlite.ts';
import type { Stream } from './streams.ts';
import { Tampering } from './tampering.ts';

export interface StoredEvent {
  /** Its place in the whole ledger. */
  leaf: number;
  stream: number;
  seq: number;
  type: string;
  at: string;
  actor: string;
  /** Canonical JSON, exactly as it was hashed. */
  extensions: string;
  payloadHash: string;
  hash: string;
  payload: string | null;
  /** In a team's database: that its payload was erased, or has not been sent. */
  mayLackPayload?: boolean;
}

type Row = [number, number, number, string, string, string, string, string, string, string | null];

/** `clauses` follow FROM, with `?` for each value. Rows are read one at a time, so memory stays flat. */
export function* selectEvents(
  ledger: Ledger,
  clauses: string,
  ...values: SqlValue[]
): Generator<StoredEvent> {
  const query = `
    SELECT leaf, stream, seq, type, at, actor, extensions, lower(hex(payload_hash)), lower(hex(hash)), text
    FROM events LEFT JOIN payloads USING (leaf) ${clauses}`;
  for (const row of ledger.rows<Row>(query, ...values)) {
    const [leaf, stream, seq, type, at, actor, extensions, payloadHash, hash, payload] = row;
    yield { leaf, stream, seq, type, at, actor, extensions, payloadHash, hash, payload };
  }
}

export function eventsOf(ledger: Ledger, stream: Pick<Stream, 'id'>): Generator<StoredEvent> {
  return selectEvents(ledger, 'WHERE stream = ? ORDER BY seq', stream.id);
}

export function eventAt(ledger: Ledger, leaf: number): StoredEvent | undefined {
  return [...selectEvents(ledger, 'WHERE leaf = ?', leaf)][0];
}

/** Null where the payload was withheld or erased. */
export function dataOf({ payload }: Pick<StoredEvent, 'payload'>): Json {
  return payload === null ? null : (JSON.parse(payload) as { data: Json }).data;
}

/** For text that is shown without a proof. It finds damage or an edit to the payload; `verify` finds the rest. */
export function checkedDataOf(event: Pick<StoredEvent, 'leaf' | 'payload' | 'payloadHash'>): Json {
  if (event.payload === null || matchesPayload(event.payload, event.payloadHash)) return dataOf(event);
  throw new Tampering('payload_changed', `the payload of entry ${event.leaf} was changed`);
}

export function linkOf({ seq, at, type, actor, payloadHash }: StoredEvent, previous: string): Link {
  return { seq, ts_utc: at, event_type: type, actor, payload_hash: payloadHash, prev_hash: previous };
}
