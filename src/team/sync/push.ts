// The machine's end of a sync. The server says how far it has come, so a sync that is cut short loses nothing.
import { ShadowError } from '../../error.ts';
import { keepCosignature } from '../../ledger/anchoring/kept-cosignatures.ts';
import type { Progress } from '../../ledger/indexes.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { type Enrolment, stillEnrolled } from './enrolment.ts';
import { nextPayloads, nextPush } from './outbox.ts';
import {
  encodePayloads,
  encodePush,
  isPosition,
  PATHS,
  type Position,
  type Receipt,
  teamWitness,
} from './protocol.ts';
import { ask, notATeamServer } from './request.ts';

export interface Listener {
  warn(text: string): void;
  progress?: Progress;
}

/** Answers that bring the server no further, before the sync gives up. */
const MAX_STALLS = 5;

/** Goes on until the server has cosigned the ledger's latest checkpoint. Returns the size of that. */
export async function pushEvents(
  ledger: Ledger,
  enrolment: Enrolment,
  greeted: Position,
  { warn, progress }: Listener,
): Promise<number> {
  let position = greeted;
  for (let stalls = 0; stalls <= MAX_STALLS; ) {
    const { isLast, ...push } = nextPush(
      ledger,
      position,
      stillEnrolled(ledger.home, enrolment).sharing,
      warn,
    );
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
      const { payloads, rest } = nextPayloads(
        ledger,
        wanted,
        stillEnrolled(ledger.home, enrolment).sharing,
        warn,
      );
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
