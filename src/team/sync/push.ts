// The machine's end of a sync. The server says how far it has come, so a sync that is cut short loses nothing.
import { ShadowError } from '../../error.ts';
import { isStatement, signStatement } from '../../evidence/key-chain.ts';
import { fingerprint, type PublicKey } from '../../evidence/public-key.ts';
import { keepCosignature } from '../../ledger/anchoring/kept-cosignatures.ts';
import type { Progress } from '../../ledger/indexes.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { type Enrolment, requireEnrolment, type Server, type Sharing } from './enrolment.ts';
import { nextPayloads, nextPush } from './outbox.ts';
import {
  encodePayloads,
  encodePush,
  type Hello,
  PATHS,
  type Position,
  type Receipt,
  teamWitness,
  tokenDigest,
  type Welcome,
} from './protocol.ts';
import { ask } from './request.ts';

export interface Greeted extends Position {
  origin: string;
  /** The server's. */
  key: PublicKey;
  /** What the team calls this machine. */
  name: string;
}

export interface Listener {
  warn(text: string): void;
  progress?: Progress;
}

/** Answers that bring the server no further, before the sync gives up. */
const MAX_STALLS = 5;

/** Enrols the ledger's log if it is new to the server, as after a restore. `pinned` is a fingerprint. */
export async function greet(
  ledger: Ledger,
  server: Server,
  pinned?: string,
  name?: string,
): Promise<Greeted> {
  const { origin } = ledger.read(() => ledger.tip()).checkpoint;
  const { signer } = ledger;
  const statement = signStatement(
    { type: 'enrol' as const, origin, token: tokenDigest(server.token) },
    signer,
  );
  const welcome = await ask<Welcome>(server, PATHS.enrol, {
    statement,
    chain: signer.chain,
    name,
  } satisfies Hello);
  const { statement: reply, size, seen } = welcome;
  const isWhole = isStatement(reply) && reply.type === 'welcome' && reply.hello === statement.signature;
  if (!isWhole || !isPosition(welcome)) throw notATeamServer(server);
  if (pinned !== undefined && pinned !== fingerprint(reply.by)) {
    const cause = `${server.url} has the key ${fingerprint(reply.by)}, not ${pinned}, so no event was sent`;
    throw new ShadowError(
      'KEY_INVALID',
      cause,
      'ask its operator; if the new key is right, leave and enrol again',
    );
  }
  return { origin, key: reply.by, name: String(welcome.name), size, seen };
}

/** Goes on until the server has cosigned the ledger's latest checkpoint. Returns the size of that. */
export async function pushEvents(
  ledger: Ledger,
  enrolment: Enrolment,
  greeted: Greeted,
  { warn, progress }: Listener,
): Promise<number> {
  let position: Position = greeted;
  for (let stalls = 0; stalls <= MAX_STALLS; ) {
    const { isLast, ...push } = nextPush(ledger, position, sharingNow(ledger, enrolment), warn);
    const receipt = await ask<Receipt>(enrolment, PATHS.events, encodePush(push));
    if (!isPosition(receipt)) throw notATeamServer(enrolment);
    if (isLast && typeof receipt.cosignature === 'string') {
      keepCosignature(ledger, push.checkpoint, receipt.cosignature, teamWitness(enrolment.key));
      return push.from + push.leaves.length;
    }
    if (receipt.size <= position.size) stalls++;
    position = receipt;
    progress?.(`The server has ${position.size} events`);
  }
  throw new ShadowError('CONFLICT', `${enrolment.url} keeps losing its place`, 'run `shadow sync` again');
}

/** Sends the payloads of events that went as hashes, where they may now leave. Returns how many were new. */
export async function pushPayloads(
  ledger: Ledger,
  enrolment: Enrolment,
  origin: string,
  { warn, progress }: Listener,
): Promise<number> {
  let count = 0;
  for (let from: number | null = 0; from !== null; ) {
    const query = new URLSearchParams({ origin, from: String(from) });
    const page: { leaves: number[]; next: number | null } = await ask(enrolment, `${PATHS.wanted}?${query}`);
    if (!Array.isArray(page.leaves) || !(page.next === null || page.next > from))
      throw notATeamServer(enrolment);
    for (let wanted = page.leaves; wanted.length > 0; ) {
      const { payloads, rest } = nextPayloads(ledger, wanted, sharingNow(ledger, enrolment), warn);
      wanted = rest;
      if (payloads.length === 0) continue;
      count += (await ask<{ added: number }>(enrolment, PATHS.payloads, encodePayloads(origin, payloads)))
        .added;
      progress?.(`Sent ${count} earlier payloads`);
    }
    from = page.next;
  }
  return count;
}

/** Read for each batch, so that leaving or sharing less stops a long sync at once. */
function sharingNow({ home }: Ledger, { url, key }: Enrolment): Sharing {
  const now = requireEnrolment(home);
  if (now.url === url && now.key === key) return now.sharing;
  throw new ShadowError(
    'CONFLICT',
    'the machine was enrolled elsewhere during the sync',
    'run `shadow sync` again',
  );
}

function isPosition({ size, seen }: Position): boolean {
  return Number.isSafeInteger(size) && Number.isSafeInteger(seen) && size >= 0 && seen >= size;
}

function notATeamServer({ url }: Server): ShadowError {
  return new ShadowError('TEAM_REFUSED', `${url} does not answer as a team server does`, 'check the address');
}
