// The second half of the one write path: chain, extend the tree, sign. It lives for one transaction.
import { canonicalize } from '../evidence/canonical.ts';
import { hashHeader, hashLink } from '../evidence/chain.ts';
import { signCheckpoint } from '../evidence/checkpoint.ts';
import type { Header } from '../evidence/format.ts';
import { hashLeaf } from '../evidence/merkle.ts';
import type { Signer } from '../evidence/public-key.ts';
import type { Appender, Entry, Inclusion } from './appender.ts';
import { writeCursor } from './cursors.ts';
import { eventAt } from './events.ts';
import type { Ledger, Tip } from './ledger.ts';
import { Reader } from './reader.ts';
import { checkStreamName, macOf, type Stream } from './streams.ts';
import { proveLeaf, storeNode } from './tree.ts';

const INSERT_EVENT = `
  INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, unhex(?), unhex(?))
  ON CONFLICT (stream, extensions ->> 'key') DO NOTHING`;

export class Writer extends Reader implements Appender {
  readonly #tip: Tip;
  readonly #streams = new Map<string, Stream>();
  readonly #grown = new Set<Stream>();

  constructor(ledger: Ledger) {
    super(ledger);
    this.#tip = ledger.tip();
  }

  get signer(): Signer {
    return this.ledger.signer;
  }

  get size(): number {
    return this.#tip.edge.size;
  }

  override stream(name: string): Stream | undefined {
    const stream = this.#streams.get(name) ?? super.stream(name);
    if (stream) this.#streams.set(name, stream);
    return stream;
  }

  create(header: Header): Stream {
    const name = header.session_id;
    checkStreamName(name);
    const text = canonicalize(header);
    const { lastInsertRowid: id } = this.ledger
      .sql("INSERT INTO streams VALUES (NULL, ?, ?, 0, '', '')")
      .run(name, text);
    const stream = { id, name, header: text, length: 0, head: hashHeader(header) };
    this.#streams.set(name, stream);
    this.#grown.add(stream);
    return stream;
  }

  append(stream: Stream, { type, actor, at, payload, payloadHash, extensions }: Entry): boolean {
    const { ledger, size: leaf } = this;
    const { length: seq, head } = stream;
    const text = canonicalize(extensions);
    const link = { seq, ts_utc: at, event_type: type, actor, payload_hash: payloadHash, prev_hash: head };
    const hash = hashLink(link, text);
    const stored = ledger
      .sql(INSERT_EVENT)
      .run(leaf, stream.id, seq, type, at, actor, text, payloadHash, hash);
    if (stored.changes === 0) return false;

    if (payload !== null) ledger.sql('INSERT INTO payloads VALUES (?, ?)').run(leaf, payload);
    this.#tip.edge.push(hashLeaf(hash), (level, position, node) => storeNode(ledger, level, position, node));
    stream.length++;
    stream.head = hash;
    this.#grown.add(stream);
    return true;
  }

  setCursor(name: string, value: string): void {
    writeCursor(this.ledger, name, value);
  }

  proveLast(): Inclusion {
    const { ledger, size } = this;
    this.finish();
    const { note, checkpoint } = ledger.tip();
    const { hash = '' } = eventAt(ledger, size - 1) ?? {};
    return { checkpoint: note, proof: proveLeaf(ledger, size - 1, hash, checkpoint) };
  }

  /** Signs what was appended. The ledger calls it before it commits; call it sooner to export in this transaction. */
  finish(): void {
    const { ledger } = this;
    if (this.#grown.size === 0) return;
    for (const stream of this.#grown) {
      ledger
        .sql('UPDATE streams SET length = ?, head = ?, mac = ? WHERE id = ?')
        .run(stream.length, stream.head, macOf(ledger, stream), stream.id);
    }
    this.#grown.clear();
    const { edge } = this.#tip;
    const checkpoint = { origin: this.#tip.checkpoint.origin, size: edge.size, root: edge.root() };
    const note = signCheckpoint(checkpoint, ledger.signer);
    ledger.sql('UPDATE log SET checkpoint = ?, edge = ?').run(note, edge.peaks.join(' '));
  }
}
