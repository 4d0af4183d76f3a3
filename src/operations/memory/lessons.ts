// Finding and reading lessons.
import * as z from 'zod/mini';
import { isAgent } from '../../memory/caller.ts';
import {
  countLessons,
  findLesson,
  type Lesson,
  NEWEST_FIRST,
  selectLessons,
  whereOf,
} from '../../memory/lesson.ts';
import { recall as findLessons, noteShown } from '../../memory/recall.ts';
import { viewOf } from '../../memory/view.ts';
import { operation } from '../operation.ts';
import { callerOf, FILTERS, id, limit, openMemory, projectDir, share } from './context.ts';

export const recall = operation(
  'Find lessons by their words, the most relevant first. With no query, the newest.',
  z.strictObject({ query: z.optional(z.string()), ...FILTERS, minConfidence: share, limit }),
  async ({ query, minConfidence, limit = 20, ...asked }, context) => {
    const { ledger, project, checker, filter } = await openMemory(context, asked);
    const hits = ledger.read(() => findLessons(ledger, checker, { ...filter, query, minConfidence, limit }));
    if (hits.length === 0) return hits;
    const by = callerOf(context, ledger, 'recall');
    if (isAgent(by)) {
      noteShown(ledger, 'recall', { project: project.id, by, lessons: hits.map(({ id }) => id) });
    }
    return hits;
  },
);

export const lesson = operation(
  'Give one lesson, in any state, with the lessons that it replaced.',
  z.strictObject({ id, projectDir }),
  async (input, context) => {
    const { ledger, checker } = await openMemory(context, input);
    return ledger.read(() => {
      const found = findLesson(ledger, input.id);
      const history: Lesson[] = [];
      for (let older = found.supersedes; older; older = history.at(-1)?.supersedes ?? null) {
        history.push(findLesson(ledger, older));
      }
      return { ...viewOf(found, checker), history: history.map((older) => viewOf(older, checker)) };
    });
  },
);

export const lessons = operation(
  'List lessons, newest first.',
  z.strictObject({
    ...FILTERS,
    /** With those that were superseded, retracted or forgotten. */
    history: z.optional(z.boolean()),
    limit,
    offset: z.optional(z.int().check(z.nonnegative())),
  }),
  async ({ history, limit = 50, offset = 0, ...asked }, context) => {
    const { ledger, checker, filter } = await openMemory(context, asked);
    const [where, ...values] = whereOf(filter, history ? 'true' : undefined);
    const page = `${where} ${NEWEST_FIRST} LIMIT ? OFFSET ?`;
    return ledger.read(() => ({
      total: countLessons(ledger, where, ...values),
      lessons: checker
        .prepare([...selectLessons(ledger, page, ...values, limit, offset)])
        .map((found) => viewOf(found, checker)),
    }));
  },
);
