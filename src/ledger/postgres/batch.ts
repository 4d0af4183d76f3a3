// What a log grows by, and the checks of each event in it. No I/O.
import { sha256 } from '#crypto';
import { ShadowError } from '../../error.ts';
import { isHash } from '../../evidence/anchors.ts';
import { canonicalizeV1 } from '../../evidence/canonical.ts';
import { hashLink } from '../../evidence/chain.ts';
import type { KeyLink } from '../../evidence/key-chain.ts';
import { matchesPayload } from '../../evidence/payloads.ts';
import { type JsonObject, parseObject } from '../../json.ts';
import { linkOf, type StoredEvent } from '../events.ts';
import { checkStreamName } from '../streams.ts';
import type { ParsedEvent } from './indexes.ts';
import type { TeamStream } from './read.ts';
import { labelOf } from './values.ts';

/** Its members are checked here, so they may come straight from a request. A null payload sends only the hash. */
export interface Leaf extends Omit<StoredEvent, 'leaf' | 'stream' | 'hash' | 'mayLackPayload'> {
  /** The stream's name. */
  stream: string;
  /** The stream's header, exactly as it was hashed, with its first event. */
  header?: string;
}

export interface Batch {
  /** The place in the log of the first leaf. */
  from: number;
  leaves: readonly Leaf[];
  /** The signed note of the tree that ends with the last leaf. */
  checkpoint: string;
  /** The signer's chain, by which the server learns of a rotation. */
  chain?: readonly KeyLink[];
}

/** A stream that the batch begins. It gets its id when it is stored. */
export function beginStream(log: number, { stream: name, header, seq, extensions }: Leaf): TeamStream {
  if (seq !== 0) throw forked(`it goes on with a session, ${name}, that the server does not have`);
  const parsed = parseCanonical(header);
  if (typeof header !== 'string' || parsed?.session_id !== name || parsed.session_ended_at_utc !== null) {
    throw malformed(`the header of ${name} is missing, or is not its own`);
  }
  const project = labelOf(parseCanonical(extensions)?.project);
  return {
    id: 0,
    log,
    name,
    header,
    project,
    length: 0,
    head: sha256(header),
    repeated: 0,
    conflicts: false,
  };
}

export function namesIn(leaves: readonly Leaf[]): string[] {
  const names = [...new Set(leaves.map((leaf) => leaf?.stream))];
  if (names.some((name) => typeof name !== 'string')) throw malformed('an event names no stream');
  for (const name of names) checkStreamName(name);
  return names;
}

/** Chains the leaf to its stream. Only the checkpoint can then tell whether it is the event that was signed. */
export function follow(stream: TeamStream, given: Leaf, leaf: number): ParsedEvent {
  const { seq, type, at, actor, extensions, payloadHash, payload } = given;
  const facts = parseCanonical(extensions);
  if (!facts || !isWord(type) || !isWord(at) || !isWord(actor) || !isHash(payloadHash)) {
    throw malformed(`entry ${leaf} is not an event`);
  }
  if (seq !== stream.length) throw forked(`entry ${leaf} is not the next event of ${stream.name}`);
  if (payload !== null) checkPayload(payload, payloadHash, leaf);
  const event = {
    leaf,
    stream: stream.id,
    seq,
    type,
    at,
    actor,
    extensions,
    payloadHash,
    hash: '',
    payload,
    facts,
  };
  event.hash = hashLink(linkOf(event, stream.head), extensions);
  stream.head = event.hash;
  stream.length++;
  return event;
}

/** What is stored can always be parsed, so that no machine can break a search of the whole team. */
export function checkPayload(payload: string, payloadHash: string, leaf: number): void {
  if (!matchesPayload(payload, payloadHash))
    throw malformed(`the payload of entry ${leaf} does not match its hash`);
  if (parseObject(payload)?.data === undefined) throw malformed(`the payload of entry ${leaf} holds no data`);
}

/** Other text could pass for further members of the event, and would hash differently in an export. */
function parseCanonical(text: unknown): JsonObject | undefined {
  const parsed = typeof text === 'string' ? parseObject(text) : undefined;
  try {
    return parsed && canonicalizeV1(parsed) === text ? parsed : undefined;
  } catch {
    // It is nested too deeply, or holds a number too large for JSON.
    return undefined;
  }
}

function isWord(value: unknown): boolean {
  return typeof value === 'string' && value.length <= 200 && !value.includes('\0') && value.isWellFormed();
}

export function malformed(cause: string): ShadowError {
  return new ShadowError('INPUT_INVALID', cause, 'run `shadow verify` on the machine that sent it');
}

/** A log that does not go on from what the server holds or has cosigned. */
export class Departure extends ShadowError {
  constructor(readonly finding: { kind: 'fork' | 'rollback'; cause: string }) {
    const hint =
      'tell the operator; to go on from this copy as a new log, run `shadow backup FILE` and `shadow restore FILE`';
    super('STORE_FORKED', `the log does not extend what the server saw: ${finding.cause}`, hint);
  }
}

export function forked(cause: string): Departure {
  return new Departure({ kind: 'fork', cause });
}
