// A board's receipt, which is small enough to verify without the worker.
import type { VNode } from 'preact';
import type { Receipt, ReceiptVerdict } from '../../src/evidence/receipt.ts';
import { Facts } from '../text/facts.tsx';
import { Text } from '../text/text.tsx';
import { failureOf, type Judgement, signerUnknown } from './judgement.ts';

const CAUSES: Record<string, string> = {
  receipt_malformed: 'This is not a receipt of Shadow’s, or it was damaged.',
  signature_verification_failed: 'The receipt was changed, or another key signed it.',
};

export function judgeReceipt({ ok, reason, signer }: ReceiptVerdict): Judgement {
  if (ok) {
    const meaning =
      'The key that you gave, or its successor or delegate, signed this receipt, and it has not changed since.';
    return { verdict: 'verified', tone: 'green', headline: 'Receipt verified', meaning, signer };
  }
  if (reason === 'public_key_missing') return signerUnknown(signer);
  const meaning =
    'Do not rely on this receipt. Make sure that you have the right key, or ask for a fresh copy.';
  return { ...failureOf(reason), meaning, cause: CAUSES[reason] ?? 'Its key had no right to sign it.' };
}

export function ReceiptView({ receipt, judgement }: { receipt: Receipt; judgement: Judgement }): VNode {
  const facts = Object.entries({
    Row: `${receipt.row} ${receipt.text}`,
    Project: receipt.project,
    Setup: receipt.setup,
    Proof: `${receipt.kind} ${receipt.proof}`,
    Observed: receipt.observation,
    Commit: receipt.commit,
    'Changed checks': receipt.changedChecks.join(', '),
    Seat: receipt.seat,
    Session: receipt.session,
    Time: receipt.at,
  }).map(([label, text]) => [label, text && <Text text={text} />]);
  return (
    <section class="session" aria-labelledby="receipt">
      <h2 id="receipt">{judgement.caveat ? 'What the file claims' : 'What the receipt says'}</h2>
      {judgement.caveat && <p class={`caveat ${judgement.tone}`}>{judgement.caveat}</p>}
      <Facts facts={Object.fromEntries(facts)} />
      <p class="small quiet">
        {receipt.kind === 'cmd'
          ? 'The signer says that this command passed on that commit. That does not show that it is a good check.'
          : 'Nothing was run: this is what the seat says that it saw.'}
      </p>
    </section>
  );
}
