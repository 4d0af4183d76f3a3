// Makes a reel from the team's database. A reel cannot wait for a query, so it is played until it has asked for no
// payload that is not at hand.
import type { StoredEvent } from '../../ledger/events.ts';
import { eventsOf as rowsOf, selectEvents, type TeamStream } from '../../ledger/postgres/read.ts';
import type { Scope } from '../../ledger/postgres/scope.ts';
import { demandsOf } from '../../words.ts';
import { editsOf, NO_RAW, type Stored, toStored, UNREAD } from '../replay/recorded.ts';
import { type Film, Reel } from '../replay/reel.ts';
import { eventsOf, toSteps } from '../replay/steps.ts';
import type { Replay } from '../store.ts';
import { findAgentSession } from './find.ts';
import { summariesOf } from './sessions.ts';
import { relative } from './sessions-index.ts';
import { meets } from './terms.ts';

/** Events whose outlines stay in memory, over all sessions. */
const MOST_KEPT = 60_000;
const PAGE = 2000;

/** By a stream's head, which its caller has just been allowed to read, and how many payloads it has. */
const kept = new Map<string, Stored[]>();

export async function replaySession<Result>(
  scope: Scope,
  given: string,
  work: (replay: Replay) => Result,
  words = '',
): Promise<Result> {
  const { id: name, log, streams, countsIn } = await findAgentSession(scope, given);
  const [summary] = await summariesOf(scope, [{ session: countsIn, log }]);
  const id = summary && countsIn === name ? summary.id : `${name}@${log}`;
  const outlines: Stored[][] = [];
  for (const stream of streams) outlines.push(await outline(scope, stream));
  const hits = await leavesHolding(scope, streams, words);
  const [whole, wanted] = [new Map<number, Stored>(), new Set<number>()];
  const film: Film = {
    id,
    header: { ...JSON.parse(streams[0].header), session_id: name },
    steps: toSteps(outlines.flat()),
    develop(event) {
      const { leaf } = event as Stored;
      if (!whole.has(leaf)) wanted.add(leaf);
      whole.set(leaf, whole.get(leaf) ?? (event as Stored));
      return whole.get(leaf) ?? event;
    },
    search: () => (step) => eventsOf(step).some((event) => hits.has((event as Stored).leaf)),
  };
  const traces = streams.map((stream) => (stream.name === id ? id : `${stream.name}@${log}`));
  for (;;) {
    const result = work({ reel: new Reel(film), traces, machine: summary?.machine });
    if (wanted.size === 0) return result;
    const events = await selectEvents(scope, 'WHERE log = $1 AND leaf = ANY($2)', log, [...wanted]);
    for (const event of events) whole.set(event.leaf, toStored(event));
    wanted.clear();
  }
}

async function outline(scope: Scope, { id, length, head }: TeamStream): Promise<Stored[]> {
  const [counts] = await scope.query<{ held: number; erased: number; root: string | null }>(
    `SELECT count(payload) AS held, count(*) FILTER (WHERE erased) AS erased,
       (SELECT root FROM session_streams WHERE stream = $1) AS root FROM events WHERE stream = $1`,
    id,
  );
  const key = [id, head, counts?.held, counts?.erased].join();
  const events = kept.get(key) ?? [];
  for (let from = events.length; from < length; from += PAGE) {
    const rows = await scope.query<StoredEvent & { isHeld: boolean }>(
      `SELECT leaf, seq, type, at, actor, extensions, payload_hash AS "payloadHash", payload IS NOT NULL AS "isHeld",
         CASE WHEN type = 'session_start' OR type = 'tool_call' AND strpos(payload, '"edits":') > 0 THEN payload END AS payload
       FROM events WHERE stream = $1 AND seq >= $2 AND seq < $3 ORDER BY seq`,
      ...[id, from, Math.min(length, from + PAGE)],
    );
    for (const row of rows) events.push(outlined(toStored(row), row.isHeld, counts?.root ?? null));
  }
  kept.delete(key);
  kept.set(key, events);
  let total = [...kept.values()].reduce((sum, some) => sum + some.length, 0);
  for (const [older, { length }] of kept) {
    if (total > MOST_KEPT) kept.delete(older);
    total -= length;
  }
  return events;
}

function outlined(event: Stored, isHeld: boolean, root: string | null): Stored {
  if (event.type === 'session_start') return event;
  const edits = editsOf(event)?.map(({ path }) => ({ path: relative(path, root), old: '', new: '' }));
  return { ...event, data: edits ? { edits } : isHeld ? UNREAD : undefined, raw: NO_RAW };
}

async function leavesHolding(scope: Scope, streams: TeamStream[], words: string): Promise<Set<number>> {
  const [demands, leaves] = [demandsOf(words), new Set<number>()];
  for (const stream of demands.length > 0 ? streams : []) {
    for await (const event of rowsOf(scope, stream)) if (meets(event, demands)) leaves.add(event.leaf);
  }
  return leaves;
}
