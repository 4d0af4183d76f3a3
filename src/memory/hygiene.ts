// What is wrong with a project's lessons, and the command that puts each right.
import type { Ledger } from '../ledger/ledger.ts';
import { Duplicates } from './duplicates.ts';
import { type Filter, selectLessons, shortId, whereOf } from './lesson.ts';
import { opening } from './line.ts';
import { qualityOf } from './quality.ts';
import type { SourceChecker } from './sources/check.ts';
import { stemsOf } from './terms.ts';
import { type LessonView, viewOf } from './view.ts';

export const FAULTS = ['stale', 'duplicate', 'vague', 'unsourced'] as const;

export interface Finding {
  kind: (typeof FAULTS)[number];
  id: string;
  /** The start of the lesson. */
  content: string;
  detail: string;
  fix: string;
}

export interface Health {
  lessons: number;
  /** From 0 to 100. */
  meanQuality: number;
  /** The share with a source. */
  sourceCoverage: number;
  /** In the order of FAULTS. */
  findings: Finding[];
}

/** A lesson with fewer than two other terms says nothing that could be acted on. */
const FILLER = new Set(
  stemsOf(`always bad best better bug careful clean code done everything fix good important improve issue keep later
    make more need nice note problem project quality remember something stuff sure thing tidy todo try up update
    use well work`),
);

/** `skipped` leaves out that many of the oldest lessons. */
export function examine(ledger: Ledger, checker: SourceChecker, filter: Filter, skipped = 0): Health {
  const findings: Finding[] = [];
  const duplicates = new Duplicates();
  let lessons = 0;
  let quality = 0;
  let sourced = 0;
  const [where, ...values] = whereOf(filter);
  for (const lesson of selectLessons(ledger, `${where} ORDER BY no LIMIT -1 OFFSET ?`, ...values, skipped)) {
    const view = viewOf(lesson, checker);
    const terms = new Set(stemsOf(lesson.content.replace(/^\[[^\]]*\]/, '')));
    findings.push(...faultsOf(view, terms, duplicates.add(view, terms)));
    lessons++;
    quality += qualityOf(view);
    sourced += Number(view.sources.length > 0);
  }
  findings.sort((one, other) => FAULTS.indexOf(one.kind) - FAULTS.indexOf(other.kind));
  const mean = (total: number): number => total / Math.max(1, lessons);
  return {
    lessons,
    meanQuality: Math.round(mean(quality)),
    sourceCoverage: Math.round(100 * mean(sourced)) / 100,
    findings,
  };
}

function* faultsOf(lesson: LessonView, terms: Set<string>, twin: string | undefined): Generator<Finding> {
  const short = shortId(lesson.id);
  const fault = (kind: Finding['kind'], detail: string, fix: string): Finding => {
    return { kind, id: lesson.id, content: opening(lesson.content, 120), detail, fix };
  };
  const rewrite = `shadow remember "WHAT HOLDS NOW" --source FILE --supersedes ${short}`;
  if (lesson.staleReason) yield fault('stale', lesson.staleReason, rewrite);
  if (twin)
    yield fault(
      'duplicate',
      `it says much the same as the older ${shortId(twin)}`,
      `shadow memory retract ${shortId(twin)}`,
    );
  if ([...terms].filter((term) => !FILLER.has(term)).length < 2) {
    yield fault('vague', 'it names nothing that could be acted on', `shadow memory retract ${short}`);
  }
  if (lesson.sources.length === 0)
    yield fault('unsourced', 'nothing can show when it stops being true', `shadow memory cite ${short} FILE`);
}
