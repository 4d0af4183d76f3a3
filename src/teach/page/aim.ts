// Readies one step of a run: finds the one control, and makes sure that input reaches nothing else.
import type { Step } from '../agent/agent.ts';
import type { Target } from '../agent/step.ts';
import { closesBanner, coverOf, dismissCookieNotice } from './covers.ts';
import { candidatesFor } from './describe.ts';
import { type Baseline, baselineFor } from './effects.ts';
import { isSet, misfit } from './fields.ts';
import { changeIn, datesFilled, filledFor, isLeftOver, leaveFilled, noteFilled } from './filled.ts';
import { find } from './find.ts';
import { type List, type Listing, listing, turnerOf, type Way } from './lists.ts';
import { NO_MATCH } from './messages.ts';
import { isChecked, readingOf } from './names.ts';
import { isMoving, listUnder, type Point, pointOn, reaches } from './pointer.ts';
import { isSecret } from './secrets.ts';
import { closest, contains, focused } from './tree.ts';
import { drawn, until } from './wait.ts';

/** How long the exact role gets to appear, before a kindred one will do. */
const GRACE_MS = 1000;
/** How long a page's pictures and late scripts get, and the moment after them. */
const [LOAD_MS, START_MS] = [3000, 50];

/** A page often saves a change, or works out what follows from a field, only after a pause. */
const PAUSE_MS = 750;

export interface Obstacle {
  problem: string;
  candidates?: Target[];
}

export interface Aimed {
  /** How the step's input gets in. Neither a list nor a date takes inserted text, so those are `set`. */
  by: 'mouse' | 'keys' | 'set' | 'file' | 'nothing' | 'skip';
  point?: Point;
  /** The press takes the focus from a date, so the page must be drawn before its release. */
  isSlow?: boolean;
  baseline: Baseline;
  collected?: string;
}

/** The step under way. */
export const current: {
  element?: Element;
  hasMissed?: boolean;
  /** Why its click was held back. */
  changed?: string;
  guard?: AbortController;
  /** The fields that it takes. They are watched until it is given, since it may be aimed again. */
  taken?: ReturnType<typeof filledFor>;
  /** When the page last made a change that it told no server of. */
  keptAt?: number;
  /** When a field, list or box was last changed. */
  filledAt?: number;
} = {};

const isFilling = (action: Step['action']): boolean => action === 'type' || action === 'select';
const isRecent = (time = -PAUSE_MS): boolean => performance.now() - time < PAUSE_MS;

/** With `turn`, it is aimed at what turns a list's page. */
export type Move = Step & { turn?: { list: List; way: Way } };

export async function aim(step: Move, timeout: number): Promise<Aimed | Obstacle> {
  current.guard?.abort();
  if (step.commit && datesFilled().length > 0) await drawn();
  // Nobody presses a key in the frame in which they typed, and some pages lose track if one does.
  else if (step.action === 'press' && isRecent(current.filledAt)) await drawn(1);
  let matches: Element[] = [];
  const mayLeave = step.effect?.navigates || step.target?.role === 'link';
  const attempt = (waited: number): Aimed | Obstacle => {
    const isLate = waited >= Math.min(GRACE_MS, timeout);
    if (isStarting()) return { problem: 'the page has not finished loading' };
    if (mayLeave && isRecent(current.keptAt)) return { problem: 'the page may still be saving' };
    if (step.action === 'collect' && isRecent(current.filledAt))
      return { problem: 'the page may still be working it out' };
    if (!isLate && isEarly(step)) return { problem: 'what it closes has not opened' };
    if (step.turn) {
      const turner = turnerOf(step.turn.list, step.turn.way);
      return turner ? ready(step, turner) : { problem: NO_MATCH };
    }
    if (!step.target) return ready(step, focused() ?? document.body);
    matches = find(step.target);
    if (matches.length === 0 && isLate) matches = find(step.target, true);
    if (step.effect?.chooses) matches = matches.filter((words) => !listUnder(words));
    if (step.target.holding !== undefined) matches = matches.filter((field) => !isLeftOver(field));
    if (step.banner) matches = matches.filter(closesBanner);
    if (step.banner && matches.length === 0 && isLate) return { by: 'skip', baseline: baselineFor() };
    if (matches.length === 1) return ready(step, matches[0] as Element);
    if (matches.length === 0 && isLate && document.querySelector(':modal,[inert]')) dismissCookieNotice();
    return { problem: matches.length === 0 ? NO_MATCH : `${matches.length} controls match` };
  };
  const answer = await until(attempt, (found) => 'by' in found, timeout);
  if ('by' in answer || !step.target) return answer;
  return { candidates: candidatesFor(step.target, matches), ...answer };
}

