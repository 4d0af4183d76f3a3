// What is going on, across the features. Each answer is one page, however large the ledger.
import * as z from 'zod/mini';
import { readConfig } from '../../config.ts';
import { ShadowError } from '../../error.ts';
import { recentFlags } from '../../overview/attention.ts';
import { teamViews } from '../../overview/team/views.ts';
import type { Views } from '../../overview/views.ts';
import { Pauses } from '../../record/pauses.ts';
import { sessionsIndex } from '../../record/sessions-index.ts';
import { troublesIndex } from '../../record/troubles-index.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import { storeOf } from '../team/replica.ts';
import { localViews } from './local-views.ts';

const place = z.int().check(z.nonnegative());
const name = z.optional(z.string().check(z.minLength(1), z.maxLength(1000)));
const nothing = z.strictObject({});

export const PAGING = {
  offset: z._default(place, 0),
  limit: z._default(place.check(z.maximum(500)), 50),
};

function viewsOf(context: Context): Views {
  return context.team ? teamViews(storeOf(context.team).scope) : localViews(context);
}

export const activity = operation(
  'List the latest events of every kind.',
  z.strictObject({ before: z.optional(place), kind: name, host: name, text: name, limit: PAGING.limit }),
  (filter, context) => viewsOf(context).activity(filter),
);

export const event = operation(
  "Give one event, by its leaf, or on a team's server its place.",
  z.strictObject({ leaf: place }),
  async ({ leaf }, context) => {
    const found = await viewsOf(context).event(leaf);
    if (found) return found;
    throw new ShadowError('NOT_FOUND', `the ledger has no event ${leaf}`, 'check the number');
  },
);

export const pulse = operation('Count the events of each recent minute.', nothing, (_, context) =>
  viewsOf(context).pulse(Date.now()),
);

export const sessionPage = operation(
  'List a page of sessions, the latest active first.',
  z.strictObject({
    host: name,
    projectId: name,
    log: z.optional(place),
    only: z.optional(z.enum(['running', 'failed'])),
    ...PAGING,
  }),
  (query, context) => viewsOf(context).sessionPage(query),
);

export const origins = operation('List the hosts and projects that have sessions.', nothing, (_, context) =>
  viewsOf(context).origins(),
);

export const flags = operation(
  "List the guard's findings of the last day.",
  z.strictObject({ limit: PAGING.limit }),
  async ({ limit }, context) => {
    const ledger = await context.ledger(sessionsIndex, troublesIndex);
    return ledger.read(() => recentFlags(ledger, limit));
  },
);

export const recording = operation('Say what is being recorded, and how.', nothing, (_, { home }) => {
  const { guard, hashesOnly, redact } = readConfig(home);
  // A pattern may itself be a secret.
  return {
    guard,
    hashesOnly,
    patterns: redact.length,
    paused: new Pauses(home).all.filter(({ to }) => to === null),
  };
});
