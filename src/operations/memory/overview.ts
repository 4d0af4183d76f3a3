// What the dashboard shows of memory as a whole.
import * as z from 'zod/mini';
import { evaluate, STOCK_TRIALS } from '../../memory/evaluate.ts';
import { examine, FAULTS, type Finding, findingsOf } from '../../memory/hygiene.ts';
import { countLessons, whereOf } from '../../memory/lesson.ts';
import { knownProjects } from '../../memory/projects.ts';
import { useOf } from '../../memory/use.ts';
import { sessionsIndex } from '../../record/sessions-index.ts';
import { operation } from '../operation.ts';
import { openMemory, SCOPE } from './context.ts';

const MOST_FINDINGS = 50;
/** As many as can be examined while a page opens. */
const MOST_LESSONS = 2500;

type Faults = Record<Finding['kind'], { total: number; findings: Finding[] }>;

export const memoryProjects = operation(
  'List the projects that have lessons or sessions.',
  z.strictObject({}),
  async (_, context) => {
    const { ledger, project } = await openMemory(context);
    await context.ledger(sessionsIndex);
    return ledger.read(() => knownProjects(ledger, project));
  },
);

export const memoryHealth = operation(
  'Give the health figures, the first findings of each kind, and the stock evaluation.',
  z.strictObject(SCOPE),
  async (input, context) => {
    const { ledger, checker, filter } = await openMemory(context, input);
    return ledger.read(() => {
      const skipped = Math.max(0, countLessons(ledger, ...whereOf(filter)) - MOST_LESSONS);
      const { faults: found, ...health } = examine(ledger, checker, filter, skipped);
      const faults = FAULTS.map((kind) => {
        const findings = findingsOf(ledger, kind, found[kind].slice(0, MOST_FINDINGS));
        return [kind, { total: found[kind].length, findings }];
      });

      return {
        ...health,
        /** Older lessons that were not examined. */
        skipped,
        faults: Object.fromEntries(faults) as Faults,
        trial: evaluate(ledger, checker, STOCK_TRIALS, { ...filter, limit: 10 }),
      };
    });
  },
);

export const memoryUse = operation(
  'Count which lessons were given to which sessions.',
  z.strictObject({}),
  async (_, context) => {
    const { ledger } = await openMemory(context);
    return ledger.read(() => useOf(ledger));
  },
);
