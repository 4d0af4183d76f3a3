// What is wrong with a project's lessons, and the command that puts each right.
import type { Ledger } from '../ledger/ledger.ts';
import { twinsOf } from './duplicates.ts';
import { type Filter, type Lesson, selectLessons, shortId } from './lesson.ts';
import { opening } from './line.ts';
import { assess } from './quality.ts';
import type { SourceChecker } from './sources/check.ts';

export const FAULTS = ['stale', 'duplicate', 'vague', 'unsourced'] as const;
type Kind = (typeof FAULTS)[number];

export interface Finding {
  kind: Kind;
  id: string;
  /** The start of the lesson. */
  content: string;
  detail: string;
  fix: string;
}

/** A lesson's `no`, with why it is stale, or the `no` of the older one that it repeats. */
type Fault = [no: number, cause?: string | number];

export interface Health {
  lessons: number;
  /** From 0 to 100. */
  meanQuality: number;
  /** The share with a source. */
  sourceCoverage: number;
  faults: Record<Kind, Fault[]>;
}

/** `skipped` leaves out that many of the oldest lessons. */
export function examine(ledger: Ledger, checker: SourceChecker, filter: Filter, skipped = 0): Health {
  const faults: Health['faults'] = { stale: [], duplicate: [], vague: [], unsourced: [] };
  const assessed = assess(ledger, checker, filter, skipped);
  const [lessons, twins] = [assessed.length, twinsOf(assessed)];
  let quality = 0;
  assessed.forEach((lesson, at) => {
    const { no, staleReason } = lesson;
    if (staleReason) faults.stale.push([no, staleReason]);
    if (twins[at]) faults.duplicate.push([no, twins[at].no]);
    if (lesson.isVague) faults.vague.push([no]);
    if (!lesson.isSourced) faults.unsourced.push([no]);
    quality += lesson.quality;
  });
  const mean = (total: number): number => total / Math.max(1, lessons);
  return {
    lessons,
    meanQuality: Math.round(mean(quality)),
    sourceCoverage: Math.round(100 * mean(lessons - faults.unsourced.length)) / 100,
    faults,
  };
}

export function findingsOf(ledger: Ledger, kind: Kind, faults: Fault[]): Finding[] {
  const lessonAt = (no: number): Lesson => [...selectLessons(ledger, 'no = ?', no)][0] as Lesson;
  const explain = (id: string, cause: Fault[1]): [detail: string, fix: string] => {
    if (kind === 'stale')
      return [String(cause), `shadow remember "WHAT HOLDS NOW" --source FILE --supersedes ${id}`];
    if (kind === 'vague') return ['it names nothing that could be acted on', `shadow memory retract ${id}`];
    if (kind === 'unsourced')
      return ['nothing can show when it stops being true', `shadow memory cite ${id} FILE`];
    const twin = shortId(lessonAt(Number(cause)).id);
    return [`it says much the same as the older ${twin}`, `shadow memory retract ${twin}`];
  };
  return faults.map(([no, cause]) => {
    const { id, content } = lessonAt(no);
    const [detail, fix] = explain(shortId(id), cause);
    return { kind, id, content: opening(content, 120), detail, fix };
  });
}
