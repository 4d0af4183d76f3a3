// Where the mouse can reach an element.
import { labelsOf } from './labels.ts';
import { ancestry, closest, contains, elementAt } from './tree.ts';

const LIST = 'input[role=combobox]';
/** In pixels, the height of a box that holds one line. */
export const MAX_BOX = 64;

export interface Point {
  x: number;
  y: number;
}

export function isMoving(element: Element): boolean {
  const chain = ancestry(element);
  return document.getAnimations().some(({ playState, effect }) => {
    if (playState !== 'running' || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
    const moves = /"(transform|translate|scale|top|left|height|margin\w*)"/.test(
      JSON.stringify(effect.getKeyframes()),
    );
    return moves && chain.includes(effect.target as Element) && effect.getTiming().iterations !== Infinity;
  });
}

/** The field of the list whose present choice these words are: a page may draw them over it. */
export function listUnder(words: Element): Element | undefined {
  const list = words.parentElement?.querySelector(LIST);
  if (!list || words.contains(list) || closest(words, 'a[href],button,[role=option]')) return undefined;
  const [over, under] = [words, boxOf(list)].map((each) => each.getBoundingClientRect()) as [
    DOMRect,
    DOMRect,
  ];
  const [x, y] = [over.left + over.width / 2, over.top + over.height / 2];
  return x > under.left && x < under.right && y > under.top && y < under.bottom ? list : undefined;
}

/** A list that takes no typing may have a mere speck for a field. */
function boxOf(list: Element): Element {
  const [box, { height }] = [list.parentElement, list.getBoundingClientRect()];
  return box && height < 2 && box.clientHeight < MAX_BOX ? box : list;
}

/** A list's label does not open it. */
const surfacesOf = (element: Element): Element[] =>
  element.matches(LIST) ? [boxOf(element)] : [element, ...labelsOf(element)];

export const reaches = (hit: Element | null, element: Element): boolean =>
  hit !== null &&
  ([...surfacesOf(element), ...labelsOf(element)].some((surface) => contains(surface, hit)) ||
    listUnder(hit) === element);

export function pointOn(element: Element): Point | undefined {
  for (const mayScroll of [false, true]) {
    for (const surface of surfacesOf(element)) {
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
