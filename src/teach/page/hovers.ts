// Notices which hover brought a control into view, since replay must hover there too.
import { meantBy } from './describe.ts';
import { controlRole, hasText, wordingsIn } from './names.ts';
import { ancestry, contains, elementsIn, isDrawn, linesIn } from './tree.ts';

/** Menus open within this long of the pointer's arrival. */
const OPENS_MS = 700;

/** A page that takes longer than this to look over is looked over less often, so that it stays usable. */
const FRAME_MS = 30;

let restsUntil = 0;
let underPointer: Element | undefined;
let drawn = new Set<Element>();
let hovered: { element: Element; since: number } | undefined;
let openers = new WeakMap<Element, Element>();

export function noteHover(element: Element): void {
  if (element === underPointer) return;
  [underPointer, hovered] = [element, { element, since: performance.now() }];
  noteDrawn();
  // Again once the page's own handlers have run.
  setTimeout(noteDrawn);
}

export function noteDrawn(): void {
  const start = performance.now();
  if (start < restsUntil) return;
  const now = new Set(elementsIn().filter((at) => (controlRole(at) || hasText(at)) && isDrawn(at)));
  const opener = hovered && performance.now() - hovered.since < OPENS_MS ? hovered.element : undefined;
  // What is hovered must have been there first.
  const trigger = opener && (meantBy(opener) ?? wordingsIn(opener).find((at) => drawn.has(at)));
  if (
    trigger &&
    (drawn.has(trigger) || !(controlRole(trigger) || hasText(trigger))) &&
    !opener.matches('html,body')
  ) {
    for (const element of now) if (!drawn.has(element)) openers.set(element, trigger);
  }
  drawn = now;
  const cost = performance.now() - start;
  restsUntil = cost > FRAME_MS ? start + 4 * cost : 0;
}

/** The hovers that led to the element, outermost first. What appears after this is the doing of the next step. */
export function takeHovers(element: Element): { triggers: Element[]; opened: string[] } {
  const chain: Element[] = [];
  const openerOf = (at: Element): Element | undefined =>
    ancestry(at)
      .slice(0, 3)
      .map((holder) => openers.get(holder))
      .find(Boolean);
  for (let at = openerOf(element); at && !chain.includes(at); at = openerOf(at)) chain.unshift(at);
  const triggers = chain.filter((trigger) => isDrawn(trigger) && !contains(element, trigger));
  const opened = [...drawn]
    .filter((at) => triggers.includes(openers.get(at) as Element))
    .flatMap((at) => linesIn(at));
  [hovered, openers] = [undefined, new WeakMap()];
  return { triggers, opened };
}
