// Readies one step of a run: finds the one control, and makes sure that input reaches nothing else.
import type { Step } from '../agent/agent.ts';
import type { Target } from '../agent/step.ts';
import { candidatesFor } from './describe.ts';
import { type Baseline, baselineFor } from './effects.ts';
import { find } from './find.ts';
import { contentOf, isChecked, labelsOf, nameOf, readingOf } from './names.ts';
import { tidy, whole } from './phrases.ts';
import { isSecret } from './secrets.ts';
import { ancestry, closest, contains, elementAt, focused } from './tree.ts';
import { until } from './wait.ts';

/** How long the exact role gets to appear, before a kindred one will do. */
const GRACE_MS = 1000;
/** How long a page's pictures and late scripts get, and the moment after them. */
const [LOAD_MS, START_MS] = [3000, 50];

/** A page that keeps its own data often saves after a delay, and loses the change if it is left sooner. */
const SAVE_MS = 750;

export interface Point {
  x: number;
  y: number;
}

export interface Obstacle {
  problem: string;
  candidates?: Target[];
}

export interface Aimed {
  /** How the step's input gets in. Neither a list nor a date takes inserted text, so those are `set`. */
  by: 'mouse' | 'keys' | 'set' | 'file' | 'nothing';
  point?: Point;
  baseline: Baseline;
  collected?: string;
}

/** The step under way. `keptAt` is when the page last made a change that it told no server of. */
export const current: { element?: Element; hasMissed?: boolean; guard?: AbortController; keptAt?: number } =
  {};
/** Fields filled since the last click or key. */
const filled = new Set<Element>();

export async function aim(step: Step, timeout: number): Promise<Aimed | Obstacle> {
  current.guard?.abort();
  let matches: Element[] = [];
  const mayLeave = step.effect?.navigates || step.target?.role === 'link';
  const attempt = (waited: number): Aimed | Obstacle => {
    const isLate = waited >= Math.min(GRACE_MS, timeout);
    if (isStarting()) return { problem: 'the page has not finished loading' };
    if (mayLeave && performance.now() - (current.keptAt ?? -SAVE_MS) < SAVE_MS)
      return { problem: 'the page may still be saving' };
    if (!step.target) return ready(step, focused() ?? document.body);
    matches = find(step.target);
    if (matches.length === 0 && isLate) matches = find(step.target, true);
    if (matches.length === 1) return ready(step, matches[0] as Element);
    return { problem: matches.length === 0 ? 'nothing matches' : `${matches.length} controls match` };
  };
  const answer = await until(attempt, (found) => 'by' in found, timeout);
  if ('by' in answer || !step.target) return answer;
  return { candidates: candidatesFor(step.target, matches), ...answer };
}

/** A script loader asks for the page's own code just after the load event. */
function isStarting(): boolean {
  const [entry] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const isFresh = performance.now() - (entry?.loadEventEnd ?? 0) < START_MS;
  if (document.readyState === 'complete') return isFresh && document.querySelector('script[src]') !== null;
  return document.readyState === 'loading' || performance.now() - (entry?.domInteractive ?? 0) < LOAD_MS;
}

function ready(step: Step, element: Element): Aimed | Obstacle {
  const way = approach(step, element);
  if ('problem' in way) return way;
  const emptied = [...filled].find((field) => field.isConnected && contentOf(field) === '');
  if (step.commit && emptied) return { problem: `the page emptied the field "${nameOf(emptied)}"` };
  if (step.action === 'type' && step.value !== '') filled.add(element);
  else if (way.by !== 'set') filled.clear();
  Object.assign(current, { element, hasMissed: false });
  if (step.action === 'type' || (way.by === 'mouse' && step.action !== 'hover')) guard(element, step.target);
  return { ...way, baseline: baselineFor(step.effect) };
}

