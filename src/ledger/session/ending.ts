// Works out how a session ends, without changing it.
import { sha256 } from '#crypto';
import {
  canonicalize,
  defaultPayloadRef,
  hashLink,
  isHardened,
  type SealTerms,
  type Signer,
  toEvent,
} from '../../evidence/index.ts';
import { addToRanges } from '../../evidence/ranges.ts';
import type { Closing, Entry, SessionLog } from '../../evidence/session-log.ts';
import { now } from '../../now.ts';
import { seal, signRoot } from '../seal.ts';

export interface Ending {
  last?: Entry;
  closing: Closing;
}

/** A null `endedAt` makes the seal partial. */
export function endingOf(log: SessionLog, endedAt: string | null, keyId: string, signer: Signer): Ending {
  if (!isHardened(log.header)) return plainEnding(log, endedAt, keyId, signer);
  const terms = { ended_at_utc: endedAt, key_id: keyId, ...payloadTerms(log) };
  const { event, payload, batchRoot, signature } = seal(log.chain, log.header, terms, signer);
  return {
    last: { event, payload },
    closing: { batch_root: batchRoot, signatures: [signature], session_ended_at_utc: endedAt },
  };
}

function payloadTerms({ events }: SessionLog): Pick<SealTerms, 'omitted' | 'payload_refs'> {
  const omitted: [number, number][] = [];
  const refs: Record<string, string> = {};
  for (const { seq, payload_ref: ref, payload_hash: hash } of events) {
    if (ref === null) {
      addToRanges(omitted, seq);
    } else if (ref !== defaultPayloadRef(hash)) {
      refs[seq] = ref;
    }
  }
  return { omitted, payload_refs: refs };
}

/** A store that another writer began has no profile in its header, so it ends as plain v1 does. */
function plainEnding(log: SessionLog, endedAt: string | null, keyId: string, signer: Signer): Ending {
  const close = (root: string): Closing => ({
    batch_root: root,
    signatures: [signRoot(root, signer, keyId, now())],
    session_ended_at_utc: endedAt,
  });
  const { chain, header, events } = log;
  if (endedAt === null || events.at(-1)?.event_type === 'session_end')
    return { closing: close(chain.root()) };

  const duration = Date.parse(endedAt) - Date.parse(header.session_started_at_utc);
  const payload = canonicalize({
    event_count: chain.length,
    session_duration_ms: Number.isNaN(duration) ? null : duration,
  });
  const link = {
    seq: chain.length,
    ts_utc: endedAt,
    event_type: 'session_end',
    actor: 'system',
    payload_hash: sha256(payload),
    prev_hash: chain.head,
  };
  return { last: { event: toEvent(link, {}), payload }, closing: close(chain.root(hashLink(link, '{}'))) };
}
