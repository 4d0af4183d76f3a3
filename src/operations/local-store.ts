// This machine's ledger as a `Store`. Each question loads, and brings up to date, only the indexes that it needs.
import type { Index } from '../ledger/indexes.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findCheckout, projectIds } from '../ledger/project.ts';
import {
  findAgentSession,
  listSessions,
  type SessionSummary,
  sessionOf,
  timelineOf,
} from '../record/sessions.ts';
import { sessionsIndex } from '../record/sessions-index.ts';
import type { Store } from '../record/store.ts';
import type { Context } from './context.ts';

export function localStore(context: Pick<Context, 'home' | 'ledger'>): Store {
  const reading = async <Result>(work: (ledger: Ledger) => Result, ...indexes: Index[]): Promise<Result> => {
    const ledger = await context.ledger(sessionsIndex, ...indexes);
    return ledger.read(() => work(ledger));
  };
  return {
    projectsAt: async (folder) => projectIds(findCheckout(folder), context.home),
    list: (filter) => reading((ledger) => listSessions(ledger, filter)),
    find: (id) => reading((ledger) => findAgentSession(ledger, id)),
    read: (id) =>
      reading((ledger) => {
        const session = findAgentSession(ledger, id);
        // First, since it checks the payloads that the summary reads.
        const timeline = timelineOf(ledger, session);
        const [summary] = listSessions(ledger, { id: sessionOf(ledger, session.streams[0].id) });
        return { ...(summary as SessionSummary), timeline };
      }),
    async search(search) {
      const { searchEvents } = await import('../record/search/search.ts');
      const { wordsIndex } = await import('../record/search/words-index.ts');
      return reading((ledger) => searchEvents(ledger, search), wordsIndex);
    },
    async cost(prices, query) {
      const { reportCost } = await import('../record/cost/cost.ts');
      const { usageIndex } = await import('../record/cost/usage-index.ts');
      return reading((ledger) => reportCost(ledger, prices, query), usageIndex);
    },
    async replay(id, work, words) {
      const { reelOf } = await import('../record/replay/stored.ts');
      const { wordsIndex } = await import('../record/search/words-index.ts');
      return reading((ledger) => work(reelOf(ledger, id)), ...(words ? [wordsIndex] : []));
    },
    async prove(id, seq) {
      const { storedAt } = await import('../ledger/disclose.ts');
      const { proveEvent } = await import('../ledger/prove.ts');
      return reading((ledger) => {
        const [stream] = findAgentSession(ledger, id).streams;
        const event = storedAt(ledger, stream, seq);
        return { hash: event.hash, leaf_index: event.leaf, ...proveEvent(ledger, stream, event) };
      });
    },
  };
}
