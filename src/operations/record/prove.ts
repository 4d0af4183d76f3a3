import * as z from 'zod/mini';
import { onlyStream, parseEvents } from '../evidence/choices.ts';
import { operation } from '../operation.ts';
import { sessionId } from './sessions.ts';

export const proveEvent = operation(
  "Prove that one event of a session is under its log's latest checkpoint.",
  z.strictObject({ id: sessionId, seq: z.int().check(z.minimum(0)) }),
  async ({ id, seq }, context) => {
    const store = await context.store();
    parseEvents([seq], onlyStream(await store.find(id)));
    return store.prove(id, seq);
  },
);
