// Which lessons a briefing shows.

import type { Ledger } from '../../ledger/ledger.ts';
import { spellingOf } from '../compose.ts';
import { type Lesson, selectLessons } from '../lesson.ts';
import { lineOf } from '../line.ts';
import type { Project } from '../project.ts';
import { recall } from '../recall.ts';
import { SourceChecker } from '../sources/check.ts';
import { type LessonView, viewOf } from '../view.ts';
import type { Section } from './fit.ts';

const FOR_TASK = 5;
const WARNINGS = 8;
const LESSONS = 20;
const OF_KIND = "state = 'current' AND project = ? AND is_warning = ?";

export function lessonSections(
  ledger: Ledger,
  project: Project,
  task?: string,
  limit = FOR_TASK + WARNINGS + LESSONS,
): Section[] {
  const checker = new SourceChecker(ledger, project);
  const forTask = task
    ? recall(ledger, checker, { query: task, projects: project.ids, limit: Math.min(FOR_TASK, limit) })
    : [];
  const best = (isWarning: boolean, count: number): LessonView[] =>
    checker
      .prepare(candidates(ledger, project, isWarning, count))
      .filter(({ id }) => !forTask.some((hit) => hit.id === id))
      .map((lesson) => viewOf(lesson, checker))
      .sort(byTrust)
      .slice(0, count);
  const warnings = best(true, Math.min(WARNINGS, limit - forTask.length));
  const lessons = best(false, Math.min(LESSONS, limit - forTask.length - warnings.length));
  const counts = ledger.sql<{ current: number }>('SELECT current FROM lesson_projects WHERE id = ?');
  const total = project.ids.reduce((sum, id) => sum + (counts.get(id)?.current ?? 0), 0);
  return [
    { ...sectionOf('Lessons that may bear on the task', forTask), most: 3000 },
    { ...sectionOf('Warnings', warnings), most: 3500 },
    { ...sectionOf('Lessons', lessons), more: total - forTask.length - warnings.length - lessons.length },
  ];
}

/** The most important and the newest. Looking no further keeps the cost the same however many there are. */
function candidates(ledger: Ledger, { ids }: Project, isWarning: boolean, count: number): Lesson[] {
  const found = ids.flatMap((id) =>
    ['importance DESC, no DESC', 'no DESC'].flatMap((order) => [
      ...selectLessons(ledger, `${OF_KIND} ORDER BY ${order} LIMIT ?`, id, Number(isWarning), count + 10),
    ]),
  );
  return [
    ...new Map(found.map((lesson) => [lesson.digest + spellingOf(lesson.content), lesson])).values(),
  ].sort((one, other) => other.leaf - one.leaf);
}

/** A source that still holds adds as much as one corroborating agent does. */
function byTrust(one: LessonView, other: LessonView): number {
  const trust = ({ confidence, sources, stale }: LessonView): number =>
    confidence.score + (!stale && sources.some(({ status }) => status === 'fresh') ? 0.05 : 0);
  return trust(other) - trust(one);
}

function sectionOf(title: string, lessons: LessonView[]): Section {
  return { title, items: lessons.map((lesson) => ({ text: lineOf(lesson), lesson: lesson.id })) };
}
