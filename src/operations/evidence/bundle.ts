import * as z from 'zod/mini';
import { DetailedError } from '../../error.ts';
import type { Bundle } from '../../evidence/format.ts';
import { exportStream } from '../../ledger/export.ts';
import type { Stream } from '../../ledger/streams.ts';
import { findAgentSession, type Session } from '../../record/sessions.ts';
import { sessionsIndex } from '../../record/sessions-index.ts';
import { operation } from '../operation.ts';
import { sessionId } from '../record/sessions.ts';

export const bundle = operation(
  "Give a session's signed bundle.",
  z.strictObject({ id: sessionId, payloads: z.optional(z.boolean()) }),
  async ({ id, payloads = true }, context) => {
    const ledger = await context.evidence(sessionsIndex);
    return ledger.read(() => {
      const stream = onlyTrace(findAgentSession(ledger, id));
      return JSON.parse([...exportStream(ledger, stream, { payloads }).text].join('')) as Bundle;
    });
  },
);

export function onlyTrace({ id, streams }: Session): Stream {
  if (streams.length === 1) return streams[0];
  const traces = streams.map(({ name }) => name);
  const cause = `the session ${id} has ${traces.length} traces, each with its own bundle`;
  throw new DetailedError('AMBIGUOUS', cause, 'ask for each by the id of its trace', { traces });
}
