// The loop that a seat runs: throw, amp, accept, return, receipt.
import type { Finished } from '../../board/publish.ts';
import { ShadowError } from '../../error.ts';
import { replaceFile } from '../../files.ts';
import type { Handler } from '../command.ts';
import { numberOf } from '../numbers.ts';
import { count, note, oneLine, printable, warn } from '../terminal.ts';
import { type RowOptions, required, rowOf, whereOf } from './options.ts';

const MAX_LISTED = 10;

export const throwRow: Handler<
  RowOptions & { next?: boolean; lease?: string; adoptExpired?: boolean }
> = async ({ args, options, shadow }) => {
  const { next, lease, adoptExpired } = options;
  const by = required(options.by, '--by SEAT');
  const data = await shadow.throw({
    ...whereOf(options),
    by,
    row: rowOf(options, args),
    next,
    lease,
    adoptExpired,
  });
  const how = { claimed: '', renewed: ' again', adopted: ', adopted from a stale claim,' }[data.outcome];
  if (data.origin) note(JSON.stringify({ ...data.origin, status: 'acquired', winner: by, failure: null }));
  note(`[throw] ${data.row} claimed by ${by}${how} until ${data.returnBy}`);
  return { data, text: () => printable(data.packet) };
};

export const amp: Handler<RowOptions & { plan?: string; maxChars?: string }> = async ({
  args,
  options,
  shadow,
}) => {
  const by = required(options.by, '--by SEAT');
  const data = await shadow.amp({
    ...whereOf(options),
    by,
    row: rowOf(options, args),
    plan: options.plan,
    maxChars: numberOf(options.maxChars),
  });
  return { data, text: () => printable(data.packet) };
};

export const accept: Handler<RowOptions & { timeoutSeconds?: string; push?: boolean }> = async ({
  args,
  options,
  shadow,
}) => {
  const data = await shadow.accept({
    ...ownRow(options, args),
    timeoutSeconds: numberOf(options.timeoutSeconds),
    push: options.push,
  });
  warn(...data.warnings);
  const { row, text, commit } = data.receipt;
  const proven = `${data.isRepeat ? 'already ' : ''}proven in a clean checkout of ${commit?.slice(0, 12)}`;
  const lines = [
    `accepted ${row}: ${oneLine(text, 200)} (${proven})`,
    ...aftermath(data),
    ...(data.pushed ? ['  Pushed'] : []),
  ];
  return { data, text: () => lines.join('\n'), exitCode: data.pushed === false ? 3 : 0 };
};

export const returnRow: Handler<RowOptions & { observed?: string }> = async ({ args, options, shadow }) => {
  const data = await shadow.return({ ...ownRow(options, args), observed: options.observed });
  warn(...data.warnings);
  return {
    data,
    text: () => `returned ${oneLine(data.row)} (${data.reason}); root board revision ${data.revision}`,
  };
};

export const receipt: Handler<RowOptions & { output?: string; log?: boolean }> = async ({
  args,
  options,
  shadow,
}) => {
  const { envelope, output, receipt } = await shadow.receipt({
    ...whereOf(options),
    row: required(rowOf(options, args), 'the row'),
  });
  if (options.log && output === null) {
    throw new ShadowError(
      'NOT_FOUND',
      `the output of ${receipt.row} is not in this ledger`,
      'ask on the machine that accepted it',
    );
  }
  const content = options.log ? (output ?? '') : `${JSON.stringify(envelope, null, 2)}\n`;
  const data = options.log ? { output, sha256: receipt.outputSha256 } : envelope;
  if (options.output === undefined) return { data, text: () => printable(content).trimEnd() };
  replaceFile(options.output, content, 0o666);
  return { data, text: () => `Wrote ${oneLine(options.output ?? '', 300)}` };
};

function ownRow(options: RowOptions, args: string[]): RowOptions & { row: string; by: string } {
  return {
    ...whereOf(options),
    row: required(rowOf(options, args), "--row '~id'"),
    by: required(options.by, '--by SEAT'),
  };
}

export function aftermath({ receipt: { changedChecks: files }, recordedIn }: Finished): string[] {
  const more = files.length > MAX_LISTED ? ` and ${count(files.length - MAX_LISTED)} more` : '';
  return [
    ...(files.length > 0
      ? [
          `  Tests and scripts changed since the claim: ${oneLine(files.slice(0, MAX_LISTED).join(', '), 600)}${more}`,
        ]
      : []),
    ...(recordedIn ? [`  The plan and its receipt are in commit ${recordedIn.slice(0, 12)}`] : []),
  ];
}
