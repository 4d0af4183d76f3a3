// What every kind of verification says when it does not pass.
import type { Outcome } from './command.ts';
import { paint, table } from './terminal.ts';

export const ASK_FOR_KEY = 'Next: get the public key from the signer, and pass it with --public-key';

export const signerUnknown = (): string => paint('yellow', '! Not verified: intact, signer unknown');

/** A fact that is null is left out. */
export function verificationFailed(facts: Record<string, string | null>): string {
  const rows = Object.entries(facts).flatMap(([name, value]) =>
    value === null ? [] : [[`  ${name}`, value]],
  );
  return `${paint('red', '✗ Verification failed')}\n${table(rows)}`;
}

/** Anything but a pass exits 1, and is said on stderr. */
export function verdictOutcome(report: { ok: boolean }, text: () => string): Outcome {
  return { data: report, exitCode: Number(!report.ok), isFailure: !report.ok, text };
}
