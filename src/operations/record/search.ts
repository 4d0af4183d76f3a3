import * as z from 'zod/mini';
import { findCheckout, projectIds } from '../../ledger/project.ts';
import { searchEvents } from '../../record/search/search.ts';
import { wordsIndex } from '../../record/search/words-index.ts';
import { sessionsIndex } from '../../record/sessions-index.ts';
import { operation } from '../operation.ts';

export const search = operation(
  'Find recorded events that hold all of these words, newest first.',
  z.strictObject({
    query: z.string(),
    host: z.optional(z.string()),
    /** Any folder of the project. */
    projectDir: z.optional(z.string()),
    session: z.optional(z.string().check(z.minLength(1))),
    limit: z.optional(z.int().check(z.positive())),
  }),
  async ({ projectDir, limit = 20, ...search }, context) => {
    const ledger = await context.ledger(sessionsIndex, wordsIndex);
    const projects = projectDir ? projectIds(findCheckout(projectDir), context.home) : undefined;
    return ledger.read(() => searchEvents(ledger, { ...search, limit, projects }));
  },
);
