import type { FileReport } from '../../operations/evidence/verify-file.ts';
import type { Outcome } from '../command.ts';
import { paint, table } from '../terminal.ts';

const SHORT_OF_PROFILE = 4;

/** Adds the profile's findings, if it was asked for. In JSON they are `profile`, as in the reference verifier. */
export function withProfile(outcome: Outcome, { conformance, ...report }: FileReport): Outcome {
  if (!conformance) return outcome;
  const data = { ...report, profile: conformance };
  if (!report.ok) return { ...outcome, data };
  const { profile, pass, adverse, fields } = conformance;
  const rows = fields
    .filter(({ level }) => level !== 'required_on_adverse' || adverse !== false)
    .map(({ id, level, status, detail }) => [
      `  ${status}`,
      id,
      level === 'recommended' ? `optional: ${detail}` : detail,
    ]);
  const lines = [
    pass ? paint('green', `✓ Meets ${profile}`) : paint('red', `✗ Short of ${profile}`),
    table(rows),
    ...(adverse === null
      ? ['No payload says what was decided, so reason codes and their dictionary are not required.']
      : []),
  ];
  return { data, exitCode: pass ? 0 : SHORT_OF_PROFILE, text: () => [outcome.text(), ...lines].join('\n') };
}
