// What memory's commands share: who is typing, their common options, and how a lesson is printed.
import { existsSync, readFileSync } from 'node:fs';
import { ShadowError } from '../../error.ts';
import { type Caller, PERSON } from '../../memory/caller.ts';
import type { Given } from '../../memory/compose.ts';
import { shortId } from '../../memory/lesson.ts';
import { senderOf } from '../../memory/sender.ts';
import type { LessonView } from '../../memory/view.ts';
import type { Context } from '../../operations/context.ts';
import { bindOperations, type Operations } from '../../operations/index.ts';
import { numberOf } from '../numbers.ts';
import { isInteractive, localTime, oneLine, paint } from '../terminal.ts';

const SHELL: Caller = { id: 'shell', name: 'shell' };
const LEVELS = { high: 'green', medium: 'yellow', low: 'red' } as const;

/** The operations as called by a person, if there is a terminal, and otherwise by a script or an agent. */
export function asTerminalUser(context: Context): Operations {
  return bindOperations(context.calledBy(isInteractive() ? PERSON : SHELL));
}

export interface LessonOptions {
  source?: string[];
  tag?: string[];
  category?: string;
  importance?: string;
}

export function lessonOf(
  words: string[],
  { source, tag, category, importance }: LessonOptions,
): Given & { importance?: number } {
  // A lesson may begin with a dash, but a misspelt option must not become part of it.
  const option = words.map((word) => /^--[a-z-]+(?==|$)/.exec(word)?.[0]).find(Boolean);
  if (option)
    throw new ShadowError(
      'USAGE',
      `there is no option ${option}`,
      'see --help, or put the whole lesson in quotes',
    );
  // A shell makes several words of `--source src/*.ts`, and only the first is the option's.
  const isQuoted = source !== undefined && words.length > 1 && words.some((word) => /\s/.test(word));
  const stray = isQuoted && words.find((word) => existsSync(word.replace(/:[\d-]+$/, '')));
  if (stray)
    throw new ShadowError(
      'USAGE',
      `${stray} would become part of the lesson`,
      'put --source before each source, or the whole lesson in quotes',
    );
  const content = words.join() === '-' ? readFileSync(0, 'utf8') : words.join(' ');
  const tags = tag?.flatMap((list) => list.split(','));
  return { content, sources: source, tags, category, importance: numberOf(importance) };
}

export interface FilterOptions {
  allProjects?: boolean;
  agent?: string;
  category?: string;
  tag?: string;
  limit?: string;
}

export function filtersOf({
  allProjects,
  agent,
  category,
  tag,
  limit,
}: FilterOptions): Omit<FilterOptions, 'limit'> & { limit?: number } {
  return { allProjects, agent, category, tag, limit: numberOf(limit) };
}

export function describeLesson(lesson: LessonView, { width = 600, namesProject = false } = {}): string {
  const { id, content, confidence, sources, staleReason, state, supersededBy } = lesson;
  const facts = [
    [lesson.agent, ...lesson.corroboratedBy].join(', '),
    ...(lesson.from ? [`from ${senderOf(lesson.from)}`] : []),
    localTime(lesson.createdAt).slice(0, 10),
    ...(namesProject && lesson.project ? [lesson.project] : []),
    ...(lesson.category ? [lesson.category] : []),
    ...lesson.tags.map((tag) => `#${tag}`),
    ...sources.map(({ ref }) => ref),
  ];
  const standing =
    state === 'current'
      ? paint(LEVELS[confidence.level], `${confidence.level} ${confidence.score.toFixed(2)}`)
      : paint('yellow', supersededBy ? `${state}, by ${shortId(supersededBy)}` : state);
  return [
    `${paint('cyan', shortId(id))}  ${oneLine(content, width) || '[erased]'}`,
    `${standing}  ${paint('dim', oneLine(facts.join(' · '), width))}`,
    ...(staleReason && state === 'current' ? [paint('red', `stale: ${oneLine(staleReason, width)}`)] : []),
  ].join(`\n${' '.repeat(10)}`);
}
