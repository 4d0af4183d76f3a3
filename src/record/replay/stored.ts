// Makes a reel from the ledger. It lists all of a session's events, and reads only a page's payloads.
// Call `refresh` with the sessions index first, and with the words index to search.
import type { JsonObject } from '../../json.ts';
import { changesSince, sizeOf } from '../../ledger/changes.ts';
import { eventAt } from '../../ledger/events.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Stream } from '../../ledger/streams.ts';
import { conditionsOf } from '../../words.ts';
import { wordsIndex } from '../search/words-index.ts';
import { findAgentSession, type Session } from '../sessions.ts';
import { anyOf, tag } from '../term-index.ts';
import { NO_RAW, type Stored, toRecorded, toStored, UNREAD } from './recorded.ts';
import { type Film, Reel } from './reel.ts';
import { eventsOf, toSteps } from './steps.ts';

interface Kept {
  /** The ledger's size when it was made. */
  size: number;
  /** By stream. */
  events: Map<number, Stored[]>;
  reel: Reel;
  traces: string[];
}

const MOST_KEPT = 3;

const kept = new WeakMap<Ledger, Map<string, Kept>>();

/** Call it, and use the reel, inside one `ledger.read`. */
export function reelOf(ledger: Ledger, id: string): Pick<Kept, 'reel' | 'traces'> {
  const session = findAgentSession(ledger, id);
  const recent = kept.get(ledger) ?? new Map<string, Kept>();
  let last = recent.get(session.id);
  if (last && changesSince(ledger, last.size).kinds.includes('ledger')) last = undefined;
  const isCurrent = session.streams.every((stream) => last?.events.get(stream.id)?.length === stream.length);
  const now = last && isCurrent ? last : load(ledger, session, last?.events);

  recent.delete(session.id);
  recent.set(session.id, { ...now, size: sizeOf(ledger) });
  kept.set(ledger, new Map([...recent].slice(-MOST_KEPT)));
  return now;
}

function load(ledger: Ledger, session: Session, known?: Kept['events']): Kept {
  const events = new Map<number, Stored[]>();
  for (const stream of session.streams) {
    const before = known?.get(stream.id) ?? [];
    events.set(stream.id, before.concat(outline(ledger, stream, before.length)));
  }
  const film: Film = {
    id: session.id,
    header: { ...JSON.parse(session.streams[0].header), session_id: session.id },
    steps: toSteps([...events.values()].flat()),
    develop: (event) => develop(ledger, (event as Stored).leaf),
    search(words) {
      const conditions = conditionsOf(words);
      const here = anyOf(session.streams.map((stream) => tag('s', stream.id)));
      const leaves = new Set(
        conditions.length > 0 ? wordsIndex.find(ledger, [...conditions, here].join(' AND '), -1) : [],
      );
      return (step) => eventsOf(step).some((event) => leaves.has((event as Stored).leaf));
    },
  };
  return { size: 0, events, reel: new Reel(film), traces: session.streams.map(({ name }) => name) };
}

type Row = [
  leaf: number,
  seq: number,
  type: string,
  actor: string,
  time: number | null,
  extensions: JsonObject,
];

/** SQLite builds the JSON, which is several times faster than reading rows. */
function outline(ledger: Ledger, stream: Stream, from: number): Stored[] {
  const { rows } = ledger
    .sql<{ rows: string | null }>(`
      SELECT group_concat(concat('[', leaf, ',', seq, ',', json_quote(type), ',', json_quote(actor), ',',
        coalesce(CAST(unixepoch(at, 'subsec') * 1000 + 0.5 AS INTEGER), 'null'), ',', extensions, ']')) AS rows
      FROM (SELECT leaf, seq, type, actor, at, extensions FROM events WHERE stream = ? AND seq >= ? ORDER BY seq)`)
    .get(stream.id, from) ?? { rows: null };
  const edited = new Map(
    ledger.rows<[number, string]>(
      `SELECT call_leaf, json_group_array(json_object('path', path, 'old', '', 'new', ''))
       FROM proposed_edits WHERE stream = ? GROUP BY call_leaf`,
      stream.id,
    ),
  );
  const isErased = develop(ledger, firstLeaf(ledger, stream)).data === undefined;
  return (JSON.parse(`[${rows ?? ''}]`) as Row[]).map(([leaf, position, type, actor, time, extensions]) => {
    if (type === 'session_start') return develop(ledger, leaf);
    const edits = edited.get(leaf);
    const data = edits ? { edits: JSON.parse(edits) } : isErased || extensions.withheld ? undefined : UNREAD;
    return { leaf, position, type, actor, time: time ?? undefined, extensions, data, raw: NO_RAW };
  });
}

function firstLeaf(ledger: Ledger, { id }: Stream): number {
  return (
    ledger.sql<{ leaf: number }>('SELECT leaf FROM events WHERE stream = ? AND seq = 0').get(id)?.leaf ?? -1
  );
}

/** An event that is gone comes back as one of no type, which is shown as unreadable. */
export function develop(ledger: Ledger, leaf: number): Stored {
  const stored = eventAt(ledger, leaf);
  return stored ? toStored(stored) : { ...toRecorded(0, null, null), leaf };
}
