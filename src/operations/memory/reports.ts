// Reports on memory as a whole.
import * as z from 'zod/mini';
import { isOpen, listDrafts } from '../../memory/drafts.ts';
import { evaluate, STOCK_TRIALS } from '../../memory/evaluate.ts';
import { graphOf } from '../../memory/graph.ts';
import { examine, FAULTS, findingsOf } from '../../memory/hygiene.ts';
import { statsOf } from '../../memory/stats.ts';
import { trainPack as pack } from '../../memory/train-pack.ts';
import { operation } from '../operation.ts';
import { FILTERS, id, limit, type Memory, openMemory, SCOPE } from './context.ts';
import { lessons } from './lessons.ts';

export const memoryStatus = operation(
  'Say how healthy the lessons are: their quality, their sources, and what needs attention.',
  z.strictObject(SCOPE),
  async (input, context) => {
    const memory = await openMemory(context, input);
    const { ledger, checker, filter, project } = memory;
    return ledger.read(() => {
      const { faults, ...health } = examine(ledger, checker, filter);
      return {
        project: input.allProjects ? null : project.main,
        ...health,
        stale: faults.stale.length,
        duplicates: faults.duplicate.length,
        vague: faults.vague.length,
        unsourced: faults.unsourced.length,
        drafts: waitingDrafts(memory),
        /** The share of the stock queries that find anything. */
        answered: evaluate(ledger, checker, STOCK_TRIALS, { ...filter, limit: 1 }).answered,
      };
    });
  },
);

export const memoryStats = operation(
  'Count lessons by state, agent, category and tag.',
  z.strictObject(SCOPE),
  async (input, context) => {
    const memory = await openMemory(context, input);
    return memory.ledger.read(() => ({
      ...statsOf(memory.ledger, memory.filter),
      drafts: waitingDrafts(memory),
    }));
  },
);

export const memoryHygiene = operation(
  'List stale, duplicate, vague and unsourced lessons, each with the command that fixes it.',
  z.strictObject(SCOPE),
  async (input, context) => {
    const { ledger, checker, filter } = await openMemory(context, input);
    return ledger.read(() => {
      const { faults } = examine(ledger, checker, filter);
      return FAULTS.flatMap((kind) => findingsOf(ledger, kind, faults[kind]));
    });
  },
);

export const memoryEval = operation(
  'Try recall on stock or given queries. With expected ids, give recall and mean reciprocal rank.',
  z.strictObject({
    ...SCOPE,
    queries: z.optional(
      z.array(z.strictObject({ query: z.string(), expected: z.optional(z.array(id)) })).check(z.minLength(1)),
    ),
    limit,
  }),
  async ({ queries = STOCK_TRIALS, limit = 10, ...asked }, context) => {
    const { ledger, checker, filter } = await openMemory(context, asked);
    return ledger.read(() => evaluate(ledger, checker, queries, { ...filter, limit }));
  },
);

export const trainPack = operation(
  'Give the lessons as chat examples, best first. Only the stale are left out, unless you ask for fewer.',
  z.strictObject({
    ...FILTERS,
    minQuality: z.optional(z.number().check(z.minimum(0), z.maximum(100))),
    limit,
  }),
  async ({ minQuality, limit, ...asked }, context) => {
    const { ledger, checker, filter } = await openMemory(context, asked);
    return ledger.read(() => pack(ledger, checker, filter, { minQuality, limit }));
  },
);

export const memoryGraph = operation(
  'Give the newest lessons as a graph with their projects, agents and tags, sized by PageRank.',
  z.strictObject({ ...FILTERS, limit: z.optional(z.int().check(z.positive(), z.maximum(5000))) }),
  async ({ limit = 500, ...asked }, context) => {
    const page = await lessons.run({ ...asked, limit }, context);
    return { ...graphOf(page.lessons), total: page.total };
  },
);

function waitingDrafts({ ledger, filter }: Memory): number {
  return listDrafts(ledger, filter.projects).filter(isOpen).length;
}
