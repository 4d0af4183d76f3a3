// What is wrong with an agent that can be seen without running it.
import { ShadowError } from '../../error.ts';
import type { Agent, Step } from '../agent/agent.ts';
import { signingIn } from '../agent/commits.ts';
import { parametersIn } from '../agent/template.ts';
import type { Demonstrated } from '../record/recording.ts';

export function checkOutcome({ name, invariants: { outcome } }: Agent): void {
  if (outcome) return;
  const hint =
    'give what the page shows on success as invariants.outcome, or with `teach synthesize --outcome`';
  throw new ShadowError('REFUSED', `${name} has no outcome, so the gate has nothing to check`, hint);
}

/** A value that may be in any cell may be in the wrong row's. */
export function checkRows({ name, steps }: Agent): void {
  const at = steps.findIndex(
    ({ target }) =>
      target?.row && parametersIn(target.row).length > 0 && !(target.column ?? target.part ?? target.leading),
  );
  if (at < 0) return;
  throw new ShadowError(
    'REFUSED',
    `step ${at + 1} of ${name} does not say which cell of a row holds ${steps[at]?.target?.row}`,
    'give its target `column` or `leading: true`, or record the task again',
  );
}

/** Says what is wrong, unless the step may send the site a write. */
export function unmarked({ steps }: Agent, at: number): string | undefined {
  const shown = steps.map(
    ({ action, target, key, secret, effect }, nth): Demonstrated => ({
      ...{ action, target, key, secret },
      kind: secret
        ? steps.slice(0, nth).some((earlier) => earlier.secret)
          ? 'code'
          : 'password'
        : undefined,
      effect: effect?.writes || effect?.navigates ? { url: '/' } : undefined,
    }),
  );
  const { commit, repeatable } = steps[at] as Step;
  if (commit || repeatable || signingIn(shown).has(shown[at] as Demonstrated)) return undefined;
  return `step ${at + 1} sends the site a write: mark it \`commit: true\`, or \`repeatable: true\` if it only searches or signs in`;
}
