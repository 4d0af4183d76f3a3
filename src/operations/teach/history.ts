// What was taught, gated and run.
import { existsSync } from 'node:fs';
import * as z from 'zod/mini';
import { readInput } from '../../files.ts';
import { listAgents } from '../../teach/gate/agents.ts';
import { listRecordings } from '../../teach/record/listing.ts';
import { screenshotPath } from '../../teach/run/attempt.ts';
import { findRun, listRuns, resolveRun } from '../../teach/run/history.ts';
import { runsIndex } from '../../teach/run/runs-index.ts';
import { operation } from '../operation.ts';

const id = z.string().check(z.minLength(1));

export const teachRecordings = operation(
  'List the demonstrations, newest first.',
  z.strictObject({ limit: z._default(z.int().check(z.gte(1), z.lte(1000)), 20) }),
  async ({ limit }, context) => {
    const ledger = await context.open();
    return ledger.read(() => listRecordings(ledger, limit));
  },
);

export const teachAgents = operation(
  'List the agents that the gate has seen.',
  z.strictObject({}),
  async (_, context) => listAgents(await context.open()),
);

export const teachRuns = operation(
  'List the runs of taught agents, newest first.',
  z.strictObject({
    agent: z.optional(z.string()),
    uncertain: z.optional(z.boolean()),
    before: z.optional(z.int()),
    limit: z._default(z.int().check(z.gte(1), z.lte(10_000)), 50),
  }),
  async (filter, context) => {
    const ledger = await context.ledger(runsIndex);
    return ledger.read(() => listRuns(ledger, filter));
  },
);

export const teachShow = operation(
  'Show one run of a taught agent.',
  z.strictObject({ id, /** Adds its screenshot, as a PNG in base64. */ picture: z.optional(z.boolean()) }),
  async (input, context) => {
    const ledger = await context.ledger(runsIndex);
    const run = ledger.read(() => findRun(ledger, input.id));
    const path = screenshotPath(context.home, run.id);
    return {
      ...run,
      picture: input.picture && existsSync(path) ? readInput(path).toString('base64') : undefined,
    };
  },
);

/** It belongs to a person, so neither HTTP nor MCP offers it. */
export const teachResolve = operation(
  'Say whether an uncertain run was submitted.',
  z.strictObject({ id, submitted: z.boolean() }),
  async ({ id, submitted }, context) => resolveRun(await context.ledger(runsIndex), id, submitted),
);
