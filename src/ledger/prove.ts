import type { DisclosureTerms } from '../evidence/format.ts';
import { erasedIn } from './erasure/erasures.ts';
import { type StoredEvent, selectEvents } from './events.ts';
import type { Ledger } from './ledger.ts';
import { checkAlone, StreamCheck } from './stream-check.ts';
import type { Stream } from './streams.ts';
import { proveLeaf } from './tree.ts';

type Proof = Pick<DisclosureTerms, 'prev_hash' | 'proof' | 'checkpoint'>;

/** `proof` leads from the leaf of the event's `hash` to the checkpoint's root. */
export type EventProof = Proof & { hash: string; leaf_index: number };

/** Throws unless this one event, with its payload, is under the latest checkpoint. Its cost is logarithmic. */
export function proveEvent(ledger: Ledger, stream: Stream, event: StoredEvent): Proof {
  const [before] = [...selectEvents(ledger, 'WHERE stream = ? AND seq = ?', stream.id, event.seq - 1)];
  const head = checkAlone(new StreamCheck(stream, erasedIn(ledger)), event, before);
  const tip = ledger.tip();
  return {
    prev_hash: head,
    proof: proveLeaf(ledger, event.leaf, event.hash, tip.checkpoint),
    // A caller that only checks must work even where the note cannot be given out.
    get checkpoint(): string {
      return tip.note;
    },
  };
}
