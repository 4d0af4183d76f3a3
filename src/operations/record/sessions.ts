import * as z from 'zod/mini';
import type { Ledger } from '../../ledger/ledger.ts';
import { findCheckout, projectIds } from '../../ledger/project.ts';
import {
  findAgentSession,
  listSessions,
  listSessionsAsJson,
  type SessionFilter,
  type SessionSummary,
  sessionOf,
  timelineOf,
} from '../../record/sessions.ts';
import { sessionsIndex } from '../../record/sessions-index.ts';
import { type Operation, operation } from '../operation.ts';

function listing<List>(
  list: (ledger: Ledger, filter: SessionFilter) => List,
): Operation<{ host?: string; projectDir?: string; limit?: number }, List> {
  return operation(
    'List recorded agent sessions, newest first.',
    z.strictObject({
      host: z.optional(z.string()),
      /** Any folder of the project. */
      projectDir: z.optional(z.string()),
      limit: z.optional(z.int().check(z.positive())),
    }),
    async ({ projectDir, ...filter }, context) => {
      const ledger = await context.ledger(sessionsIndex);
      const projects = projectDir ? projectIds(findCheckout(projectDir), context.home) : undefined;
      return ledger.read(() => list(ledger, { ...filter, projects }));
    },
  );
}

export const sessions = listing(listSessions);
/** For a caller that only passes the list on, and need not parse it. */
export const sessionsAsJson = listing(listSessionsAsJson);

export const sessionId = z.string().check(z.minLength(1));

export const show = operation(
  'Show one session and its events.',
  z.strictObject({ id: sessionId }),
  async ({ id }, context) => {
    const ledger = await context.ledger(sessionsIndex);
    return ledger.read(() => {
      const session = findAgentSession(ledger, id);
      // First, since it checks the payloads that the summary reads.
      const timeline = timelineOf(ledger, session);
      const [summary] = listSessions(ledger, { id: sessionOf(ledger, session.streams[0].id) ?? session.id });
      return { ...(summary as SessionSummary), timeline };
    });
  },
);
