import * as z from 'zod/mini';
import { examine } from '../../credit/audit.ts';
import { decisionAt, listDecisions, summaryOf } from '../../credit/decisions.ts';
import { VERDICTS } from '../../credit/engine/decide.ts';
import { Policies } from '../../credit/policies.ts';
import { decisionIn } from '../../credit/record.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import { findLeaf, readyToList } from './find.ts';
import { ownKeys } from './shared.ts';
import type { Found } from './team.ts';

export const creditDecisions = operation(
  'List recorded credit decisions, newest first.',
  z.strictObject({
    verdict: z.optional(z.enum(VERDICTS)),
    loanId: z.optional(z.string()),
    /** The `next` of the page before. */
    before: z.optional(z.string()),
    limit: z._default(z.int().check(z.minimum(1), z.maximum(10_000)), 50),
  }),
  async (filter, context) => {
    if (context.team) return (await import('./team.ts')).decisionsOf(context.team, filter);
    const end = filter.before === undefined ? undefined : await findLeaf(context, filter.before);
    const ledger = await readyToList(context, filter);
    return ledger.read(() => listDecisions(ledger, filter, end));
  },
);

export const creditDecision = operation(
  'Show one credit decision, check its signature and decide it again.',
  z.strictObject({
    /** A decision's id, or a loan's for its latest decision. */
    id: z.string().check(z.minLength(1)),
  }),
  async ({ id }, context) => {
    const { entry, policies, ...place } = await find(context, id);
    const { fault, rerun } = examine(entry, { keys: ownKeys(context), policies });
    const response = entry.exhibit?.response;
    return {
      ...summaryOf(entry),
      ...place,
      check: { ok: !fault, reason: fault ?? null, rerun },
      attestationHash: entry.facts.attestation,
      /** These are null once the decision is erased. `decision` and `rationales` are parts of `response`. */
      request: entry.exhibit?.request ?? null,
      response: response ?? null,
      attestation: entry.exhibit?.attestation ?? null,
      decision: response ? decisionIn(response) : null,
      rationales: response && 'rationales' in response ? response.rationales : null,
    };
  },
);

async function find(context: Context, id: string): Promise<Found> {
  if (context.team) return (await import('./team.ts')).decisionOf(context.team, id);
  const [leaf, ledger] = [await findLeaf(context, id), await context.open()];
  return ledger.read(() => ({ entry: decisionAt(ledger, leaf), policies: Policies.of(ledger) }));
}
