// What a machine and its team server say to each other. docs/sync.md describes it.
import { sha256 } from '#crypto';
import { ShadowError } from '../../error.ts';
import type { KeyLink, Statement } from '../../evidence/key-chain.ts';
import { type NoteKey, witnessKey } from '../../evidence/note.ts';
import { fingerprint, type PublicKey } from '../../evidence/public-key.ts';
import { type JsonObject, parseObject } from '../../json.ts';
import type { Batch, Leaf } from '../../ledger/postgres/batch.ts';
import type { LatePayload } from '../../ledger/postgres/payloads.ts';

export const PATHS = {
  enrol: '/api/sync/enrol',
  events: '/api/sync/events',
  wanted: '/api/sync/wanted',
  payloads: '/api/sync/payloads',
};

export const MAX_LINES = 10_000;

/** Begins each sync. By it a machine proves that it holds the log's key, to the holder of this token alone. */
export interface Hello {
  statement: Statement & { type: 'enrol'; origin: string; token: string };
  chain?: readonly KeyLink[];
  name?: string;
}

/** How far the server has come with a log. */
export interface Position {
  /** How many events are on its disk. */
  size: number;
  /** The size of the last checkpoint that it witnessed, which `add-checkpoint` can take past `size`. */
  seen: number;
}

export interface Welcome extends Position {
  /** By which the server proves that it holds its key. `hello` is the signature of the machine's statement. */
  statement: Statement & { type: 'welcome'; hello: string };
  /** The rotations that lead to that key. */
  chain?: readonly KeyLink[];
  name: string;
  /** Changes when its database may have gone back in time, and so lost payloads that came late. */
  incarnation?: string;
}

/** With no leaves, the checkpoint is the machine's latest. */
export interface Push extends Batch {
  /** As the server last said. */
  seen: number;
  /** While that is past the server's size: the consistency proof between it and this checkpoint. */
  proof: string[];
}

export interface Receipt extends Position {
  /** Of the pushed checkpoint, if the server has seen no later one. */
  cosignature?: string;
}

export function isPosition({ size, seen }: Position): boolean {
  return Number.isSafeInteger(size) && Number.isSafeInteger(seen) && size >= 0 && seen >= size;
}

export function tokenDigest(token: string): string {
  return sha256(`enrol\n${token}`);
}

/** A server's name as a witness follows from its key, so that no address is signed. */
export function teamWitness(key: PublicKey): NoteKey {
  return witnessKey(`shadow-team/${fingerprint(key).slice('sha256:'.length, 23)}`, key);
}

// A body is a line of JSON, and then a line of fields for each event. Canonical JSON holds neither a tab nor a
// line break, so the signed texts travel as they are, and neither end escapes them.

export function encodePush({ leaves, ...head }: Push): Buffer {
  const lines = leaves.map(({ stream, seq, type, at, actor, payloadHash, extensions, payload, header }) => {
    const link = JSON.stringify([stream, seq, type, at, actor, payloadHash]);
    return `${link}\t${extensions}\t${payload ?? ''}\t${header ?? ''}`;
  });
  return encode(head, lines);
}

/** Checks only the framing: the store checks each member. */
export function decodePush(body: Buffer): Push {
  const { head, lines } = decode(body, 4);
  const { from, checkpoint, chain = [], seen, proof } = head;
  const isWhole =
    Number.isSafeInteger(from) &&
    typeof checkpoint === 'string' &&
    Array.isArray(chain) &&
    Array.isArray(proof);
  if (!isWhole) throw unreadable('its first line lacks from, checkpoint or proof');
  const leaves = lines.map(([link = '', extensions, payload, header]) => {
    const [stream, seq, type, at, actor, payloadHash] = listIn(link);
    return {
      stream,
      seq,
      type,
      at,
      actor,
      payloadHash,
      extensions,
      payload: payload || null,
      header,
    } as Leaf;
  });
  return { from, checkpoint, chain, seen, proof, leaves } as unknown as Push;
}

export function encodePayloads(origin: string, payloads: LatePayload[]): Buffer {
  return encode(
    { origin },
    payloads.map(({ leaf, payload }) => `${leaf}\t${payload}`),
  );
}

export function decodePayloads(body: Buffer): { origin: string; payloads: LatePayload[] } {
  const { head, lines } = decode(body, 2);
  const payloads = lines.map(([leaf, payload = '']) => ({ leaf: Number(leaf), payload }));
  return { origin: String(head.origin), payloads };
}

function encode(head: object, lines: string[]): Buffer {
  return Buffer.from(`${[JSON.stringify(head), ...lines].join('\n')}\n`);
}

/** Each line becomes text by itself, so that one wide character does not double the size of them all. */
function decode(body: Buffer, fields: number): { head: JsonObject; lines: string[][] } {
  let start = body.indexOf('\n') + 1;
  const head = parseObject(body.toString('utf8', 0, start));
  if (!head || body.at(-1) !== 10)
    throw unreadable('it must begin with a line of JSON, and end with a line break');
  const lines: string[][] = [];
  for (let end = body.indexOf(10, start); end >= 0; start = end + 1, end = body.indexOf(10, start)) {
    const line = body.toString('utf8', start, end).split('\t', fields + 1);
    if (line.length !== fields) throw unreadable(`line ${lines.length + 2} does not have ${fields} fields`);
    if (lines.push(line) > MAX_LINES) {
      throw new ShadowError(
        'LIMIT_EXCEEDED',
        `the batch has over ${MAX_LINES} events`,
        'send smaller batches',
      );
    }
  }
  return { head, lines };
}

function listIn(text: string): unknown[] {
  try {
    return [...JSON.parse(text)];
  } catch {
    // The parser's own message would quote the text.
    throw unreadable('an event does not begin with a list');
  }
}

function unreadable(cause: string): ShadowError {
  return new ShadowError('INPUT_INVALID', `the body is not a batch: ${cause}`, 'send it with `shadow sync`');
}
