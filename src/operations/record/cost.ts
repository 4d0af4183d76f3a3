import * as z from 'zod/mini';
import { findCheckout, projectIds } from '../../ledger/project.ts';
import { DIMENSIONS, reportCost } from '../../record/cost/cost.ts';
import { Prices } from '../../record/cost/prices.ts';
import { usageIndex } from '../../record/cost/usage-index.ts';
import { sessionsIndex } from '../../record/sessions-index.ts';
import { parsePeriod } from '../days.ts';
import { operation } from '../operation.ts';

export const cost = operation(
  'Add up tokens and their list price by day, project, host and model.',
  z.strictObject({
    by: z.optional(z.array(z.enum(DIMENSIONS)).check(z.minLength(1))),
    /** Local days, both included: YYYY-MM-DD, `today`, `yesterday`, or days ago as in `7d`. */
    since: z.optional(z.string()),
    until: z.optional(z.string()),
    host: z.optional(z.string()),
    /** Any folder of the project. */
    projectDir: z.optional(z.string()),
  }),
  async ({ by = DIMENSIONS, host, projectDir, ...days }, context) => {
    const { since, until } = parsePeriod(days);
    const prices = new Prices(context.home);
    const ledger = await context.ledger(sessionsIndex, usageIndex);
    const projects = projectDir ? projectIds(findCheckout(projectDir), context.home) : undefined;
    return ledger.read(() => reportCost(ledger, prices, { by, since, until, host, projects }));
  },
);
