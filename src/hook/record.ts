// Stores a hook's events, or leaves them in the spool.
import { messageOf } from '../error.ts';
import { explainFileError } from '../files.ts';
import { Ledger } from '../ledger/ledger.ts';
import type { HookReading } from '../record/hosts/host.ts';
import { Policy } from '../record/policy.ts';
import { type Delivery, Recorder } from '../record/recorder.ts';
import { spool, takeInSpool } from '../record/spool.ts';

/** For another writer. Sixteen hooks at once all get their turn well within it. */
const PATIENCE_MS = 750;

/** False if there was nothing to record, or recording is paused. */
export async function record(reading: HookReading, home: string, at: string): Promise<boolean> {
  const policy = await Policy.load(home);
  if (reading.drafts.length === 0 && !reading.endsTurn) return false;
  if (policy.pauses.covering(reading.cwd, at)) return false;
  const { transcript, route } = reading;
  const delivery: Delivery = { ...policy.prepare(reading, at), at, transcript, route };

  let ledger: Ledger | undefined;
  try {
    ledger = new Ledger(home, PATIENCE_MS);
    const recorder = new Recorder(ledger, policy);
    if (takeInSpool(recorder)) throw new Error('older events are still waiting in the spool');
    ledger.write((writer) => recorder.deliver(writer, delivery));
    return true;
  } catch (error) {
    try {
      spool(policy, delivery);
    } catch (cause) {
      const both = `${messageOf(error)}; ${messageOf(explainFileError(cause))}`;
      throw new Error(`an event was not recorded: ${both}`, { cause });
    }
    throw error;
  } finally {
    ledger?.close();
  }
}
