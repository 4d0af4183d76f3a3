import * as z from 'zod/mini';
import { listLogs } from '../../ledger/postgres/logs.ts';
import { verifyLog } from '../../ledger/postgres/verify-log.ts';
import { Tampering } from '../../ledger/tampering.ts';
import { acceptedCheckpoint } from '../../team/accepted.ts';
import { operation } from '../operation.ts';
import { teamOf } from './replica.ts';

export const verifyTeam = operation(
  "Verify every event of every log in the team's database against its signed checkpoint.",
  z.strictObject({}),
  async (_, context) => {
    const team = teamOf(context);
    const logs = [];
    for (const log of await listLogs(team.database)) {
      const { origin, name } = log;
      try {
        if (log.size > 0) acceptedCheckpoint(team, log);
        const { size: events, root } = await verifyLog(team.database, log.id);
        logs.push({ ok: true, origin, name, events, root });
      } catch (error) {
        if (!(error instanceof Tampering)) throw error;
        logs.push({ ok: false, origin, name, reason: error.reason, cause: error.finding });
      }
    }
    return { ok: logs.every(({ ok }) => ok), logs };
  },
);
