// Finds lessons by their words, and notes who was given them.

import { ifWritable } from '../files.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Caller } from './caller.ts';
import { spellingOf } from './compose.ts';
import { appendMemory } from './events.ts';
import { writeMemory } from './indexes.ts';
import { type Filter, selectLessons } from './lesson.ts';
import { newest, rank } from './rank.ts';
import type { SourceChecker } from './sources/check.ts';
import { type LessonView, viewOf } from './view.ts';

export interface Query extends Filter {
  query?: string;
  limit: number;
  minConfidence?: number;
}

/** Most relevant first, or with no query the newest. */
export function recall(ledger: Ledger, checker: SourceChecker, search: Query): LessonView[] {
  const { query, limit, minConfidence = 0 } = search;
  const hits = new Map<string, LessonView>();
  const ranked: { no: number; relevance?: number }[] =
    query === undefined ? newest(ledger, search, limit) : rank(ledger, query, search, limit);
  for (let from = 0; from < ranked.length && hits.size < limit; from += limit) {
    const page = ranked.slice(from, from + limit);
    const lessons = checker.prepare(page.flatMap(({ no }) => [...selectLessons(ledger, 'no = ?', no)]));
    for (const [nth, lesson] of lessons.entries()) {
      const hit = viewOf(lesson, checker, page[nth]?.relevance);
      // Several machines may have learned the same. A copy with no source must not hide that another is stale.
      const text = lesson.projectId + lesson.digest + spellingOf(lesson.content);
      const twin = hits.get(text);
      const saysMore = !twin || (twin.sources.length === 0 && hit.stale);
      if (saysMore && hit.confidence.score >= minConfidence) hits.set(text, hit);
    }
  }
  return [...hits.values()].slice(0, limit);
}

/** Records the ids, never the text. The same lessons again, in one session or on one day, count once. */
export function noteShown(
  ledger: Ledger,
  how: 'recall' | 'brief',
  { project, by, lessons }: { project: string; by: Pick<Caller, 'name' | 'session'>; lessons: string[] },
): void {
  if (lessons.length === 0 || ledger.isCopy) return;
  const occasion = by.session ?? new Date().toISOString().slice(0, 10);
  const key = ledger.digest([how, by.name, occasion, ...lessons.toSorted()].join('\n'));
  ifWritable(() =>
    writeMemory(ledger, (writer) => appendMemory(writer, how, { project, by, facts: { lessons, key } })),
  );
}
