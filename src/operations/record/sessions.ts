import * as z from 'zod/mini';
import { listSessionsAsJson } from '../../record/sessions.ts';
import { sessionsIndex } from '../../record/sessions-index.ts';
import { operation } from '../operation.ts';
import { projectChoice, withProject } from './project.ts';

const SUMMARY = 'List recorded agent sessions, newest first.';
const filter = z.strictObject({
  host: z.optional(z.string()),
  ...projectChoice,
  limit: z.optional(z.int().check(z.positive())),
});

export const sessions = operation(SUMMARY, filter, async (given, context) => {
  const store = await context.store();
  return store.list(await withProject(store, given));
});

/** For a command that only passes the list on, and need not parse it. */
export const sessionsAsJson = operation(SUMMARY, filter, async (given, context) => {
  const chosen = await withProject(await context.store(), given);
  const ledger = await context.ledger(sessionsIndex);
  return ledger.read(() => listSessionsAsJson(ledger, chosen));
});

export const sessionId = z.string().check(z.minLength(1));

export const show = operation(
  'Show one session and its events.',
  z.strictObject({ id: sessionId }),
  async ({ id }, context) => (await context.store()).read(id),
);
