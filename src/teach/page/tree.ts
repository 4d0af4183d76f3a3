// The page as it is drawn: open shadow roots and slots are followed, and Shadow's own bar is left out.
import { tidy } from './phrases.ts';

export const OVERLAY_TAG = 'shadow-teach-bar';
const WORDLESS = new Set(['script', 'style', 'noscript', 'select', 'textarea', 'iframe', OVERLAY_TAG]);

export function parentOf(node: Element | Text): Element | null {
  const parent = node.assignedSlot ?? node.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

/** The element itself, then outwards. */
export function ancestry(element: Element): Element[] {
  const chain: Element[] = [];
  for (let at: Element | null = element; at; at = parentOf(at)) chain.push(at);
  return chain;
}

export const closest = (element: Element, selector: string): Element | undefined =>
  ancestry(element).find((at) => at.matches(selector));

export const contains = (outer: Element, inner: Element): boolean => ancestry(inner).includes(outer);

export function childrenOf(element: Element): Node[] {
  if (WORDLESS.has(element.localName)) return [];
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (assigned.length > 0) return assigned;
  // Several times as fast as iterating `childNodes`.
  const children: Node[] = [];
  for (let at = (element.shadowRoot ?? element).firstChild; at; at = at.nextSibling) children.push(at);
  return children;
}

/** In reading order, the root first. */
export function elementsIn(root: Element | null = document.body, found: Element[] = []): Element[] {
  if (!root || root.localName === OVERLAY_TAG) return found;
  found.push(root);
  for (const child of childrenOf(root)) if (child instanceof Element) elementsIn(child, found);
  return found;
}

export function isDrawn(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true })) {
    const parent = parentOf(element);
    return getComputedStyle(element).display === 'contents' && parent !== null && isDrawn(parent);
  }
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0;
}

export const isInline = (element: Element): boolean =>
  /^(inline|contents)$/.test(getComputedStyle(element).display) && element.localName !== 'br';

/** What a list tells screen readers as it is used, and nobody sees. It counts only where a page `isHeard`. */
export const isCommentary = (element: Element): boolean =>
  element.hasAttribute('aria-relevant') && getComputedStyle(element).clip !== 'auto';

/** The visible text, a line for each block or control. What is typed in a field is no part of it. */
export function linesIn(root: Element | null, without?: string, isHeard = false): string[] {
  let text = '';
  const read = (element: Element): void => {
    const { display, visibility, opacity } = getComputedStyle(element);
    if (!isHeard && isCommentary(element)) return;
    if (display === 'none' || (element as HTMLElement).isContentEditable) return;
    if ((opacity === '0' && element !== root) || (without && element.matches(without))) return;
    const isShut = element.matches('details:not([open])');
    const edge = /^(inline|contents)$/.test(display) && !element.matches('br') ? '' : '\n';
    text += edge;
    if (element.matches('input[type=submit],input[type=button]')) text += (element as HTMLInputElement).value;
    let isAfterElement = false;
    for (const child of childrenOf(element)) {
      if (child instanceof Text && visibility === 'visible' && !isShut) {
        text += child.data.replace(/\s+/g, ' ');
        isAfterElement &&= child.data === '';
      } else if (child instanceof Element && (!isShut || child.matches('summary'))) {
        // Styles, not spaces, often keep two neighbours apart.
        if (isAfterElement) text += ' ';
        read(child);
        isAfterElement = true;
      }
    }
    text += edge;
  };
  if (root) read(root);
  return text.split('\n').map(tidy).filter(Boolean);
}

export const textOf = (element: Element): string => linesIn(element).join(' ');

export const pageLines = (without?: string, isHeard = false): string[] =>
  [tidy(document.title), ...linesIn(document.body, without, isHeard)].filter(Boolean);

export function focused(): Element | null {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

export function elementAt(x: number, y: number): Element | null {
  let element = document.elementFromPoint(x, y);
  for (;;) {
    const inner = element?.shadowRoot?.elementFromPoint(x, y);
    if (!inner || inner === element) return element;
    element = inner;
  }
}
