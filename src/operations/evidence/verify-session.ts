import * as z from 'zod/mini';
import { type Reason, verifyFile } from '../../evidence/index.ts';
import { fingerprint } from '../../evidence/public-key.ts';
import { exportStream } from '../../ledger/export.ts';
import { currentSigner } from '../../ledger/keys/events.ts';
import { type LedgerReason, Tampering } from '../../ledger/tampering.ts';
import { findSession } from '../../record/sessions.ts';
import { sessionsIndex } from '../../record/sessions-index.ts';
import { operation } from '../operation.ts';
import { sessionId } from '../record/sessions.ts';

/** On a team's server, the machine whose own signed checkpoint covers the session. The server only seals it. */
export interface Recorder {
  machine: string;
  key: string;
  origin: string;
  size: number;
  cosigned: boolean;
}

export type SessionReport =
  | { ok: true; id: string; events: number; complete: boolean; signer: string; recorder?: Recorder }
  | { ok: false; reason: Reason | LedgerReason; failedSeq: number | null; cause: string };

export const verifySession = operation(
  'Verify one session as its reader would, by exporting it in memory.',
  z.strictObject({ id: sessionId }),
  async ({ id }, context): Promise<SessionReport> => {
    try {
      if (context.team) return await (await import('../team/bundle.ts')).verifyTeamSession(context.team, id);
      const ledger = await context.evidence(sessionsIndex);
      return ledger.read(() => {
        const key = currentSigner(ledger).publicKey;
        const session = findSession(ledger, id);
        let [events, complete] = [0, true];
        for (const stream of session.streams) {
          const { text } = exportStream(ledger, stream, { payloads: true });
          const file = Buffer.concat(Array.from(text, (piece) => Buffer.from(piece)));
          const { result } = verifyFile(file, { key, checkAnchors: true });
          if (!result.ok) {
            const { reason, seq, impact } = result.error;
            return { ok: false, reason, failedSeq: seq, cause: impact };
          }
          events += stream.length;
          complete &&= result.complete;
        }
        return { ok: true, id: session.id, events, complete, signer: fingerprint(key) };
      });
    } catch (error) {
      if (!(error instanceof Tampering)) throw error;
      return { ok: false, reason: error.reason, failedSeq: error.place.seq ?? null, cause: error.finding };
    }
  },
);
