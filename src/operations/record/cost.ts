import * as z from 'zod/mini';
import { DIMENSIONS } from '../../record/cost/cost.ts';
import { Prices } from '../../record/cost/prices.ts';
import { parsePeriod } from '../days.ts';
import { operation } from '../operation.ts';
import { projectChoice, withProject } from './project.ts';

export const cost = operation(
  'Add up tokens and their list price by day, project, host and model.',
  z.strictObject({
    by: z.optional(z.array(z.enum(DIMENSIONS)).check(z.minLength(1))),
    /** Local days, both included: YYYY-MM-DD, `today`, `yesterday`, or days ago as in `7d`. */
    since: z.optional(z.string()),
    until: z.optional(z.string()),
    host: z.optional(z.string()),
    ...projectChoice,
  }),
  async ({ by = DIMENSIONS, since, until, ...filter }, context) => {
    const period = parsePeriod({ since, until });
    const prices = new Prices(context.home);
    const store = await context.store();
    return store.cost(prices, { ...(await withProject(store, filter)), ...period, by });
  },
);
