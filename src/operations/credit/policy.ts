import * as z from 'zod/mini';
import type { Policy } from '../../credit/engine/policy.ts';
import { appendPolicy } from '../../credit/policies.ts';
import { admitPolicy, missingCodes } from '../../credit/policy-file.ts';
import { whatIf } from '../../credit/what-if.ts';
import { ShadowError } from '../../error.ts';
import type { Appender } from '../../ledger/appender.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import { policiesOf, policyOf } from './shared.ts';

export interface PolicyReport extends Policy {
  inForce: boolean;
  /** When it was last signed. */
  signedAt: string | null;
  /** A loan that needs one of these gets no decision. */
  missingCodes: string[];
}

export const creditPolicy = operation(
  'Show the credit policy in force, or check a policy file.',
  z.strictObject({ path: z.optional(z.string()) }),
  async ({ path }, context) => reportOn(await policyOf(context, path), context),
);

export const creditSignPolicy = operation(
  'Sign a policy into the ledger, and put it in force.',
  z.strictObject({
    path: z.optional(z.string()),
    /** What a policy file holds, in place of `path`. */
    text: z.optional(z.string()),
  }),
  async ({ path, text }, context) => {
    if ((path === undefined) === (text === undefined)) {
      throw new ShadowError(
        'USAGE',
        'one policy is needed',
        "give its file's `text`, or in the library its `path`",
      );
    }
    const policy =
      text === undefined ? await policyOf(context, path) : admitPolicy(text, await context.redactor());
    const sign = (writer: Appender): void => appendPolicy(writer, policy, true);
    if (context.team) await context.team.logs.write(null, sign);
    else (await context.open()).write(sign);
    return reportOn(policy, context);
  },
);

export const creditWhatIf = operation(
  'Show which recorded decisions another policy would change, and record nothing.',
  z.strictObject({ policy: z.string() }),
  async ({ policy: path }, context) => {
    const [policy, ledger] = [await policyOf(context, path), await context.open()];
    return ledger.read(() => whatIf(ledger, policy));
  },
);

async function reportOn(policy: Policy, context: Context): Promise<PolicyReport> {
  const policies = await policiesOf(context);
  return {
    // A copy, so that a caller cannot change the rules behind a hash.
    ...structuredClone(policy),
    inForce: policies.hashInForce === policy.hash,
    signedAt: policies.signings.findLast(({ hash }) => hash === policy.hash)?.at ?? null,
    missingCodes: missingCodes(policy),
  };
}
