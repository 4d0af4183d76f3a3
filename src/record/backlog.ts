// What hooks left for later: the spool, and the unread ends of transcripts.
import { listCursors } from '../ledger/cursors.ts';
import type { Progress } from '../ledger/indexes.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { BEHIND, Recorder } from './recorder.ts';
import { spooled, takeInSpool } from './spool.ts';

export async function takeInBacklog(ledger: Ledger, progress?: Progress): Promise<void> {
  const behind = (): string[] => ledger.read(() => listCursors(ledger, BEHIND));
  if (spooled(ledger.home).length === 0 && behind().length === 0) return;

  const { Policy } = await import('./policy.ts');
  const recorder = new Recorder(ledger, await Policy.load(ledger.home));
  while (takeInSpool(recorder)) progress?.('Taking in the spool');
  const { catchUp } = await import('./transcripts.ts');
  const { Intake } = await import('./intake.ts');
  // One unreadable transcript must not hold up the others.
  const failures: unknown[] = [];
  for (const session of behind()) {
    await catchUp(new Intake(recorder, { progress }), session).catch((error) => {
      if (error?.code === 'LEDGER_BUSY') throw error;
      failures.push(error);
    });
  }
  if (failures.length > 0) throw failures[0];
}
