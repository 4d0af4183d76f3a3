// What an element is and what it is called. Recording and replay both ask here.
import { computeAccessibleName, getRole } from 'dom-accessibility-api';
import { labelsOf } from './labels.ts';
import { tidy } from './phrases.ts';
import {
  ancestry,
  childrenOf,
  closest,
  elementsIn,
  isDrawn,
  isInline,
  linesIn,
  parentOf,
  textOf,
} from './tree.ts';

export const FIELDS = ['textbox', 'searchbox', 'combobox', 'spinbutton'];
export const TOGGLES = ['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio'];
export const PRESSED = ['button', 'link', 'menuitem', 'tab'];
export const TEXTS = ['text', 'listitem', 'cell', 'heading'];
const CONTROLS = new Set([...FIELDS, ...TOGGLES, ...PRESSED, 'listbox', 'option', 'treeitem', 'slider']);

export const CELL = 'td,th,[role=cell],[role=gridcell],[role=rowheader]';
export const HEADING = 'h1,h2,h3,h4,h5,h6,[role=heading]';
const MAY_BE_CONTROL = 'a[href],button,input,select,textarea,summary,[role],[contenteditable]';
const MAX_NAME = 300;

/** Undefined for what is not a control. */
export function controlRole(element: Element): string | undefined {
  if (!element.matches(MAY_BE_CONTROL)) return undefined;
  if (element.matches('input[type=file]')) return 'file';
  const role = getRole(element) ?? '';
  if (CONTROLS.has(role)) return role;
  if (element.matches('summary,button')) return 'button';
  if (element.matches('a[href]')) return 'link';
  return isEditable(element) ? 'textbox' : undefined;
}

export function isEditable(element: Element): boolean {
  if (element instanceof HTMLInputElement)
    return !/^(button|submit|reset|image|checkbox|radio|file|hidden)$/.test(element.type);
  return element.matches('textarea,[contenteditable]:not([contenteditable=false])');
}

export function roleOf(element: Element): string {
  const role = controlRole(element);
  if (role) return role;
  if (!isWording(element)) return 'image';
  const holder = closest(element, `li,[role=listitem],${CELL},${HEADING}`);
  if (!holder) return 'text';
  return holder.matches(CELL) ? 'cell' : holder.matches(HEADING) ? 'heading' : 'listitem';
}

export const hasText = (element: Element): boolean =>
  childrenOf(element).some((child) => child instanceof Text && /\S/.test(child.data));

const isPointer = (element: Element | null): boolean =>
  element !== null && getComputedStyle(element).cursor === 'pointer';

/** Words that a script makes into a link stand apart from their sentence, as a real link's do. */
function isPlainInline(element: Element): boolean {
  if (!isInline(element)) return element.matches('br');
  return !controlRole(element) && (!isPointer(element) || isPointer(parentOf(element)));
}

/** Whether it holds a whole run of words. In `<p><b>Ann</b> Lee</p>` only the paragraph does. */
export function isWording(element: Element): boolean {
  const holdsWords = (at: Element): boolean =>
    hasText(at) || (at.matches(CELL) && elementsIn(at).slice(1).every(isPlainInline) && textOf(at) !== '');
  if (!holdsWords(element)) return false;
  for (
    let at = element, parent = parentOf(at);
    parent && isPlainInline(at);
    at = parent, parent = parentOf(at)
  ) {
    if (holdsWords(parent)) return false;
  }
  return true;
}

export function wordsOf(element: Element): string {
  const read = (node: Node): string => {
    if (node instanceof Text) return node.data;
    const isPart = node instanceof Element && !node.matches('br') && isPlainInline(node);
    return isPart ? childrenOf(node).map(read).join('') : ' ';
  };
  return tidy(childrenOf(element).map(read).join('')).slice(0, MAX_NAME);
}

export const wordingsIn = (root?: Element): Element[] =>
  elementsIn(root).filter((element) => isWording(element) && isDrawn(element));

export function nameOf(element: Element): string {
  if (!controlRole(element) && isWording(element)) return wordsOf(element);
  // The tip on its wrapper says more than what its picture is called.
  const tip = element.parentElement?.childNodes.length === 1 && element.parentElement.title;
  if (tip && element.matches('button:not([aria-label],[aria-labelledby],[title])') && !textOf(element))
    return tidy(tip);
  return spokenNameOf(element);
}

export function spokenNameOf(element: Element): string {
  // Icon fonts draw private-use characters.
  const name = computeAccessibleName(element, { computedStyleSupportsPseudoElements: false });
  return tidy(name.replace(/\p{Co}/gu, '')).slice(0, MAX_NAME);
}

/** The first line of an option. A page may give it a hint for a name, and a spreadsheet has what is seen. */
export const faceOf = (option: Element): string => linesIn(option)[0] ?? '';

