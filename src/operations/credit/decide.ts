import * as z from 'zod/mini';
import { type Deliberation, deliberate } from '../../credit/deliberate.ts';
import { type Decision, decideLoan } from '../../credit/engine/decide.ts';
import type { Loan } from '../../credit/engine/loan.ts';
import { DecisionChain, type Recorded, type Response } from '../../credit/record.ts';
import { Retries } from '../../credit/retries.ts';
import { admit } from '../../credit/secrets.ts';
import type { Appender } from '../../ledger/appender.ts';
import { GroupCommit } from '../../ledger/group-commit.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import { writtenBy } from '../team/project.ts';
import { policyOf } from './shared.ts';

const application = {
  /** The engine checks it, to name every field at fault. */
  loan: z.optional(z.unknown()),
  /** The path of a policy to use in place of the one in force. */
  policy: z.optional(z.string()),
  /** The same key and loan get the first decision again. */
  idempotencyKey: z.optional(z.string().check(z.minLength(1), z.maxLength(1000))),
};

export const creditDecide = operation(
  'Decide a loan, and sign and record the decision.',
  z.strictObject(application),
  async (input, context) => {
    const loan = admit(input.loan, await context.redactor());
    // A team's policy is not in the project's own log.
    const chosen =
      input.policy === undefined && !context.team ? undefined : await policyOf(context, input.policy);
    const retries = await retriesOf<Decision>(context, input.idempotencyKey, 'decide', loan);
    return record(context, retries, (chain) => {
      const policy = chosen ?? chain.policies.inForce();
      return chain.append(loan, decideLoan(loan, policy), policy);
    });
  },
);

export const creditDeliberate = operation(
  'Decide a loan, have a model explain the verdict, and sign and record both.',
  z.strictObject({
    ...application,
    model: z.optional(z.string()),
    provider: z.optional(z.enum(['anthropic', 'openai-compatible'])),
    url: z.optional(z.url({ protocol: /^https?$/ })),
  }),
  async ({ loan: given, policy: path, idempotencyKey, ...choice }, context) => {
    const redact = await context.redactor();
    const loan = admit(given, redact);
    const retries = await retriesOf<Deliberation>(context, idempotencyKey, 'deliberate', loan);
    // So that a retry does not ask the model again.
    const first = retries && (await write(context, (log) => retries.first(log)));
    if (first) return first;
    const policy = await policyOf(context, path);
    const deliberation = await deliberate(decideLoan(loan, policy), choice, redact);
    return record(context, retries, (chain) =>
      chain.append(loan, deliberation, policy, deliberation.model ?? undefined),
    );
  },
);

async function retriesOf<Body extends Response>(
  context: Context,
  key: string | undefined,
  kind: 'decide' | 'deliberate',
  loan: Loan,
): Promise<Retries<Body> | undefined> {
  return key === undefined
    ? key
    : new Retries((context.team ?? (await context.open())).digest, key, kind, loan);
}

function record<Body extends Response>(
  context: Context,
  retries: Retries<Body> | undefined,
  decide: (chain: DecisionChain) => Recorded<Body>,
): Promise<Recorded<Body>> {
  return write(context, (writer) => {
    const decideNow = (): Recorded<Body> => decide(DecisionChain.in(writer));
    return retries ? retries.once(writer, decideNow) : decideNow();
  });
}

async function write<Result>(context: Context, job: (writer: Appender) => Result): Promise<Result> {
  const { team } = context;
  return team ? team.logs.write(writtenBy(team), job) : GroupCommit.of(await context.open()).write(job);
}
