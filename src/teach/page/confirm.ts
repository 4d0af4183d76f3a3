// Waits for what must follow a step.
import type { Effect, Step } from '../agent/agent.ts';
import { current, type Obstacle } from './aim.ts';
import { type Baseline, missingEffect } from './effects.ts';
import { find } from './find.ts';
import { contentOf, isChecked } from './names.ts';
import { affirms, tidy } from './phrases.ts';
import { pageLines } from './tree.ts';
import { until } from './wait.ts';

const DRAW_MS = 200;

export interface Confirmed {
  /** The input landed elsewhere and the page never saw it, so the step may be tried again. */
  hasMissed: boolean;
}

export async function confirm(step: Step, before: Baseline, timeout: number): Promise<Confirmed | Obstacle> {
  current.guard?.abort();
  if (current.hasMissed) return { hasMissed: true };
  const check = (): string | undefined =>
    wrongState(step) ?? (step.effect && missingEffect(step.effect, before));
  const problem = await until(check, (fault) => !fault, timeout);
  if (step.commit && !step.effect?.writes) current.keptAt = performance.now();
  return problem ? { problem } : { hasMissed: false };
}

function wrongState({ action, target, value = '' }: Step): string | undefined {
  if (!target || !/^(type|select|check|uncheck)$/.test(action) || !current.element) return undefined;
  // The page may have drawn the control anew, or be done with it.
  const element = current.element.isConnected ? current.element : find(target)[0];
  if (!element) return undefined;
  if (action.endsWith('check'))
    return isChecked(element) === (action === 'check') ? undefined : `it did not ${action}`;
  if (action === 'type')
    return holds(contentOf(element), value) ? undefined : 'the field does not hold what was typed';
  const labels = (text: string): string => text.toLowerCase().split('\n').map(tidy).sort().join();
  return labels(contentOf(element)) === labels(value) ? undefined : 'the list did not keep the choice';
}

/** A field may add separators of its own, as for a telephone number, but may not drop or change anything. */
function holds(content: string, typed: string): boolean {
  const added = [...' ()-/'].filter((separator) => !typed.includes(separator));
  const kept = [...tidy(content)].filter((character) => !added.includes(character)).join('');
  return tidy(content) === tidy(typed) || kept === tidy(typed);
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
  return until(() => affirms(pageLines(), outcome), Boolean, timeout);
}