/** "Inbox (3)" is still the inbox when a fourth letter comes, and so is "Inbox" with a badge. */
export function withoutCount(name: string, element: Element): string {
  if (!/\d/.test(name)) return name;
  const badge = element.querySelector('[class*=badge],[class*=count],[class*=label],[class*=pill]');
  const count = /^\d{1,3}$/.test(badge?.textContent?.trim() ?? '') ? / ?\d{1,3}$/ : / ?\(\d{1,3}\)$/;
  return name.replace(count, '') || name;
}

export const placeholderOf = (element: Element): string =>
  tidy(element.getAttribute('placeholder') ?? element.getAttribute('aria-placeholder') ?? '');

export function columnOf(element: Element): string {
  const cell = closest(element, CELL);
  const row = cell?.parentElement;
  const head = row?.closest('table,[role=table],[role=grid]')?.querySelector('tr,[role=row]');
  if (!cell || !row || !head || head === row) return '';
  if (!head.matches('thead *') && head.querySelector(':scope > :is(td,[role$=cell]):not(:empty)')) return '';
  const [cells, headings] = [slotsOf(row), slotsOf(head)];
  // A row is shorter where a cell above reaches into it, and then its columns are unknown.
  const heading = cells.length >= headings.length && headings[cells.indexOf(cell)];
  return heading ? textOf(heading) : '';
}

/** A row's cells, each as often as it is wide. */
const slotsOf = (row: Element): Element[] =>
  Array.from(row.children).flatMap((cell) => Array((cell as HTMLTableCellElement).colSpan ?? 1).fill(cell));

/** Its label; or else its column's heading, or the words beside it that no other field is nearer to. */
export function labelOf(element: Element): string {
  const [label] = labelsOf(element).flatMap((label) => wordingsIn(label));
  if (label) return wordsOf(label);
  const column = columnOf(element);
  if (column) return column;
  const follows = TOGGLES.includes(controlRole(element) ?? '');
  for (const holder of ancestry(element).slice(1, 5)) {
    const beside = nearestText(holder, element, follows) ?? nearestText(holder, element, !follows);
    if (beside) return beside;
    if (elementsIn(holder).some((other) => other !== element && isField(other))) break;
  }
  return '';
}

const isField = (element: Element): boolean =>
  element.matches('input,select,textarea,[contenteditable]') && isDrawn(element);

/** The last visible text before the element, or the first after it, unless a field comes between. */
function nearestText(holder: Element, element: Element, isAfter = false): string | undefined {
  const inOrder = (at: Node): Node[] =>
    at instanceof Element && at !== element ? [at, ...childrenOf(at).flatMap(inOrder)] : [at];
  const nodes = inOrder(holder);
  const place = nodes.indexOf(element);
  for (const node of isAfter ? nodes.slice(place + 1) : nodes.slice(0, place).reverse()) {
    if (node instanceof Element && isField(node)) return undefined;
    const words = node instanceof Text && isDrawn(parentOf(node) as Element) ? tidy(node.data) : '';
    if (/[\p{L}\p{N}]/u.test(words)) return words.slice(0, MAX_NAME);
  }
  return undefined;
}

/** A picture's file name or symbol, or failing those what the page's styles call it. */
export function iconOf(element: Element): string {
  const picture = element.querySelector('img,use,svg[class]:not(:has(use)),i[class]') ?? element;
  const source =
    picture.getAttribute('src') ?? (picture.matches('use') ? picture.getAttribute('href') : null);
  const file = source?.startsWith('data:') ? '' : source?.split('?')[0]?.split(/[/#]/).at(-1);
  const styles = Array.from(picture.classList).filter((name) => !/hover|focus|active/.test(name));
  return (file || styles.join(' ')).slice(0, MAX_NAME);
}

export function contentOf(element: Element): string {
  if (element instanceof HTMLSelectElement)
    return Array.from(element.selectedOptions, ({ label }) => tidy(label)).join('\n');
  if (element.matches('input,textarea')) return (element as HTMLInputElement).value;
  // One Enter makes a paragraph, which the browser would read as two line breaks.
  const blocks =
    element.querySelector(':scope > p') && !hasText(element) ? Array.from(element.children) : [element];
  // biome-ignore lint/performance/useDomNodeTextContent: an editor's line breaks are elements.
  const lines = blocks.map((block) => (block as HTMLElement).innerText.replace(/\n+$/, ''));
  return lines.join('\n').replaceAll('\u00a0', ' ').replace(/\n+$/, '');
}

export const isChecked = (element: Element): boolean =>
  element instanceof HTMLInputElement ? element.checked : element.ariaChecked === 'true';

/** For a value to collect: its text, and the words that introduce it. */
export function readingOf(element: Element): { label: string; text: string } {
  if (isField(element)) return { label: labelOf(element), text: contentOf(element) };
  const text = textOf(element);
  const [, label, rest] = /^([^:\d]{1,40}:) (.+)$/.exec(text) ?? [];
  if (label && rest) return { label, text: rest };
  const holder = ancestry(element).slice(0, 4).at(-1) as Element;
  return { label: columnOf(element) || (nearestText(holder, element) ?? ''), text };
}
