// Reads from the ledger what is to leave the machine, a bounded part at a time. Only here is a payload let out.
import { signCheckpoint } from '../../evidence/checkpoint.ts';
import { checkConsistency, rootOf } from '../../evidence/merkle.ts';
import { asString, parseObject } from '../../json.ts';
import { proveExtension } from '../../ledger/anchoring/cosign.ts';
import { type StoredEvent, selectEvents } from '../../ledger/events.ts';
import type { Ledger, Tip } from '../../ledger/ledger.ts';
import type { Leaf } from '../../ledger/postgres/batch.ts';
import type { LatePayload } from '../../ledger/postgres/payloads.ts';
import { OWN_PREFIX } from '../../ledger/streams.ts';
import { Tampering } from '../../ledger/tampering.ts';
import { readNode } from '../../ledger/tree.ts';
import { type Sharing, sharesProject } from './enrolment.ts';
import { MAX_LINES, type Position, type Push } from './protocol.ts';

/** Characters. A larger event goes alone. */
const BATCH_LENGTH = 900_000;
/** For the fields that are not counted. */
const LINK_LENGTH = 200;
/** Within the 16 MiB that a server takes. A session's payloads are cut to far less when they are recorded. */
const MAX_PAYLOAD_BYTES = 15 * 1024 * 1024;

interface Source {
  name: string;
  header: string;
  isShared: boolean;
}

/** It remembers streams by their rows, so use it for one transaction. */
class Outbox {
  readonly #sources = new Map<number, Source>();
  #length = 0;

  constructor(
    private readonly ledger: Ledger,
    private readonly sharing: Sharing,
    private readonly warn: (text: string) => void,
  ) {}

  /** Undefined once the batch is full. */
  take(event: StoredEvent): Leaf | undefined {
    const { name, header, isShared } = this.#sourceOf(event.stream);
    let payload = isShared ? event.payload : null;
    const isTooLarge = payload !== null && Buffer.byteLength(payload) > MAX_PAYLOAD_BYTES;
    if (isTooLarge) payload = null;
    const own = event.seq === 0 ? header : undefined;
    const length = LINK_LENGTH + event.extensions.length + (payload?.length ?? 0) + (own?.length ?? 0);
    if (this.#length > 0 && this.#length + length > BATCH_LENGTH) return undefined;
    this.#length += length;
    if (isTooLarge) this.warn(`event ${event.seq} of ${name} is over 15 MiB, so only its hash is sent`);
    return { ...event, stream: name, header: own, payload };
  }

  #sourceOf(id: number): Source {
    let source = this.#sources.get(id);
    if (source) return source;
    const row = this.ledger
      .sql<{ name: string; header: string; extensions: string }>(
        'SELECT name, header, extensions FROM streams JOIN events ON stream = id AND seq = 0 WHERE id = ?',
      )
      .get(id);
    if (!row) throw new Tampering('stream_changed', 'a session, or its first event, was removed');
    source = {
      ...row,
      isShared: isShared(this.sharing, row.name, asString(parseObject(row.extensions)?.project)),
    };
    this.#sources.set(id, source);
    return source;
  }
}

/** A project's own streams, such as its board, need both choices. Lessons are chosen apart, and leave only as shares. */
function isShared(sharing: Sharing, stream: string, project: string | undefined): boolean {
  if (!stream.startsWith(OWN_PREFIX)) return sharesProject(sharing, project);
  if (stream.startsWith(`${OWN_PREFIX}shared/`)) return true;
  if (stream.startsWith(`${OWN_PREFIX}memory/`)) return false;
  return sharing.own && (project === undefined || sharesProject(sharing, project));
}

/** What follows the server's position. `isLast` is that nothing follows that. */
export function nextPush(
  ledger: Ledger,
  { size, seen }: Position,
  sharing: Sharing,
  warn: (text: string) => void,
): Push & { isLast: boolean } {
  return ledger.read(() => {
    const tip = ledger.tip();
    const { size: end } = tip.checkpoint;
    // A ledger that has less than the server saw sends no events: its checkpoint is all there is to judge.
    const from = end < seen ? end : size;
    const outbox = new Outbox(ledger, sharing, warn);
    const leaves: Leaf[] = [];
    for (const event of selectEvents(ledger, 'WHERE leaf >= ? ORDER BY leaf LIMIT ?', from, MAX_LINES)) {
      const leaf = outbox.take(event);
      if (!leaf) break;
      if (event.leaf !== from + leaves.length)
        throw new Tampering('event_missing', `entry ${from + leaves.length} is gone`);
      leaves.push(leaf);
    }
    const to = from + leaves.length;
    if (to === from && to < end) throw new Tampering('event_missing', `entry ${from} is gone`);
    const proof =
      size < seen && seen <= end ? proveExtension(ledger, Math.min(to, seen), Math.max(to, seen)) : [];
    const checkpoint = signPrefix(ledger, tip, to);
    return { from, leaves, checkpoint, chain: ledger.signer.chain, seen, proof, isLast: to === end };
  });
}

/** Signs only a root that the latest checkpoint provably extends, or our key would launder an edit. */
function signPrefix(ledger: Ledger, { note, checkpoint }: Tip, size: number): string {
  if (size === checkpoint.size) return note;
  const prefix = { size, root: rootOf(0, size, (level, index) => readNode(ledger, level, index)) };
  if (checkConsistency(prefix, proveExtension(ledger, size, checkpoint.size), checkpoint)) {
    return signCheckpoint({ ...prefix, origin: checkpoint.origin }, ledger.signer);
  }
  throw new Tampering('tree_mismatch', `its first ${size} entries are not those that the checkpoint signs`);
}

/** Of the payloads that the server lacks, the first batch of those that may leave. `rest` is still to be looked at. */
export function nextPayloads(
  ledger: Ledger,
  wanted: number[],
  sharing: Sharing,
  warn: (text: string) => void,
): { payloads: LatePayload[]; rest: number[] } {
  return ledger.read(() => {
    const outbox = new Outbox(ledger, sharing, warn);
    const payloads: LatePayload[] = [];
    const clauses = 'WHERE leaf IN (SELECT value FROM json_each(?)) ORDER BY leaf';
    for (const event of selectEvents(ledger, clauses, JSON.stringify(wanted))) {
      const leaf = outbox.take(event);
      if (!leaf) return { payloads, rest: wanted.filter((other) => other >= event.leaf) };
      if (leaf.payload !== null) payloads.push({ leaf: event.leaf, payload: leaf.payload });
    }
    return { payloads, rest: [] };
  });
}
