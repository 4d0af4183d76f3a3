import * as z from 'zod/mini';
import { requireEnrolment } from '../../team/sync/enrolment.ts';
import { inTurn, joinQueue, type Pushed, syncLedger } from '../../team/sync/run.ts';
import type { Context } from '../context.ts';
import { type Pulled, pullLessons, tellTeam } from '../memory/exchange.ts';
import { operation } from '../operation.ts';

export interface Synced extends Pushed {
  server: string;
  lessons: Pulled;
}

export const sync = operation(
  'Send the team server what is new in the ledger, and take the lessons that others share.',
  z.strictObject({
    /** Gives null at once if another such sync is already waiting its turn. */
    background: z.optional(z.boolean()),
  }),
  async ({ background }, context): Promise<Synced | null> => {
    requireEnrolment(context.home);
    const leaveQueue = background ? joinQueue(context.home) : () => undefined;
    if (!leaveQueue) return null;
    return inTurn(context.home, () => {
      leaveQueue();
      return exchange(context);
    });
  },
);

async function exchange(context: Context): Promise<Synced> {
  await tellTeam(context);
  const pushed = await syncLedger(await context.ledger(), requireEnrolment(context.home), context);
  // The server's key may just have been followed to another.
  const enrolment = requireEnrolment(context.home);
  const lessons = await pullLessons(context, enrolment);
  if (lessons.withdrawn === 0) return { server: enrolment.url, ...pushed, lessons };
  // The server may hold sessions of this machine that quoted what has just been erased.
  const { events, size } = await syncLedger(await context.ledger(), enrolment, context);
  return { server: enrolment.url, ...pushed, events: pushed.events + events, size, lessons };
}
