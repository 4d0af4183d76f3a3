// Waits for what must follow a step.
import type { Effect, Step } from '../agent/agent.ts';
import { isEntry } from '../agent/entries.ts';
import { current, type Obstacle } from './aim.ts';
import { type Baseline, missingEffect } from './effects.ts';
import { holds } from './fields.ts';
import { noteTicked, releaseFilled } from './filled.ts';
import { find } from './find.ts';
import { isChecked } from './names.ts';
import { affirms } from './phrases.ts';
import { closest, isDrawn, pageLines } from './tree.ts';
import { until } from './wait.ts';

const DRAW_MS = 200;

export interface Confirmed {
  /** The input landed elsewhere and the page never saw it, so the step may be tried again. */
  hasMissed: boolean;
}

export async function confirm(step: Step, before: Baseline, timeout: number): Promise<Confirmed | Obstacle> {
  current.guard?.abort();
  if (current.hasMissed) return { hasMissed: true };
  if (current.changed) return { problem: current.changed };
  if (current.taken) releaseFilled(current.taken, step.commit === true);
  current.taken = undefined;
  const check = (): string | undefined =>
    wrongState(step) ?? (step.effect && missingEffect(step.effect, before));
  const problem = await until(check, (fault) => !fault, timeout);
  if (step.commit || (/click|press/.test(step.action) && step.key !== 'Tab')) noteTicked();
  else if (step.action.endsWith('check')) noteTicked(current.element);
  if (step.commit && !step.effect?.writes) current.keptAt = performance.now();
  if (isEntry(step)) current.filledAt = performance.now();
  return problem ? { problem } : { hasMissed: false };
}

/** How many of these steps' fields and boxes are on the page as the step left them. */
export function holding(steps: Step[]): number {
  return steps.filter((step) => {
    const [element] = isEntry(step) && step.target ? find(step.target) : [];
    return element && !wrongState(step, element);
  }).length;
}

function wrongState(step: Step, aimed = current.element): string | undefined {
  const { action, target, value = '' } = step;
  if (step.effect?.chooses && aimed && isDrawn(aimed) && aimed.checkVisibility({ opacityProperty: true }))
    return closest(aimed, '[aria-selected=true],[aria-checked=true]')
      ? undefined
      : 'the list did not take the choice';
  if (!target || !isEntry(step) || !aimed) return undefined;
  // The page may have drawn the control anew, or be done with it.
  const element = aimed.isConnected ? aimed : find(target)[0];
  if (!element) return undefined;
  if (action.endsWith('check'))
    return isChecked(element) === (action === 'check') ? undefined : `it did not ${action}`;
  if (holds(element, value)) return undefined;
  return action === 'type' ? 'the field does not hold what was typed' : 'the list did not keep the choice';
}

/** The first of these that the page has undone, once it has had a moment to draw its last step. */
export async function undone(effects: [Effect, Baseline][]): Promise<string | undefined> {
  await new Promise((resolve) => setTimeout(resolve, DRAW_MS));
  for (const [{ shows, hides }, before] of effects) {
    if (missingEffect({ shows }, before)) return `"${shows}" did not stay`;
    if (missingEffect({ hides }, before)) return `"${hides}" came back`;
  }
  return undefined;
}

export function shows(outcome: string, timeout: number): Promise<boolean> {
  return until(() => affirms(pageLines(undefined, true), outcome), Boolean, timeout);
}
