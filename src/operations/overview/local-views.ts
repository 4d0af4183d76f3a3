// This machine's ledger as `Views`.
import type { Index } from '../../ledger/indexes.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { listActivity, pulseOf } from '../../overview/activity.ts';
import { entriesAt } from '../../overview/entries.ts';
import { hostsSeen, pageOfSessions, projectsSeen } from '../../overview/sessions.ts';
import type { Views } from '../../overview/views.ts';
import { develop } from '../../record/replay/stored.ts';
import { sessionsIndex } from '../../record/sessions-index.ts';
import { troublesIndex } from '../../record/troubles-index.ts';
import type { Context } from '../context.ts';

export function localViews(context: Pick<Context, 'ledger'>): Views {
  async function reading<Result>(
    work: (ledger: Ledger) => Result,
    indexes: Index[] = [sessionsIndex],
  ): Promise<Result> {
    const ledger = await context.ledger(...indexes);
    return ledger.read(() => work(ledger));
  }
  return {
    activity: (filter) =>
      reading(
        (ledger) => listActivity(ledger, filter),
        [sessionsIndex, ...(filter.kind === 'trouble' ? [troublesIndex] : [])],
      ),
    event: (leaf) =>
      reading(
        (ledger) =>
          entriesAt(ledger, [{ leaf }]).map((entry) => ({ ...entry, recorded: develop(ledger, leaf) }))[0],
      ),
    pulse: (now) => reading((ledger) => pulseOf(ledger, now), []),
    sessionPage: (query) => reading((ledger) => pageOfSessions(ledger, query)),
    origins: () => reading((ledger) => ({ hosts: hostsSeen(ledger), projects: projectsSeen(ledger) })),
  };
}
