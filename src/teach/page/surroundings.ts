// What tells one of several like controls from the rest: its row, or the part of the page that it is in.
import { computeAccessibleName } from 'dom-accessibility-api';
import { CELL, columnOf, HEADING, wordingsIn, wordsOf } from './names.ts';
import { tidy } from './phrases.ts';
import { ancestry, closest, contains, elementsIn, isDrawn, textOf } from './tree.ts';

export const ROW = 'tr,li,article,[role=row],[role=listitem],[role=article]';
const REGION = 'dialog,form,fieldset,nav,main,header,footer,aside,section,table,[role]';

export interface Cell {
  row: string;
  column?: string;
  leading?: true;
}

/** Returns a function that finds the row of any of these controls. Two of them share only a true row. */
export function rowsAmong(rivals: Element[]): (element: Element) => Element | undefined {
  const held = new Map<Element, number>();
  for (const holder of rivals.flatMap(ancestry)) held.set(holder, (held.get(holder) ?? 0) + 1);
  return (element) => {
    let card: Element | undefined;
    for (const holder of ancestry(element).slice(1)) {
      if (holder.matches('body,main,dialog,[role=main],[role=dialog]')) break;
      const isShared = (held.get(holder) ?? 0) > 1;
      if (isShared && (card || !closest(holder, ROW))) break;
      const others = othersIn(holder, element);
      if (others.length === 0) continue;
      if (holder.matches(ROW)) return holder;
      if (isShared || closest(holder, CELL)) continue;
      card = holder;
      if (isRepeated(holder) && others.some((other) => !closest(other, 'a,button'))) break;
    }
    return card;
  };
}

/** The words of a row, less the control's own and those of rows inside it. */
function othersIn(row: Element, element: Element): Element[] {
  return wordingsIn(row).filter((other) => {
    const inner = closest(other, ROW);
    return !contains(element, other) && (!inner || contains(inner, element));
  });
}

function isRepeated(element: Element): boolean {
  const shapeOf = (at: Element): string =>
    [at, at.firstElementChild].map((part) => `${part?.localName}.${part?.classList[0]}`).join();
  const neighbours = [element.previousElementSibling, element.nextElementSibling];
  return neighbours.some((other) => other && shapeOf(other) === shapeOf(element));
}

export function cellsOf(row: Element | undefined, element: Element): Cell[] {
  const cells = (row ? othersIn(row, element) : []).map((cell) => ({
    row: wordsOf(cell),
    column: columnOf(cell) || undefined,
  }));
  const firstWords = cells.findIndex(({ row }) => /\p{L}/u.test(row));
  return cells.map((cell, at) => (cell.column || at !== firstWords ? cell : { ...cell, leading: true }));
}

/** Returns a function that lists what an element is under, nearest first: names, its heading, then bare roles. */
export function regionFinder(): (element: Element) => string[] {
  const headings = new Map<Element, Element>();
  let last: Element | undefined;
  for (const element of elementsIn()) {
    if (element.matches(HEADING) && isDrawn(element)) last = element;
    if (last) headings.set(element, last);
  }
  return (element) => {
    const regions = ancestry(element).filter((at) => at !== element && at.matches(REGION));
    const names = regions
      .filter((region) => region.matches('[aria-label],[aria-labelledby],fieldset,table'))
      .map((region) => tidy(computeAccessibleName(region)));
    const heading = headings.get(element);
    // A heading's reach ends with the section or card that it heads.
    const section = heading && closest(heading, `section,${ROW}`);
    const isUnder = heading && (!section || contains(section, element));
    const roles = regions.map((region) => region.getAttribute('role') ?? region.localName);
    return [...names, isUnder ? textOf(heading) : '', ...roles].filter(Boolean);
  };
}
