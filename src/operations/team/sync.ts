import * as z from 'zod/mini';
import { requireEnrolment } from '../../team/sync/enrolment.ts';
import { operation } from '../operation.ts';

export const sync = operation(
  'Send the team server what is new in the ledger.',
  z.strictObject({}),
  async (_, context) => {
    const enrolment = requireEnrolment(context.home);
    // Team memory's exchange goes here, after the push.
    return { server: enrolment.url };
  },
);
