// What a group of jobs adds to a log, held in memory until all of them have run.
import { canonicalize } from '../../evidence/canonical.ts';
import { hashHeader, hashLink } from '../../evidence/chain.ts';
import { signCheckpoint } from '../../evidence/checkpoint.ts';
import type { Header } from '../../evidence/format.ts';
import { Edge, hashLeaf } from '../../evidence/merkle.ts';
import type { Signer } from '../../evidence/public-key.ts';
import type { Appender, Entry, Inclusion } from '../../ledger/appender.ts';
import type { StoredEvent } from '../../ledger/events.ts';
import type { Leaf } from '../../ledger/postgres/batch.ts';
import type { Log } from '../../ledger/postgres/logs.ts';
import { checkStreamName, type Stream } from '../../ledger/streams.ts';
import { keyName, type Stored } from './stored.ts';

interface Growing extends Stream {
  /** Its last events, which are not stored yet. */
  added: StoredEvent[];
}

export class Draft implements Appender {
  readonly leaves: Leaf[] = [];
  /** Those that the jobs set. */
  readonly cursors = new Map<string, string>();
  readonly #streams = new Map<string, Growing>();
  #edge: Edge;
  /** The edge before the last leaf was added. */
  #earlier: readonly string[] = [];
  #undo: (() => unknown)[] = [];

  constructor(
    private readonly log: Pick<Log, 'origin' | 'size' | 'edge'>,
    private readonly stored: Stored,
    readonly signer: Signer,
  ) {
    this.#edge = new Edge(log.size, [...log.edge]);
  }

  get size(): number {
    return this.#edge.size;
  }

  /** A job that throws leaves nothing behind. */
  run<Result>(job: (draft: Draft) => Result): Result {
    const [size, peaks, count] = [this.size, [...this.#edge.peaks], this.leaves.length];
    this.#undo = [];
    try {
      return job(this);
    } catch (error) {
      for (const step of this.#undo.reverse()) step();
      [this.#edge, this.leaves.length] = [new Edge(size, peaks), count];
      throw error;
    }
  }

  stream(name: string): Stream | undefined {
    const stored = this.#streams.has(name) ? undefined : this.stored.stream(name);
    if (stored) this.#streams.set(name, { ...stored, added: [] });
    return this.#streams.get(name);
  }

  events(stream: Growing, from = 0, to = stream.length): StoredEvent[] {
    const stored = this.stored.events(stream, from, Math.min(to, storedLength(stream)));
    return [...stored, ...addedIn(stream, from, to)];
  }

  extensions(stream: Growing, count = stream.length): string[] {
    const stored = this.stored.extensions(stream, Math.min(count, storedLength(stream)));
    return [...stored, ...addedIn(stream, 0, count).map(({ extensions }) => extensions)];
  }

  extensionsByKey(stream: Growing, key: string): string | undefined {
    const seq = this.cursors.get(keyName(stream.name, key));
    return seq
      ? stream.added[Number(seq) - storedLength(stream)]?.extensions
      : this.stored.extensionsByKey(stream, key);
  }

  cursor(name: string): string | undefined {
    return this.cursors.get(name) ?? this.stored.cursor(name);
  }

  isSession(id: string): boolean {
    return this.stored.isSession(id);
  }

  setCursor(name: string, value: string): void {
    const before = this.cursors.get(name);
    this.cursors.set(name, value);
    this.#undo.push(() =>
      before === undefined ? this.cursors.delete(name) : this.cursors.set(name, before),
    );
  }

  create(header: Header): Stream {
    const name = header.session_id;
    checkStreamName(name);
    const stream = {
      id: 0,
      name,
      header: canonicalize(header),
      length: 0,
      head: hashHeader(header),
      added: [],
    };
    this.#streams.set(name, stream);
    this.#undo.push(() => this.#streams.delete(name));
    return stream;
  }

  append(stream: Growing, { type, actor, at, payload, payloadHash, extensions: facts }: Entry): boolean {
    const { id, name, length: seq, head } = stream;
    if (typeof facts.key === 'string') {
      const cursor = keyName(name, facts.key);
      if (this.cursors.has(cursor) || (storedLength(stream) > 0 && this.stored.cursor(cursor))) return false;
      this.setCursor(cursor, String(seq));
    }
    const extensions = canonicalize(facts);
    const link = { seq, ts_utc: at, event_type: type, actor, payload_hash: payloadHash, prev_hash: head };
    const hash = hashLink(link, extensions);
    const event = {
      leaf: this.size,
      stream: id,
      seq,
      type,
      at,
      actor,
      extensions,
      payloadHash,
      hash,
      payload,
    };
    this.leaves.push({ ...event, stream: name, header: seq === 0 ? stream.header : undefined });
    this.#earlier = [...this.#edge.peaks];
    this.#edge.push(hashLeaf(hash));
    stream.added.push(event);
    [stream.length, stream.head] = [seq + 1, hash];
    this.#undo.push(() => {
      stream.added.pop();
      [stream.length, stream.head] = [seq, head];
    });
    return true;
  }

  /** All that a last leaf is hashed with lies to its left: the peaks of the tree before it. */
  proveLast(): Inclusion {
    return { checkpoint: this.checkpoint(), proof: this.#earlier.toReversed() };
  }

  checkpoint(): string {
    return signCheckpoint({ origin: this.log.origin, size: this.size, root: this.#edge.root() }, this.signer);
  }
}

function storedLength({ length, added }: Growing): number {
  return length - added.length;
}

function addedIn(stream: Growing, from: number, to: number): StoredEvent[] {
  const first = storedLength(stream);
  return stream.added.slice(Math.max(from - first, 0), Math.max(to - first, 0));
}
