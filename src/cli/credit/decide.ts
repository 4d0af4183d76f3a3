import { statSync } from 'node:fs';
import { decideLoan } from '../../credit/engine/decide.ts';
import { InvalidLoan } from '../../credit/engine/loan.ts';
import { ShadowError } from '../../error.ts';
import { readHead, readUtf8 } from '../../files.ts';
import { isObject } from '../../json.ts';
import { parseTypedJson } from '../../typed-json.ts';
import type { Handler, Outcome } from '../command.ts';
import { oneLine, paint } from '../terminal.ts';
import { describeDecision, describeRationales } from './describe.ts';
import { whatIf } from './policy.ts';
import { decideSheet, type SheetOptions } from './sheet.ts';

export const decide: Handler<SheetOptions & { whatIf?: string }> = async (invocation) => {
  const { args, options, shadow } = invocation;
  const [path] = args;
  if (options.whatIf !== undefined) {
    if (path === undefined) return whatIf(await shadow.creditWhatIf({ policy: options.whatIf }));
    const hint = 'leave out the file, or try the policy on it with --policy and --dry-run';
    throw new ShadowError('USAGE', '--what-if looks at past decisions, not at a file', hint);
  }
  if (path === undefined) throw new ShadowError('USAGE', 'no file was given', 'name a JSON or CSV file');
  if (isSheet(path)) return decideSheet(path, invocation);
  if (options.output !== undefined) {
    throw new ShadowError(
      'USAGE',
      '--output is for a CSV file of loans',
      'use --json, and redirect the output',
    );
  }
  return withLoan(path, async (loan) => {
    if (options.dryRun) {
      const decision = decideLoan(loan, await shadow.creditPolicy({ path: options.policy }));
      return { data: decision, text: () => describeDecision(decision) };
    }
    const { id, body } = await shadow.creditDecide({ loan, policy: options.policy });
    return { data: body, text: () => describeDecision(body, id) };
  });
};

interface ModelOptions {
  policy?: string;
  model?: string;
  url?: string;
  provider?: 'anthropic';
}

export const deliberate: Handler<ModelOptions> = ({
  args: [path = ''],
  options: { json, ...choice },
  shadow,
}) =>
  withLoan(path, async (loan) => {
    const { id, body } = await shadow.creditDeliberate({ loan, ...choice });
    const text = (): string =>
      `${describeDecision(body.loan_council, id)}\n\n${describeRationales(body.rationales)}`;
    return { data: body, text };
  });

/** A pipe can be read only once, so it is taken for one loan. */
function isSheet(path: string): boolean {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile() || /\.json$/i.test(path)) return false;
  return !/^\s*[{[]\s*["{]/.test(new TextDecoder().decode(readHead(path)));
}

/** The file holds a loan, or `{loan}` as it is posted. */
async function withLoan(path: string, work: (loan: unknown) => Promise<Outcome>): Promise<Outcome> {
  const given = parseTypedJson(readUtf8(path), path);
  if (Array.isArray(given)) {
    throw new ShadowError(
      'INPUT_INVALID',
      `${path} holds a list`,
      'give one loan as JSON, or many as a CSV file',
    );
  }
  try {
    return await work(isObject(given) && Object.keys(given).join() === 'loan' ? given.loan : given);
  } catch (error) {
    if (!(error instanceof InvalidLoan)) throw error;
    const { message: reason, code, hint, details, faults } = error;
    const lines = [paint('red', '✗ Invalid loan'), ...faults.map((fault) => `  ${oneLine(fault, 300)}`)];
    const text = (): string => `${lines.join('\n')}\nNext: ${hint}`;
    return { data: { ok: false, reason, code, hint, ...details }, exitCode: 1, isFailure: true, text };
  }
}
