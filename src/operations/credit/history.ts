import * as z from 'zod/mini';
import { countVerdicts, decisionAt, latestLeaves, latestOfLoan } from '../../credit/decisions.ts';
import { ratesByGroup } from '../../credit/disparity.ts';
import { VERDICTS } from '../../credit/engine/decide.ts';
import { type Persona, VOICES } from '../../credit/engine/voices.ts';
import { calibrate, recollect } from '../../credit/history.ts';
import { loansIndex } from '../../credit/loans-index.ts';
import { factsOf } from '../../credit/record.ts';
import { operation } from '../operation.ts';
import { readyToList } from './find.ts';

const persona = z.optional(z.enum(Object.keys(VOICES) as Persona[]));

export const RECALLED = {
  persona,
  /** The reference's name for deciding a loan. Shadow has no other. */
  scenario: z.optional(z.literal('lbo')),
  loan_id: z.optional(z.string()),
  verdict: z.optional(z.enum(VERDICTS)),
  max_results: z._default(z.int().check(z.minimum(1), z.maximum(50)), 5),
};

export const creditRecall = operation(
  'Recall what the voices said in the latest credit decisions.',
  z.strictObject(RECALLED),
  async ({ persona, loan_id: loanId, verdict, max_results: limit }, context) => {
    const filter = { loanId, verdict, limit };
    const ledger = await readyToList(context, filter);
    return ledger.read(() => ({
      entries: latestLeaves(ledger, filter).map((leaf) => recollect(decisionAt(ledger, leaf), persona)),
      verdicts: countVerdicts(ledger),
    }));
  },
);

export const CALIBRATED = { persona, repaid: z.optional(z.record(z.string(), z.boolean())) };

export const creditCalibration = operation(
  "Count each voice's recorded verdicts. With repaid, true or false by loan id, give its Brier score.",
  z.strictObject(CALIBRATED),
  async ({ persona, repaid = {} }, context) => {
    const ledger = await context.ledger(loansIndex);
    const personas = ledger.read(() => calibrate(ledger, repaid));
    return personas.find((one) => one.persona === persona) ?? { personas };
  },
);

export const creditApprovalRates = operation(
  'Compare the approval rates of recorded loans, given a group for each loan id.',
  z.strictObject({ groups: z.record(z.string(), z.string()) }),
  async ({ groups }, context) => {
    const ledger = await context.ledger(loansIndex);
    const loans = ledger.read(() =>
      Object.entries(groups).flatMap(([loanId, group]): [string, boolean][] => {
        const event = latestOfLoan(ledger, loanId);
        return event ? [[group, factsOf(event).verdict === 'approve']] : [];
      }),
    );
    return { rates: ratesByGroup(loans), not_recorded: Object.keys(groups).length - loans.length };
  },
);
