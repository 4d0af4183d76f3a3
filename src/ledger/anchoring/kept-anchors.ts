// Anchors of checkpoints, kept as events so that later exports can carry them.
import type { LogAnchor } from '../../evidence/anchors.ts';
import { parseCheckpoint } from '../../evidence/checkpoint.ts';
import type { JsonObject } from '../../json.ts';
import { selectEvents } from '../events.ts';
import type { Ledger } from '../ledger.ts';
import { appendOwn, eventsOfKind } from '../own-streams.ts';
import { OF_KIND } from '../schema.ts';
import { proveLeaf } from '../tree.ts';
import type { Writer } from '../writer.ts';
import { cosignedAfter } from './kept-cosignatures.ts';

type Kept = { witness: string; checkpoint: string; size: number; anchor: JsonObject };

/** All of it goes in the extensions: it holds no free text, and must outlive erasure. */
export function keepAnchor(writer: Writer, kept: Kept): void {
  appendOwn(writer, 'anchors', { type: 'anchor.checkpoint', actor: 'system', extensions: kept });
}

/** From each witness, its first anchor that covers the event which `own` proves, with the proof that leads there. */
export function anchorsCovering(ledger: Ledger, own: LogAnchor, hash: string): LogAnchor[] {
  const leaf = own.leaf_index;
  const firsts = `
    SELECT min(leaf) FROM events WHERE ${OF_KIND} AND leaf > ? AND extensions ->> 'size' > ?
    GROUP BY extensions ->> 'witness', extensions ->> '$.anchor.kind'`;
  const after = Math.max(leaf, lastNewKey(ledger));
  const byCheckpoint = new Map<string, JsonObject[] | undefined>();
  for (const { extensions } of selectEvents(
    ledger,
    `WHERE leaf IN (${firsts}) ORDER BY leaf`,
    'anchor',
    after,
    leaf,
  )) {
    const { checkpoint, anchor } = JSON.parse(extensions) as Kept;
    byCheckpoint.set(checkpoint, [...(byCheckpoint.get(checkpoint) ?? []), anchor]);
  }
  for (const note of cosignedAfter(ledger, after)) byCheckpoint.set(note, undefined);
  return Array.from(byCheckpoint, ([checkpoint, anchors]) => ({
    ...own,
    checkpoint,
    proof: proveLeaf(ledger, leaf, hash, parseCheckpoint(checkpoint)),
    ...(anchors && { anchors }),
  }));
}

/** The leaf of the last restore under a new key. No chain leads from the key of earlier checkpoints, so they would fail. */
function lastNewKey(ledger: Ledger): number {
  const restores = [...eventsOfKind(ledger, 'restore')];
  return restores.findLast(({ extensions }) => JSON.parse(extensions).new_key)?.leaf ?? 0;
}
