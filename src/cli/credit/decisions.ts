import type { Verdict } from '../../credit/engine/decide.ts';
import type { Handler } from '../command.ts';
import { numberOf } from '../numbers.ts';
import { done, localTime, oneLine, paint, table } from '../terminal.ts';
import { describeDecision, describeRationales, describeVerdicts, verdictOf } from './describe.ts';

interface Options {
  verdict?: Verdict;
  loan?: string;
  before?: string;
  limit?: string;
}

export const list: Handler<Options> = async ({ options: { verdict, loan, before, limit }, shadow }) => {
  const data = await shadow.creditDecisions({
    verdict,
    loanId: loan,
    before,
    limit: numberOf(limit),
  });
  const rows = data.decisions.map(({ id, at, loanId, verdict, codes, erased }) => {
    return [
      id,
      localTime(at),
      erased ? '(erased)' : oneLine(loanId ?? '', 30),
      verdictOf(verdict),
      codes.join(' '),
    ];
  });
  const lines = [
    table(rows, ['DECISION', 'TIME', 'LOAN', 'VERDICT', 'REASONS']),
    `\nIn all: ${describeVerdicts(data.verdicts)}.`,
    ...(data.next ? [`Next page: add --before ${data.next}`] : []),
  ];
  return { data, text: () => (rows.length > 0 ? lines.join('\n') : 'No decisions were found.') };
};

export const show: Handler = async ({ args: [id = ''], shadow }) => {
  const data = await shadow.creditDecision({ id });
  const { decision, rationales, check } = data;
  const checked = check.rerun ? 'and deciding it again gives the same' : 'but its policy is erased';
  const parts = decision
    ? [
        describeDecision(decision, data.id),
        ...(rationales ? [describeRationales(rationales)] : []),
        check.ok
          ? done(`Signed at ${localTime(data.at)}, ${checked}`)
          : `${paint('red', '✗')} Verification failed: ${oneLine(check.reason ?? '', 300)}`,
      ]
    : [`Decision ${data.id} was ${[verdictOf(data.verdict), ...data.codes].join(' ')}. Its loan is erased.`];
  return { data, exitCode: Number(!check.ok), text: () => parts.join('\n\n') };
};
