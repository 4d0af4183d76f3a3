// Checks the whole database against its signed checkpoint, in one pass and flat memory.
import type { Checkpoint } from '../evidence/checkpoint.ts';
import { Edge, hashLeaf } from '../evidence/merkle.ts';
import { lineageOf } from './backup/lineage.ts';
import { erasedIn } from './erasure/erasures.ts';
import { type StoredEvent, selectEvents } from './events.ts';
import { audit, type Index, type Progress } from './indexes.ts';
import type { Ledger } from './ledger.ts';
import { MIGRATIONS } from './schema.ts';
import { StreamCheck } from './stream-check.ts';
import { changedStream, macOf, type Stream } from './streams.ts';
import { Tampering } from './tampering.ts';
import { LOWEST_STORED_LEVEL, readNode } from './tree.ts';

export interface Options {
  indexes: readonly Index[];
  /** An earlier checkpoint, already opened, that the ledger must extend. */
  since?: Checkpoint;
  progress?: Progress;
}

/** Throws a Tampering at the first thing that is not what was signed. */
export function verifyLedger(ledger: Ledger, options: Options): Checkpoint & { streams: number } {
  return ledger.read(() => {
    const { checkpoint } = ledger.tip();
    const streams = new Streams(ledger);
    const rootSince = walk(ledger, checkpoint, streams, options);
    for (const { check } of streams.unended()) throw changedStream(check.name);
    checkNothingBeyond(ledger, checkpoint.size);
    if (options.since) checkExtends(ledger, options.since, rootSince);
    for (const index of options.indexes) {
      options.progress?.(`Checking the ${index.name} index`);
      if (index.isAudited) audit(ledger, index, checkpoint.size);
    }
    return { ...checkpoint, streams: streams.count };
  });
}

/** Without its unique indexes, the ledger would store a repeat twice. The events are intact, so a backup need not ask. */
export function checkLookups(ledger: Ledger): void {
  for (const [sql, name] of MIGRATIONS.join('').matchAll(/CREATE (?:UNIQUE )?INDEX (\w+)[^;]+/g)) {
    if (ledger.sql('SELECT 1 FROM sqlite_master WHERE sql = ?').get(sql)) continue;
    throw new Tampering('schema_changed', `the SQL index ${name} was dropped or changed`);
  }
}

/** Such a row would block the append that needs its place. */
function checkNothingBeyond(ledger: Ledger, size: number): void {
  if (ledger.sql('SELECT 1 FROM payloads WHERE leaf >= ?').get(size))
    throw new Tampering('event_unsigned', 'there is a payload past the last signed event');
  if (ledger.sql('SELECT 1 FROM nodes WHERE position >= ? >> level').get(size))
    throw new Tampering('tree_mismatch', 'the tree has a node past the last signed event');
}

interface Followed extends Pick<Stream, 'length' | 'head'> {
  check: StreamCheck;
}

/** Holds a stream only from its first event to its last, since there may be one for each trace. */
class Streams {
  readonly count: number = 0;
  readonly #open = new Map<number, Followed>();
  readonly #ended = new Set<number>();
  readonly #isErased: (leaf: number) => boolean;

  constructor(private readonly ledger: Ledger) {
    this.#isErased = erasedIn(ledger);
    for (const row of ledger.sql<Stream & { mac: string }>('SELECT * FROM streams').iterate()) {
      if (row.mac !== macOf(ledger, row)) throw changedStream(row.name);
      this.count++;
    }
  }

  follow(event: StoredEvent): void {
    const stream = this.#get(event.stream);
    if (!stream) throw new Tampering('stream_changed', `the session of entry ${event.leaf} was removed`);
    stream.check.follow(event);
    if (!isAtEnd(stream)) return;
    this.#open.delete(event.stream);
    this.#ended.add(event.stream);
  }

  /** Those that the events so far have not led to their signed end. */
  *unended(): Generator<Followed> {
    for (const [id] of this.ledger.rows<[number]>('SELECT id FROM streams ORDER BY id')) {
      const stream = this.#ended.has(id) ? undefined : this.#get(id);
      if (stream && !isAtEnd(stream)) yield stream;
    }
  }

  #get(id: number): Followed | undefined {
    const open = this.#open.get(id);
    const row = open ? undefined : this.ledger.sql<Stream>('SELECT * FROM streams WHERE id = ?').get(id);
    if (!row) return open;
    const stream = { check: new StreamCheck(row, this.#isErased), length: row.length, head: row.head };
    if (this.#ended.delete(id)) [stream.check.length, stream.check.head] = [row.length, row.head];
    this.#open.set(id, stream);
    return stream;
  }
}

const isAtEnd = ({ check, length, head }: Followed): boolean =>
  check.length === length && check.head === head;

/** Returns the root that the tree had at the size of `since`. */
function walk(
  ledger: Ledger,
  checkpoint: Checkpoint,
  streams: Streams,
  { since, progress }: Options,
): string {
  const edge = new Edge();
  let rootSince = edge.root();
  let firstAbsent: number | undefined;
  const compareNode = (level: number, position: number, hash: string): void => {
    if (level < LOWEST_STORED_LEVEL || firstAbsent !== undefined) return;
    if (readNode(ledger, level, position) === hash) return;
    throw new Tampering('tree_mismatch', `the tree differs from the events before entry ${edge.size}`);
  };

  for (const event of selectEvents(ledger, 'ORDER BY leaf')) {
    // Going on past a hole lets its stream, if any of it is left, name the event.
    if (event.leaf !== edge.size) firstAbsent ??= edge.size;
    streams.follow(event);
    edge.push(hashLeaf(event.hash), compareNode);
    if (edge.size === since?.size) rootSince = edge.root();
    if (edge.size % 4096 === 0) progress?.(`Verified ${edge.size} of ${checkpoint.size} events`);
  }

  for (const { check, length } of streams.unended()) if (check.length < length) throw check.missing();
  if (edge.size < checkpoint.size) {
    const finding = `${checkpoint.size - edge.size} signed events are gone, from entry ${firstAbsent ?? edge.size}: a whole session was removed`;
    throw new Tampering('event_missing', finding);
  }
  if (firstAbsent !== undefined || edge.root() !== checkpoint.root) {
    throw new Tampering('tree_mismatch', 'the events are not those that the checkpoint signs, in that order');
  }
  return rootSince;
}

function checkExtends(ledger: Ledger, since: Checkpoint, rootSince: string): void {
  const now = ledger.tip().checkpoint;
  const held = lineageOf(ledger)[since.origin];
  let finding: string | undefined;
  if (held === undefined) finding = `it is ${now.origin}, but the checkpoint is of ${since.origin}`;
  else if (since.size > held && since.origin !== now.origin)
    finding = `it was restored from a backup of ${held} events, but had ${since.size} at the checkpoint`;
  else if (since.size > held) finding = `it has ${now.size} events, but had ${since.size} at the checkpoint`;
  else if (since.root !== rootSince)
    finding = `its first ${since.size} events are not those of the checkpoint`;
  if (finding) throw new Tampering('history_rewritten', finding);
}
