import * as z from 'zod/mini';
import { decideSheet, type RowResult, type Tally } from '../../credit/batch.ts';
import { LoanSheet } from '../../credit/sheet/loans.ts';
import { openResults } from '../../credit/sheet/results.ts';
import { ShadowError } from '../../error.ts';
import { operation } from '../operation.ts';
import { policyOf } from './shared.ts';

type Listener = (results: RowResult[]) => void | Promise<void>;

export const creditDecideSheet = operation(
  'Decide each loan in a CSV file, and sign and record the decisions.',
  z.strictObject({
    path: z.string(),
    /** Where to write a CSV file with each row's result. */
    output: z.optional(z.string().check(z.minLength(1))),
    policy: z.optional(z.string()),
    /** Headings of columns to leave out. */
    ignore: z.optional(z.array(z.string())),
    dryRun: z.optional(z.boolean()),
    /** Gets each row's result, in order and in batches, once it is on disk. */
    onResults: z.optional(z.custom<Listener>((value) => typeof value === 'function')),
  }),
  async ({ path, output, ignore = [], dryRun, onResults, ...input }, context): Promise<Tally> => {
    const sheet = LoanSheet.open(path, ignore);
    const [policy, redact] = [await policyOf(context, input.policy), await context.redactor()];
    const ledger = dryRun ? undefined : await context.open();
    const file = output === undefined ? undefined : openResults(output, path);
    let lastRow = 0;
    const report = async (results: RowResult[], { rows }: Tally): Promise<void> => {
      lastRow = results.at(-1)?.row ?? lastRow;
      file?.write(results);
      await onResults?.(results);
      context.progress?.(`Deciding: ${rows} rows`);
    };
    try {
      return await decideSheet({ sheet, policy, redact, ledger, report });
    } catch (error) {
      if (!(error instanceof ShadowError) || !ledger || lastRow === 0) throw error;
      const hint = `${error.hint}. Rows up to ${lastRow} are done: give only those below it next time`;
      throw new ShadowError(error.code, error.message, hint, { cause: error });
    } finally {
      file?.close();
    }
  },
);
