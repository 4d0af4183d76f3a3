// The row, list item or card that tells one of several like controls from the rest.
import type { Cell } from '../agent/step.ts';
import { CELL, columnOf, isWording, wordingsIn, wordsOf } from './names.ts';
import { hasLetters, whole } from './phrases.ts';
import { ancestry, childrenOf, closest, contains, elementsIn, parentOf } from './tree.ts';

export const ROW = 'tr,li,article,[role=row],[role=listitem],[role=article]';
/** How many rows are read to learn what a list's parts are. */
const SAMPLE = 50;

type RowOf = (element: Element) => Element | undefined;

/** Returns a function that finds the row of any of these controls. Two of them share only a true row. */
export function rowsAmong(rivals: Element[]): RowOf {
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
    return (
      !contains(element, other) &&
      !(other as HTMLElement).isContentEditable &&
      (!inner || contains(inner, element))
    );
  });
}

const kindOf = (element: Element): string =>
  element.matches(CELL) ? 'cell' : (element.classList[0] ?? element.localName);

function isRepeated(element: Element): boolean {
  const shapeOf = (at: Element): string =>
    [at, at.firstElementChild].map((part) => `${part?.localName}.${part?.classList[0]}`).join();
  const neighbours = [element.previousElementSibling, element.nextElementSibling];
  return neighbours.some((other) => other && shapeOf(other) === shapeOf(element));
}

/** What a heading would say, had the row one: `owner`, or `cell 2 of 4`. */
function partOf(cell: Element, row: Element): string {
  const chain = ancestry(cell);
  const parts = chain.slice(0, chain.indexOf(row)).flatMap((part) => {
    const siblings = childrenOf(parentOf(part) as Element).filter((node) => node instanceof Element);
    // Only some rows may make a link of it.
    if (siblings.length === 1 && part.matches('a')) return [];
    const alike = siblings.filter((other) => kindOf(other) === kindOf(part));
    return kindOf(part) + (alike.length > 1 ? ` ${alike.indexOf(part) + 1} of ${alike.length}` : '');
  });
  return parts.reverse().join(', ') || 'row';
}

export function cellsOf(row: Element | undefined, element: Element): Cell[] {
  if (!row) return [];
  const cells = othersIn(row, element);
  // A label that only screen readers get is drawn in one pixel.
  const first = cells.find((cell) => hasLetters(wordsOf(cell)) && cell.getBoundingClientRect().width > 1);
  return cells.map((cell) => {
    const column = columnOf(cell) || undefined;
    const part = column ? undefined : partOf(cell, row);
    return { row: wordsOf(cell), column, part, leading: cell === first || undefined };
  });
}

/** Those of the controls whose row has the text, in the cell that is meant. */
export function inRow(controls: Element[], { row, column, part, leading }: Cell): Element[] {
  const [rowOf, wanted] = [rowsAmong(controls), whole(row, '')];
  const cellsBeside = (control: Element): Cell[] => cellsOf(rowOf(control), control);
  // First words may be a later part's, where a row leaves its first empty.
  const isOtherPart = (cell: Cell): boolean =>
    controls.slice(0, SAMPLE).some((control) => {
      const parts = cellsBeside(control).map((each) => each.part);
      return part !== undefined && parts.includes(part) && parts.includes(cell.part);
    });
  const isMeant = (cell: Cell): boolean => {
    if (column && cell.column) return whole(column).test(cell.column);
    if (part && cell.part === part) return true;
    // The page may be drawn anew, with cards for its table.
    return leading ? cell.leading === true && !isOtherPart(cell) : !column && !part;
  };
  return near(controls, wanted).filter((control) =>
    cellsBeside(control).some((cell) => wanted.test(cell.row) && isMeant(cell)),
  );
}

/** To read a row is slow, so this leaves out the controls that the text cannot be beside. */
function near(controls: Element[], wanted: RegExp): Element[] {
  const chains = controls.map(ancestry);
  const holders = new Set(chains.flat());
  const scopes = new Set(
    elementsIn()
      .filter((element) => isWording(element) && wanted.test(wordsOf(element)))
      .map((words) => closest(words, ROW) ?? ancestry(words).find((at) => holders.has(at))),
  );
  return controls.filter((_, nth) => chains[nth]?.some((holder) => scopes.has(holder)));
}