/** Undefined while its rows may yet change, as after a word typed in its filter. */
export function settledListing(list: List): Listing | undefined {
  const shown = isStarting() ? undefined : listing(list);
  return shown?.next !== undefined && isRecent(current.filledAt) ? undefined : shown;
}

/** A script loader asks for the page's own code just after the load event. */
function isStarting(): boolean {
  const [entry] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const isFresh = performance.now() - (entry?.loadEventEnd ?? 0) < START_MS;
  if (document.readyState === 'complete') return isFresh && document.querySelector('script[src]') !== null;
  return document.readyState === 'loading' || performance.now() - (entry?.domInteractive ?? 0) < LOAD_MS;
}

/** A step may come before the calendar or list that it closes is drawn. */
const isEarly = ({ effect: { hides_any, shows_any } = {} }: Step): boolean =>
  Boolean(hides_any) && !shows_any && baselineFor({ hides_any }).going.length === 0;

function ready(step: Step, element: Element): Aimed | Obstacle {
  const way = approach(step, element);
  if ('problem' in way) return way;
  const changed = isFilling(step.action) && !step.commit ? undefined : changeIn(step.commit === true);
  if (changed) return { problem: changed };
  const isSlow = datesFilled().includes(focused() as Element);
  Object.assign(current, {
    element,
    hasMissed: false,
    changed: undefined,
    taken: undefined,
    guard: new AbortController(),
  });
  if (isFilling(step.action)) noteFilled(element, step.value ?? '');
  else leaveFilled();
  if (way.by !== 'nothing' && /click|check|press/.test(step.action) && step.key !== 'Tab')
    holdBack(element, step.commit === true);
  if (step.action === 'type' || (way.by === 'mouse' && step.action !== 'hover')) guard(element, step.target);
  return { ...way, isSlow, baseline: baselineFor(step.effect) };
}

/** A field puts its own limits on a value as it is left, which is after a press begins and before its click. */
function holdBack(element: Element, commits: boolean): void {
  const fields = filledFor(element);
  current.taken = fields;
  const judge = (event: MouseEvent): void => {
    // Enter clicks a form's button, and leaves the focus where it is.
    if (event.isTrusted) current.changed ??= changeIn(commits && event.detail === 0, fields);
    if (current.changed) swallow(event);
  };
  addEventListener('click', judge, { capture: true, once: true, signal: current.guard?.signal });
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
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
  if (action === 'select' && !element.matches('select')) return { problem: 'it is not a list' };
  if (action === 'type' && element.matches('[readonly]')) return { problem: 'it is read-only' };
  if (isFilling(action) && isSet(element)) return misfit(element, value) ?? { by: 'set' };
  if (action === 'type' || action === 'press') {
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
  if (point) return { by: 'mouse', point };
  const problem = `${coverOf(element)} covers it`;
  dismissCookieNotice();
  return { problem };
}

/** The page can move between aiming and the input's arrival. Input that lands elsewhere is swallowed. */
function guard(element: Element, target: Target | undefined): void {
  let isJudged = false;
  const judge = (event: Event): void => {
    if (!event.isTrusted) return;
    if (!isJudged) {
      const isSameRow = target?.row === undefined || find(target, true).includes(element);
      current.hasMissed = !reaches(event.composedPath()[0] as Element, element) || !isSameRow;
      isJudged = true;
    }
    if (current.hasMissed) swallow(event);
  };
  for (const type of 'pointerdown mousedown pointerup mouseup click dblclick contextmenu beforeinput'.split(
    ' ',
  ))
    addEventListener(type, judge, { capture: true, signal: current.guard?.signal });
}
