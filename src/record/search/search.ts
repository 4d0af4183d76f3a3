// Finds the events that hold every word of a query. Call `refresh` with the sessions and words indexes first.
import { asString, parseObject } from '../../json.ts';
import { checkedDataOf, eventAt, type StoredEvent } from '../../ledger/events.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { conditionsOf, wordsOf } from '../../words.ts';
import { findSession } from '../sessions.ts';
import { anyOf, tag } from '../term-index.ts';
import { textOf, wordsIndex } from './words-index.ts';

export interface Search {
  query: string;
  host?: string;
  /** The ids of one project. */
  projects?: string[];
  /** An id, or a unique prefix of one. */
  session?: string;
  limit: number;
}

export interface Hit {
  session: string;
  host: string;
  /** On a team's server. */
  machine?: string;
  seq: number;
  type: string;
  at: string;
  snippet: string;
}

const [BEFORE, SNIPPET] = [40, 200];

/** Newest first. */
export function searchEvents(ledger: Ledger, { query, host, projects, session, limit }: Search): Hit[] {
  const filters = [
    host && [tag('h', host)],
    projects?.map((id) => tag('p', id)),
    session && findSession(ledger, session).streams.map(({ id }) => tag('s', id)),
  ].flatMap((tags) => (tags ? anyOf(tags) : []));
  const conditions = conditionsOf(query);
  if (conditions.length === 0) return [];

  const landmarks = landmarksOf(query);
  const origin = ledger.sql<Pick<Hit, 'session' | 'host'>>(
    'SELECT session, host FROM session_streams WHERE stream = ?',
  );
  return wordsIndex
    .find(ledger, [...conditions, ...filters].join(' AND '), limit)
    .flatMap((leaf) => {
      const event = eventAt(ledger, leaf);
      const found = event?.payload && origin.get(event.stream);
      return found ? hitOf(event, found, landmarks) : [];
    })
    .sort((one, other) => Date.parse(other.at) - Date.parse(one.at));
}

export function hitOf(
  event: StoredEvent,
  { session, host, machine }: Pick<Hit, 'session' | 'host' | 'machine'>,
  landmarks: string[],
): Hit {
  const { seq, type, at } = event;
  const tool = asString(parseObject(event.extensions)?.tool) ?? null;
  return {
    session,
    host,
    ...(machine && { machine }),
    seq,
    type,
    at,
    snippet: snippetOf(textOf(checkedDataOf(event), tool), landmarks),
  };
}

/** What a snippet should show, best first: the query itself, or else the longest of its words. */
export function landmarksOf(query: string): string[] {
  const words = [...query.split(/\s+/), ...wordsOf(query)].sort((one, other) => other.length - one.length);
  return [query.trim(), ...words.slice(0, 20)].filter(Boolean).map((word) => word.toLowerCase());
}

function snippetOf(text: string, landmarks: string[]): string {
  const lower = text.toLowerCase();
  const landmark = landmarks.find((word) => lower.includes(word));
  const start = landmark ? Math.max(0, lower.indexOf(landmark) - BEFORE) : 0;
  const end = start + SNIPPET;
  const shown = text.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
  return `${start > 0 ? '…' : ''}${shown.replace(/\s+/g, ' ').trim()}${end < text.length ? '…' : ''}`;
}
