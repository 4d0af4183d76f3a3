// A lesson as one line of a briefing, and how such a line is known when an agent hands it back.
import type { Ledger } from '../ledger/ledger.ts';
import { beginsWith, type Lesson, selectLessons, shortId } from './lesson.ts';
import { senderOf } from './sender.ts';
import type { LessonView } from './view.ts';

const SOURCES_SHOWN = 3;

export function lineOf({ id, content, agent, createdAt, sources, staleReason, from }: LessonView): string {
  const cited = sources.slice(0, SOURCES_SHOWN).map(({ ref }) => ref);
  const basis = staleReason
    ? `STALE: ${staleReason}`
    : cited.length > 0
      ? `see ${cited.join(', ')}`
      : 'no source';
  const by = from ? `${agent}, from ${senderOf(from)}` : agent;
  return flat(`- [${shortId(id)}] ${content} (${by}, ${createdAt.slice(0, 10)}; ${basis})`);
}

/** Text that cannot begin a line of its own, move a cursor, or close the tag that a host wraps it in. */
export function flat(text: string): string {
  return unbroken(text).replaceAll('</', '<\\/');
}

function unbroken(text: string): string {
  return text.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ').toWellFormed();
}

/** The lesson that this text only quotes, with the id or the note that a briefing puts around it. */
export function quotedIn(ledger: Ledger, text: string): Lesson | undefined {
  const id = /^[-*\s]*\[([\w.-]{1,8})\] /.exec(text)?.[1];
  if (!id) return undefined;
  const line = flat(text);
  return [...selectLessons(ledger, `${beginsWith('id')} LIMIT 20`, id)].find(({ content }) => {
    const [, after] = content ? line.split(`] ${flat(content)}`) : [];
    return after !== undefined && /^( \(.*\))?$/.test(after);
  });
}

/** The opening, made fit for a briefing. */
export function excerpt(text: string, length: number): string {
  return flat(opening(text, length));
}

/** One line of at most about `length` characters. */
export function opening(text: string, length: number): string {
  const line = unbroken(text.slice(0, 8 * length)).trim();
  return line.length > length ? `${line.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…` : line;
}
