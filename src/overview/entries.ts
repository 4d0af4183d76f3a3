// Any event of the ledger, in a line. Call `refresh` with the sessions index first.
import { asObject, asObjects, asString, type JsonObject, parseObject, stringsIn } from '../json.ts';
import { dataOf, eventAt, type StoredEvent } from '../ledger/events.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { detailOf } from '../record/index.ts';

const LONGEST_GIST = 200;

export interface Entry {
  leaf: number;
  /** On a team's server: its place among all machines' events, by which `event` finds it. */
  place?: number;
  machine?: string;
  at: string;
  type: string;
  /** The host, or the agent or seat that is named in the event. */
  by: string;
  /** The session that it is part of, or else was written from. */
  session: string | null;
  project: string | null;
  gist: string;
  flags: string[];
  isDenied: boolean;
}

/** Of an event in an agent session. */
export type Origin = { session: string; host: string; root: string | null };

function entryOf(ledger: Ledger, event: StoredEvent): Entry {
  const origins = ledger.sql<Origin>('SELECT session, host, root FROM session_streams WHERE stream = ?');
  return toEntry(event, origins.get(event.stream));
}

export function toEntry(event: StoredEvent, origin: Origin | undefined, isUnsent = false): Entry {
  const { leaf, at, type, actor, seq } = event;
  const extensions: JsonObject = { ...JSON.parse(event.extensions), ...(isUnsent && { withheld: true }) };
  const data = dataOf(event);
  let gist = origin ? detailOf({ seq, at, type, actor, extensions, data }) : ownGist(type, extensions, data);
  // A response that only called tools is recorded for its tokens.
  gist ||= asString(extensions.model) ?? '';
  if (origin?.root) gist = gist.replaceAll(`${origin.root}/`, '');
  return {
    leaf,
    at,
    type,
    by: origin?.host ?? asString(extensions.seat ?? extensions.agent) ?? actor,
    session: origin?.session ?? asString(extensions.session) ?? null,
    project: origin?.root ?? null,
    gist: shorten(gist),
    flags: [...new Set(asObjects(extensions.flags).flatMap((flag) => asString(flag.type) ?? []))],
    isDenied: extensions.denied === true,
  };
}

export function entriesAt(ledger: Ledger, leaves: { leaf: number }[]): Entry[] {
  return leaves.flatMap(({ leaf }) => {
    const event = eventAt(ledger, leaf);
    return event ? entryOf(ledger, event) : [];
  });
}

export function shorten(text: string): string {
  const line = text
    .slice(0, 4 * LONGEST_GIST)
    .replace(/\s+/g, ' ')
    .trim();
  return (line.length > LONGEST_GIST ? `${line.slice(0, LONGEST_GIST)}…` : line).toWellFormed();
}

function ownGist(type: string, { row, verdict, lessons, signed, state }: JsonObject, data: unknown): string {
  const { content, text, reason, answer, cause, name, path, request, description } = asObject(data);
  if (type === 'credit.policy') {
    return stringsIn([parseObject(asString(text) ?? '')?.name, signed ? 'signed' : 'not signed']).join(', ');
  }
  if (type === 'credit.decision')
    return `${asObject(asObject(request).loan).loan_id ?? 'A loan'}: ${verdict}`;
  if (type.startsWith('teach.')) return stringsIn([state, name, description, reason]).join(': ');
  const given = Array.isArray(lessons) ? `${lessons.length} given to the agent` : undefined;
  return stringsIn([row, verdict, given, content ?? text ?? answer ?? cause ?? reason ?? name ?? path]).join(
    ' ',
  );
}
