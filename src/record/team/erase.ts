// Erases payloads in the team's database, as an administrator chooses or because they are old.
import { addToRanges, type Ranges, toRanges, within } from '../../evidence/ranges.ts';
import type { Selection } from '../../ledger/erasure/selection.ts';
import { payloadHolds } from '../../ledger/erasure/text-match.ts';
import type { Transaction } from '../../ledger/postgres/database.ts';
import { eraseLeaves } from '../../ledger/postgres/erase.ts';
import { lockLog, logById } from '../../ledger/postgres/logs.ts';
import { eventsOf, selectStreams, type TeamStream } from '../../ledger/postgres/read.ts';
import { OWN_PREFIX } from '../../ledger/streams.ts';
import type { TeamStore } from './store.ts';

export interface TeamErasure extends Omit<Selection, 'streams' | 'leaves'> {
  streams?: readonly TeamStream[];
  dryRun?: boolean;
  /** Makes an event of each step, in the transaction that takes it. */
  record(transaction: Transaction, erased: { origin: string; leaves: Ranges }): Promise<unknown>;
}

export interface Erased {
  sessions: { id: string; payloads: number; events: Ranges }[];
  /** Streams that hold the text in their header or extensions, which are signed and cannot change. */
  indelibleIn: string[];
}

/** Streams that are read, and erased, at once. */
const STEP = 50;

/** Each step is all or nothing, and what an interruption leaves is erased by asking again. */
export async function eraseInTeam(store: TeamStore, erasure: TeamErasure): Promise<Erased> {
  const { database } = store;
  const erased: Erased = { sessions: [], indelibleIn: [] };
  for await (const streams of considered(store, erasure)) {
    const leavesByLog = new Map<number, number[]>();
    for (const stream of streams) {
      const { leaves, payloads, events, isIndelible } = await choose(store, stream, erasure);
      if (payloads > 0) erased.sessions.push({ id: stream.name, payloads, events });
      if (isIndelible) erased.indelibleIn.push(stream.name);
      if (leaves.length > 0) leavesByLog.set(stream.log, leaves.concat(leavesByLog.get(stream.log) ?? []));
    }
    for (const [id, chosen] of erasure.dryRun ? [] : leavesByLog) {
      const { origin } = await logById(database, id);
      const leaves = toRanges(chosen.sort((one, other) => one - other));
      await database.transaction(async (transaction) => {
        const count = await eraseLeaves(transaction, await lockLog(transaction, origin), leaves);
        // Another replica may have been at the same old payloads.
        if (count > 0 || erasure.streams) await erasure.record(transaction, { origin, leaves });
      });
    }
  }
  return erased;
}

/** Age alone chooses only from agent sessions, since a memory or a plan is not old for being early. */
async function* considered(
  { scope }: TeamStore,
  { streams, pattern, before }: TeamErasure,
): AsyncGenerator<readonly TeamStream[]> {
  if (streams) return yield streams;
  const clauses = `WHERE id > $1 AND ($2::text IS NULL OR oldest < $2) AND ($3 OR NOT starts_with(name, $4)) ORDER BY id LIMIT ${STEP}`;
  for (let after: number | undefined = 0; after !== undefined; ) {
    const page: TeamStream[] = await selectStreams(
      scope,
      clauses,
      after,
      before,
      pattern !== undefined,
      OWN_PREFIX,
    );
    yield page;
    after = page.at(-1)?.id;
  }
}

/** Unless it is chosen by its text, an event whose payload has not come is chosen too, so that it never does. */
async function choose(
  { scope }: TeamStore,
  stream: TeamStream,
  { seqs, pattern, before }: TeamErasure,
): Promise<{ leaves: number[]; payloads: number; events: Ranges; isIndelible: boolean }> {
  const chosen = {
    leaves: [] as number[],
    payloads: 0,
    events: [],
    isIndelible: pattern?.test(stream.header) ?? false,
  };
  for await (const { leaf, seq, at, extensions, payload } of eventsOf(scope, stream)) {
    if ((seqs && !within(seqs, seq)) || (before && at >= before)) continue;
    if (pattern?.test(extensions)) chosen.isIndelible = true;
    if (pattern && (payload === null || !payloadHolds(payload, pattern))) continue;
    chosen.leaves.push(leaf);
    if (payload === null) continue;
    chosen.payloads++;
    addToRanges(chosen.events, seq);
  }
  return chosen;
}
