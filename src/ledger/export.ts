// Turns a stream into a bundle. It is checked against the tree first, or our key would launder an edit.
import { sha256 } from '#crypto';
import type { LogAnchor } from '../evidence/anchors.ts';
import { Chain, toEvent } from '../evidence/chain.ts';
import { type Ending, followEnding } from '../evidence/clock.ts';
import { type Header, SPEC_VERSION } from '../evidence/format.ts';
import { fingerprint, type PublicKey, type Signer } from '../evidence/public-key.ts';
import { addToRanges, type Ranges, within } from '../evidence/ranges.ts';
import { anchorsCovering } from './anchoring/kept-anchors.ts';
import { erasedIn } from './erasure/erasures.ts';
import { eventsOf, linkOf, type StoredEvent, selectEvents } from './events.ts';
import type { Ledger } from './ledger.ts';
import { type Seal, seal } from './seal.ts';
import { StreamCheck } from './stream-check.ts';
import { changedStream, type Stream } from './streams.ts';
import { Tampering } from './tampering.ts';
import { proveLeaf } from './tree.ts';

export interface Export {
  complete: boolean;
  /** The seal included. */
  events: number;
  batchRoot: string;
  /** The bundle's JSON in pieces, read from the database as they are taken. */
  text: Iterable<string>;
  /** With these, `spell` gives the very same bundle again, however the stream has grown. */
  parts: Parts;
}

export interface Options {
  payloads: boolean;
  /** By `seq`, the payloads to leave out when the others go in. */
  withheld?: Ranges;
  /** Seals the session as complete at this time, for a caller that is about to end it. */
  endedAt?: string;
}

/** Call it, and take all of `text`, inside one `ledger.read`. */
export function exportStream(ledger: Ledger, stream: Stream, options: Options): Export {
  const { note, checkpoint } = ledger.tip();
  const survey = new Survey(stream, options, erasedIn(ledger));
  for (const event of eventsOf(ledger, stream)) survey.follow(event);
  const { leaf, hash } = survey.last();
  const proof = proveLeaf(ledger, leaf, hash, checkpoint);
  survey.checkLater(countFrom(ledger, leaf, checkpoint.size), checkpoint.size);

  const sealed = survey.seal(ledger.signer, note, proof);
  const parts = { ...sealed, witnessed: anchorsCovering(ledger, sealed.anchor, hash) };
  return {
    complete: parts.header.session_ended_at_utc !== null,
    events: stream.length + 1,
    batchRoot: parts.sealed.batchRoot,
    text: spell(ledger, stream, parts),
    parts,
  };
}

/** SQLite counts a whole table by the pages of an index, and a range by its rows, which is several times slower. */
function countFrom(ledger: Ledger, leaf: number, size: number): number | undefined {
  const count = (query: string, ...values: number[]): number | undefined =>
    ledger.sql<{ count: number }>(`SELECT ${query} AS count`).get(...values)?.count;
  const counted = '(SELECT count(*) FROM events) - (SELECT count(*) FROM events WHERE leaf < 0)';
  if (size - leaf > size / 8 && count(counted) === size) return size - leaf;
  return count('(SELECT count(*) FROM events WHERE leaf >= ?)', leaf);
}

/** Checks a stream's events as they are read, from either store, and gathers what its seal must say. */
export class Survey {
  readonly #check: StreamCheck;
  readonly #header: Header;
  readonly #chain: Chain;
  readonly #omitted: Ranges = [];
  readonly #ending: Ending = { active_at: '', ended_at: '' };
  #lastLeaf = -1;

  constructor(
    private readonly stream: Stream,
    private readonly options: Options,
    isErased?: (leaf: number) => boolean,
  ) {
    this.#check = new StreamCheck(stream, isErased);
    this.#header = JSON.parse(stream.header) as Header;
    this.#chain = new Chain(this.#header);
  }

