import * as z from 'zod/mini';
import { requireEnrolment } from '../../team/sync/enrolment.ts';
import { inTurn, joinQueue, type Pushed, syncLedger } from '../../team/sync/run.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';

export interface Synced extends Pushed {
  server: string;
}

export const sync = operation(
  'Send the team server what is new in the ledger.',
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
  const enrolment = requireEnrolment(context.home);
  const pushed = await syncLedger(await context.ledger(), enrolment, context);
  // Team memory's exchange goes here, after the push.
  return { server: enrolment.url, ...pushed };
}
