// What a run has put in fields, which a page may yet change: it limits a number, drops a date, or fills in its own.
import { stillHolds } from './fields.ts';
import { contentOf, controlRole, isChecked, nameOf, placeholderOf } from './names.ts';
import { keepsNumbers } from './numbers.ts';
import { affirms, hasLetters, onlySearches, tidy } from './phrases.ts';
import { focused, isDrawn, pageLines, textOf } from './tree.ts';

interface Filled {
  value: string;
  /** What the field held before. */
  former: string;
  /** Another kind of step has come since, so the page may have reworded the value or made a tag of it. */
  isLeft?: boolean;
  /** That was a click or key, which may have put the value in a list and reset the field. */
  isUsed?: boolean;
}

const DATE = /^\s*\d{1,4}([./-])\d{1,2}\1\d{1,4}/;

const filled = new Map<Element, Filled>();
/** How the run left each box and radio button since its last click or key. */
const ticked = new Map<Element, boolean>();
const lastTyped = new WeakMap<Element, string>();

export function noteFilled(field: Element, value: string): void {
  filled.set(field, { value, former: contentOf(field) });
  lastTyped.set(field, value);
}

/** After a box is set or, with none, a click or key. One box may rightly change others, as "All" does, and a click may reset them. */
export function noteTicked(box?: Element): void {
  for (const [other, was] of ticked) if (!box || isChecked(other) !== was) ticked.delete(other);
  if (box) ticked.set(box, isChecked(box));
}

/** A field that has a name and was not cleared of what the run typed. It is not the nameless one that edits those words. */
export const isLeftOver = (field: Element): boolean =>
  lastTyped.get(field) === contentOf(field) && Boolean(nameOf(field) || placeholderOf(field));

/** A date picker may take its text, or drop it, only some frames after it is left. */
export const datesFilled = (): Element[] =>
  [...filled].flatMap(([field, { value }]) => (DATE.test(value) ? field : []));

export function leaveFilled(): void {
  for (const entry of filled.values()) entry.isLeft = true;
}

/** The fields that a click or key will take. */
export function filledFor(by: Element): Map<Element, Filled> {
  // A suggestion may put anything in the field that asked for it.
  const isAnswered = ({ value }: Filled): boolean =>
    controlRole(by) === 'option' ||
    (hasLetters(value) && textOf(by).toLowerCase().includes(value.toLowerCase()));
  return new Map([...filled].filter(([field, entry]) => field !== focused() || !isAnswered(entry)));
}

/** Once it has been given. A date is watched until the commit, since the click may be on its calendar. */
export function releaseFilled(taken: Map<Element, Filled>, commits: boolean): void {
  filled.clear();
  for (const [field, entry] of taken)
    if (!commits && DATE.test(entry.value)) filled.set(field, { ...entry, isUsed: true });
}

/** Says which field has been changed. `isSent`: the form goes as it now stands. */
export function changeIn(isSent: boolean, fields = filled): string | undefined {
  const isChanged = ([field, { value, former, isLeft, isUsed }]: [Element, Filled]): boolean => {
    if (!field.isConnected || stillHolds(field, value)) return false;
    if (isSent && !isLeft) return true;
    if (!isDrawn(field) || isSearch(field) || (!isSent && (isUsed || field === focused()))) return false;
    const content = contentOf(field);
    if (content === '' || (isUsed && content === former)) return !isListed(value);
    return content === former || /\d/.test(value);
  };
  const isUndone = ([box, was]: [Element, boolean]): boolean =>
    isSent && box.isConnected && isChecked(box) !== was;
  const [field] = [...fields].find(isChanged) ?? [...ticked].find(isUndone) ?? [];
  return field && `the page changed the field "${nameOf(field)}"`;
}

const isSearch = (field: Element): boolean =>
  controlRole(field) === 'searchbox' || onlySearches(`${nameOf(field)} ${placeholderOf(field)}`);

function isListed(value: string): boolean {
  const lines = pageLines();
  if (DATE.test(value)) return lines.some((line) => keepsNumbers(line, value));
  return value.split(/[,;\n]/).every((tag) => !tidy(tag) || affirms(lines, tag));
}