function approach(
  { action, value = '', target }: Step,
  element: Element,
): Omit<Aimed, 'baseline'> | Obstacle {
  if (action === 'collect') {
    const { text } = readingOf(element);
    if (isSecret(element) || !text) return { problem: text ? 'it holds a secret' : 'it is empty' };
    return { by: 'nothing', collected: text };
  }
  if (element.matches(':disabled') || closest(element, '[aria-disabled=true]'))
    return { problem: 'it is disabled' };
  if (action === 'upload' && element.matches('input[type=file]')) return { by: 'file' };
  if (action === 'select' || (action === 'type' && element instanceof HTMLSelectElement)) {
    if (!(element instanceof HTMLSelectElement)) return { problem: 'it is not a list' };
    const unclear = labelsIn(value, element).find((label) => optionsCalled(label, element).length !== 1);
    const candidates = Array.from(element.options, ({ label }) => ({ role: 'option', name: label }));
    if (unclear === undefined) return { by: 'set' };
    return { problem: `not exactly one option is "${unclear}"`, candidates: candidates.slice(0, 20) };
  }
  if (action === 'type' || action === 'press') {
    if (action === 'type' && element.matches('[readonly]')) return { problem: 'it is read-only' };
    if (
      action === 'type' &&
      element.matches('input:is([type^=date],[type=time],[type=month],[type=week],[type=color],[type=range])')
    )
      return { by: 'set' };
    if (target) (element as HTMLElement).focus();
    if (target && !contains(element, focused() ?? document.body))
      return { problem: 'it does not take the focus' };
    if (action === 'type' && element.matches('input,textarea')) (element as HTMLInputElement).select();
    else if (action === 'type') getSelection()?.selectAllChildren(element);
    return { by: 'keys' };
  }
  if (action.endsWith('check') && isChecked(element) === (action === 'check')) return { by: 'nothing' };
  if (isMoving(element)) return { problem: 'it is still moving' };
  const point = pointOn(element);
  return point ? { by: 'mouse', point } : { problem: 'something covers it' };
}

const labelsIn = (value: string, list: HTMLSelectElement): string[] =>
  list.multiple ? value.split('\n').filter(Boolean) : [value];

function optionsCalled(label: string, list: HTMLSelectElement): HTMLOptionElement[] {
  const called = (flags: string): HTMLOptionElement[] =>
    Array.from(list.options).filter(
      (option) => !option.disabled && whole(label, flags).test(tidy(option.label)),
    );
  return called('').length > 0 ? called('') : called('i');
}

export function set(value: string): void {
  const { element } = current;
  if (element instanceof HTMLSelectElement) {
    const chosen = labelsIn(value, element).flatMap((label) => optionsCalled(label, element));
    for (const option of Array.from(element.options)) option.selected = chosen.includes(option);
  } else (element as HTMLInputElement).value = value;
  for (const type of ['input', 'change'])
    element?.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

function isMoving(element: Element): boolean {
  const chain = ancestry(element);
  return document.getAnimations().some(({ playState, effect }) => {
    if (playState !== 'running' || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
    const moves = /"(transform|translate|scale|top|left|height|margin\w*)"/.test(
      JSON.stringify(effect.getKeyframes()),
    );
    return moves && chain.includes(effect.target as Element) && effect.getTiming().iterations !== Infinity;
  });
}

const reaches = (hit: Element | null, element: Element): boolean =>
  hit !== null && [element, ...labelsOf(element)].some((surface) => contains(surface, hit));

function pointOn(element: Element): Point | undefined {
  for (const mayScroll of [false, true]) {
    for (const surface of [element, ...labelsOf(element)]) {
      if (mayScroll) surface.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
      for (const { left, top, width, height } of Array.from(surface.getClientRects())) {
        for (const across of [0.5, 0.1, 0.9]) {
          const point = { x: left + width * across, y: top + height / 2 };
          const hit = elementAt(point.x, point.y);
          // A link or button inside it would do something else.
          const inner = hit && closest(hit, 'a[href],button');
          if (reaches(hit, element) && (!inner || contains(inner, element))) return point;
        }
      }
    }
  }
  return undefined;
}

/** The page can move between aiming and the input's arrival. Input that lands elsewhere is swallowed. */
function guard(element: Element, target: Target | undefined): void {
  current.guard = new AbortController();
  let isJudged = false;
  const judge = (event: Event): void => {
    if (!event.isTrusted) return;
    if (!isJudged) {
      const isSameRow = target?.row === undefined || find(target, true).includes(element);
      current.hasMissed = !reaches(event.composedPath()[0] as Element, element) || !isSameRow;
      isJudged = true;
    }
    if (!current.hasMissed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of 'pointerdown mousedown pointerup mouseup click dblclick contextmenu beforeinput'.split(
    ' ',
  ))
    addEventListener(type, judge, { capture: true, signal: current.guard.signal });
}

/** Where a frame's content begins in its parent. Undefined if something there covers that point of it. */
export function throughFrame(frame: Element, { x, y }: Point): Point | undefined {
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const place = (): Point | undefined => {
    const { left, top } = frame.getBoundingClientRect();
    const point = {
      x: x + left + frame.clientLeft + Number.parseFloat(paddingLeft),
      y: y + top + frame.clientTop + Number.parseFloat(paddingTop),
    };
    return elementAt(point.x, point.y) === frame ? point : undefined;
  };
  if (!place()) frame.scrollIntoView({ block: 'center', behavior: 'instant' });
  return place();
}
