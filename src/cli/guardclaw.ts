import type { GuardClawFindings } from '../operations/evidence/guardclaw.ts';
import type { FileReport } from '../operations/evidence/verify-file.ts';
import { count, oneLine, paint, table } from './terminal.ts';
import { ASK_FOR_KEY, signerUnknown, verificationFailed } from './verdicts.ts';

export function describeGuardClaw({ ok, error }: FileReport, found: GuardClawFindings): string {
  const { format, intactLines, signers, head, pinned } = found;
  if (error && !found.intact) {
    const failure = verificationFailed({
      Reason: error.reason,
      Cause: oneLine(error.impact, 600),
      Intact: `the first ${count(intactLines, 'line')}`,
    });
    return error.reason === 'public_key_missing' ? `${failure}\n${ASK_FOR_KEY}` : failure;
  }
  const facts = [
    ['  Format', format],
    ['  Events', count(intactLines)],
    ...signers.slice(0, 20).map((signer) => ['  Signer', signer]),
    ...(head ? [['  Head', head]] : []),
    ...(pinned ? [['  Pinned', `its first ${count(pinned, 'record')}, by the head that you gave`]] : []),
  ];
  return [
    ok ? paint('green', '✓ GuardClaw ledger verified') : signerUnknown(),
    table(facts),
    paint('yellow', `! ${found.cannotShow}`),
    ...(ok
      ? []
      : [
          paint('yellow', '! A key found in or beside a ledger proves nothing about who signed.'),
          ASK_FOR_KEY,
        ]),
  ].join('\n');
}
