import * as z from 'zod/mini';
import { operation } from '../operation.ts';
import { projectChoice, withProject } from './project.ts';

export const search = operation(
  'Find recorded events that hold all of these words, newest first.',
  z.strictObject({
    query: z.string(),
    host: z.optional(z.string()),
    ...projectChoice,
    session: z.optional(z.string().check(z.minLength(1))),
    limit: z.optional(z.int().check(z.positive())),
  }),
  async ({ limit = 20, ...search }, context) => {
    const store = await context.store();
    return store.search(await withProject(store, { ...search, limit }));
  },
);