  follow(event: StoredEvent): void {
    const { payloads, withheld = [] } = this.options;
    this.#check.follow(event);
    if (event.leaf < this.#lastLeaf) throw this.#check.missing();
    this.#lastLeaf = event.leaf;
    this.#chain.push(event.hash);
    if (event.payload === null || !payloads || within(withheld, event.seq))
      addToRanges(this.#omitted, event.seq);
    const { type, at, extensions } = event;
    followEnding(
      this.#ending,
      type,
      at,
      extensions.includes('"clockJump"') && JSON.parse(extensions).clockJump,
    );
  }

  /** The event whose place in the tree proves them all. Throws unless it is the stream's last. */
  last(): { leaf: number; hash: string } {
    const { length, head, name } = this.stream;
    if (this.#check.length < length) throw this.#check.missing();
    if (this.#check.head !== head) throw changedStream(name);
    return { leaf: this.#lastLeaf, hash: head };
  }

  /** `count` is how many events the log of `size` still has, from that one on. */
  checkLater(count: number | undefined, size: number): void {
    if (count === size - this.#lastLeaf) return;
    throw new Tampering(
      'event_missing',
      `later events are gone, and may have been part of ${this.stream.name}`,
    );
  }

  /** `proof` leads from the last event to `checkpoint`, which the last of `recorders` signed if `signer` did not. */
  seal(signer: Signer, checkpoint: string, proof: string[], recorders?: PublicKey[]): Parts {
    const { active_at, ended_at } = this.#ending;
    const hasEnded = ended_at !== '' && ended_at >= active_at;
    const { payloads, endedAt = hasEnded ? ended_at : null } = this.options;
    const terms = {
      ended_at_utc: endedAt,
      key_id: fingerprint(signer.publicKey),
      omitted: this.#omitted,
      payload_refs: {},
      ...(recorders && { recorded_by: recorders }),
    };
    const sealed = seal(this.#chain, this.#header, terms, signer);
    const anchor: LogAnchor = {
      kind: 'custom',
      type: 'shadow-log-inclusion',
      batch_root: sealed.batchRoot,
      checkpoint,
      leaf_index: this.#lastLeaf,
      proof,
    };
    const header = { ...this.#header, session_ended_at_utc: endedAt };
    return { header, sealed, anchor, payloads, omitted: this.#omitted };
  }
}

export interface Parts {
  header: Header;
  sealed: Seal;
  anchor: LogAnchor;
  /** The same proof, to each checkpoint that an outside witness has seen. */
  witnessed?: LogAnchor[];
  payloads: boolean;
  omitted: Ranges;
}

function* spell(ledger: Ledger, stream: Stream, parts: Parts): Generator<string> {
  const clauses = 'WHERE stream = ? AND seq < ? ORDER BY seq';
  for (const section of sectionsOf(stream, parts)) {
    if (typeof section === 'string') yield section;
    else
      for (const event of selectEvents(ledger, clauses, stream.id, parts.sealed.event.seq))
        yield section(event);
  }
}

/** A function spells each event before the seal in turn: one to a line, so that the file can be searched and compared. */
export function sectionsOf(
  stream: Stream,
  { header, sealed, anchor, witnessed = [], payloads, omitted }: Parts,
): (string | ((event: StoredEvent) => string))[] {
  const json = JSON.stringify;
  const shown = ({ seq, payload }: StoredEvent): string | null => (within(omitted, seq) ? null : payload);
  let previous = sha256(stream.header);
  return [
    `{"bundle_version":1,"spec_version":"${SPEC_VERSION}",\n"header":${json(header)},\n"events":[\n`,
    (event) => {
      const link = linkOf(event, previous);
      previous = event.hash;
      return `${json(toEvent(link, JSON.parse(event.extensions), shown(event) === null ? null : undefined))},\n`;
    },
    `${json(sealed.event)}\n],\n"payloads":[\n`,
    payloads ? (event) => `${json(shown(event))},\n` : 'null,\n'.repeat(sealed.event.seq),
    `${json(sealed.payload)}\n],\n"batch_root":"${sealed.batchRoot}",\n`,
    `"signatures":${json([sealed.signature])},\n"external_anchors":${json([anchor, ...witnessed])}}\n`,
  ];
}
