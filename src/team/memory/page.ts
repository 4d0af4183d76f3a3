// A page of what the team's machines have shared, and the checks by which a receiver need not trust the server.
import { messageOf, ShadowError } from '../../error.ts';
import { standingOf } from '../../evidence/authority.ts';
import { hashLink, type Link } from '../../evidence/chain.ts';
import { type Checkpoint, openCheckpoint } from '../../evidence/checkpoint.ts';
import {
  checkKeyChain,
  isStatement,
  type KeyLink,
  keysOf,
  type Statement as Signed,
} from '../../evidence/key-chain.ts';
import { checkInclusion, hashLeaf } from '../../evidence/merkle.ts';
import { matchesPayload } from '../../evidence/payloads.ts';
import { fingerprint, type PublicKey } from '../../evidence/public-key.ts';
import { Refusal } from '../../evidence/refusal.ts';
import type { Lineage } from '../../ledger/backup/lineage.ts';
import type { Trusted } from '../../ledger/keys/trusted.ts';
import type { Statement } from '../../memory/index.ts';

export const LESSONS_PATH = '/api/team/lessons';

export interface Page {
  logs: { name: string; key: PublicKey; chain: KeyLink[]; checkpoint: string }[];
  /** In the order of their commits. `log` is a place in `logs`. */
  events: {
    log: number;
    leaf: number;
    link: Link;
    extensions: string;
    payload: string | null;
    proof: string[];
  }[];
  /** Those of the events whose text the server has erased, under its own signature. */
  erased: Signed & { type: 'erase'; hashes: string[] };
  /** The `after` of the next page. Null if there is nothing new. */
  last: string | null;
  /** Those of the reader's token. */
  projects: 'all' | readonly string[];
}

export interface Reader extends Trusted {
  /** As it was pinned at enrolment. */
  serverKey: PublicKey;
  lineage: Lineage;
  /** Only what is signed by one of `keys`, or by a key that one leads to. */
  isStrict: boolean;
}

export interface Opened {
  statements: Statement[];
  /** What the user should be told, such as why a machine's statements were left out. */
  notes: string[];
}

/** Throws unless every proof holds: no machine can cause that, so it is the server or the way to it that is at fault. */
export function openPage(page: Page, reader: Reader): Opened {
  try {
    return open(page, reader);
  } catch (cause) {
    const hint = "none of it was taken; tell the server's administrator";
    const finding = `the team's lessons do not verify: ${messageOf(cause)}`;
    throw new ShadowError('TEAM_REFUSED', finding, hint, { cause });
  }
}

function open({ logs, events, erased }: Page, reader: Reader): Opened {
  if (!isStatement(erased) || erased.by !== reader.serverKey || erased.type !== 'erase')
    throw new Error('the server is not the one with which this machine enrolled');
  const authors = logs.map((log) => authorOf(log, reader));
  const refused = new Set<string>();
  const statements = events.flatMap(({ log, leaf, link, extensions, payload, proof }): Statement | [] => {
    const { checkpoint, refusal, ...signer } = authors[log] as Author;
    const { event_type: type, payload_hash: payloadHash } = link;
    // The hash is made from a template, in which other text could pass for further members.
    const isLink = Number.isSafeInteger(link.seq) && /^[0-9a-f]{64}$/.test(link.prev_hash);
    const hash = hashLink(link, extensions);
    if (!isLink || !checkInclusion(hashLeaf(hash), leaf, proof, checkpoint))
      throw new Error(`entry ${leaf} is not in the log that ${signer.from.machine} signed`);
    if (payload !== null && !matchesPayload(payload, payloadHash))
      throw new Error(`the text of entry ${leaf} is not what ${signer.from.machine} signed`);
    const held = reader.lineage[checkpoint.origin];
    if (held !== undefined && leaf < held) return [];
    const isErased = erased.hashes.includes(hash);
    if (refusal) refused.add(`nothing is taken from ${signer.from.machine}: ${refusal}`);
    if (refusal && !(isErased && type === 'memory.share')) return [];
    return {
      type,
      facts: JSON.parse(extensions),
      payload,
      payloadHash,
      ...signer,
      isErased,
      isOwn: held !== undefined,
    };
  });
  return { statements, notes: [...refused] };
}

type Author = Pick<Statement, 'author' | 'from'> & { checkpoint: Checkpoint; refusal?: string };

function authorOf(log: Page['logs'][number], { keys, revocations, isStrict }: Reader): Author {
  const { key, name } = log;
  const chain = checkKeyChain(log.chain, key);
  // A delegated key is an author of its own, or it could withdraw its lender's lessons.
  const own = chain.at(-1)?.type === 'delegate' ? [key] : keysOf({ publicKey: key, chain });
  const known = keys.find((trusted) => own.includes(trusted.key));
  const machine = String(known?.name || name)
    .replace(/\p{C}/gu, '')
    .slice(0, 64)
    .toWellFormed();
  const author = {
    author: own[0] ?? key,
    from: { machine, signer: fingerprint(key), ...(known?.name && { isTrusted: true as const }) },
    checkpoint: openCheckpoint(log.checkpoint, key),
  };
  const roots = isStrict ? keys.map((trusted) => trusted.key) : [chain[0]?.by ?? key];
  try {
    const signed = { signer: key, chain, use: 'lessons', signedAt: chain.at(-1)?.at };
    return standingOf(signed, roots, revocations) ? author : { ...author, refusal: `its key is not trusted` };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...author, refusal: error.message };
  }
}
