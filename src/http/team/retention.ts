// Erases what has grown old, when a replica starts and each hour after. Replicas that meet in it do no harm.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../error.ts';
import { parseMoment } from '../../operations/days.ts';
import { eraseFromTeam } from '../../operations/team/erase.ts';
import type { Replica } from '../../operations/team/replica.ts';
import { MASTER } from '../../team/tokens.ts';
import type { Monitor } from './monitor.ts';

const EVERY_MS = 3_600_000;

/** `age` is as in `90d`. Resolves once `signal` has aborted. */
export async function retain(
  replica: Replica,
  age: string,
  { log, warn }: Monitor,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    const before = parseMoment(age);
    try {
      const choice = { before, because: { by: ['retention'], before }, signal };
      const { sessions } = await eraseFromTeam({ ...replica, holder: MASTER }, choice);
      log.info({ before, payloads: sessions.reduce((sum, { payloads }) => sum + payloads, 0) }, 'retention');
    } catch (error) {
      if (!signal.aborted) warn(`retention: ${messageOf(error)}`);
    }
    await sleep(EVERY_MS, undefined, { signal }).catch(() => 'aborted');
  }
}
