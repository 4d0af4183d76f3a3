// Turns one event into a bundle of its own, which shows nothing of the session's other events.
import { Chain, hashLink, toEvent } from '../evidence/chain.ts';
import { type Bundle, type Header, SPEC_VERSION } from '../evidence/format.ts';
import { fingerprint } from '../evidence/public-key.ts';
import { anchorsCovering } from './anchoring/kept-anchors.ts';
import { linkOf, type StoredEvent, selectEvents } from './events.ts';
import type { Export } from './export.ts';
import type { Ledger } from './ledger.ts';
import { proveEvent } from './prove.ts';
import { seal } from './seal.ts';
import { missingEvent } from './stream-check.ts';
import type { Stream } from './streams.ts';

/** Call it inside `ledger.read`. */
export function discloseEvent(
  ledger: Ledger,
  stream: Stream,
  seq: number,
  withPayload: boolean,
): Omit<Export, 'parts'> {
  const event = storedAt(ledger, stream, seq);
  const disclosure = {
    session_id: stream.name,
    seq,
    leaf_index: event.leaf,
    ...proveEvent(ledger, stream, event),
  };
  // Under the session's own id, it would look like a second history of the session.
  const header = { ...(JSON.parse(stream.header) as Header), session_id: `${stream.name}:event-${seq}` };
  const chain = new Chain(header);
  const link = { ...linkOf(event, chain.head), seq: 0 };
  chain.push(hashLink(link, event.extensions));

  const payload = withPayload ? event.payload : null;
  const omitted: [number, number][] = payload === null ? [[0, 0]] : [];
  const keyId = fingerprint(ledger.signer.publicKey);
  const terms = { ended_at_utc: null, key_id: keyId, omitted, payload_refs: {}, disclosure };
  const sealed = seal(chain, header, terms, ledger.signer);
  const { checkpoint, leaf_index, proof } = disclosure;
  const own = { kind: 'custom', type: 'shadow-log-inclusion', batch_root: sealed.batchRoot } as const;
  const bundle: Bundle = {
    bundle_version: 1,
    spec_version: SPEC_VERSION,
    header,
    events: [toEvent(link, JSON.parse(event.extensions), payload === null ? null : undefined), sealed.event],
    payloads: [payload, sealed.payload],
    batch_root: sealed.batchRoot,
    signatures: [sealed.signature],
    external_anchors: anchorsCovering(ledger, { ...own, checkpoint, leaf_index, proof }, event.hash),
  };
  const text = [`${JSON.stringify(bundle, null, 1)}\n`];
  return { complete: false, events: 2, batchRoot: sealed.batchRoot, text };
}

export function storedAt(ledger: Ledger, { id, name }: Stream, seq: number): StoredEvent {
  const [event] = [...selectEvents(ledger, 'WHERE stream = ? AND seq = ?', id, seq)];
  if (event) return event;
  throw missingEvent(name, seq);
}
