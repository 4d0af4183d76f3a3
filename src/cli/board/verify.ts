import type { ReceiptVerdict } from '../../evidence/receipt.ts';
import type { Outcome } from '../command.ts';
import { oneLine, paint, table } from '../terminal.ts';
import { ASK_FOR_KEY, signerUnknown, verdictOutcome, verificationFailed } from '../verdicts.ts';

export function receiptOutcome(verdict: ReceiptVerdict): Outcome {
  return verdictOutcome(verdict, () => describe(verdict));
}

function describe({ ok, reason, signer, receipt }: ReceiptVerdict): string {
  if (!receipt) return verificationFailed({ Reason: reason });
  const facts = Object.entries({
    Row: `${receipt.row} ${receipt.text}`,
    Proof: `${receipt.kind} ${receipt.proof}`,
    Observed: receipt.observation,
    Commit: receipt.commit,
    Changed: receipt.changedChecks.join(', '),
    Seat: receipt.seat,
    Session: receipt.session,
    Time: receipt.at,
    Signer: signer,
  }).flatMap(([name, value]) => (value ? [[`  ${name}`, oneLine(value, 300)]] : []));
  return ok
    ? `${paint('green', '✓ Receipt verified')}\n${table(facts)}`
    : `${signerUnknown()}\n${table(facts)}\n${ASK_FOR_KEY}`;
}
