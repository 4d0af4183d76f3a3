// Finds what a target means on the page as it is now. It never prefers one match to another.
import type { Target } from '../agent/step.ts';
import { labelsOf } from './labels.ts';
import * as names from './names.ts';
import { tidy, whole } from './phrases.ts';
import { regionFinder } from './regions.ts';
import { inRow } from './rows.ts';
import { closest, elementsIn, isDrawn } from './tree.ts';

const KINDRED = [names.FIELDS, names.PRESSED, ['checkbox', 'switch']];

/** A styled checkbox is often hidden behind its label, and a file input behind a button. */
function isUsable(element: Element): boolean {
  const isShown =
    isDrawn(element) ||
    element.matches('input[type=file]') ||
    (element.matches('[type=checkbox],[type=radio]') && labelsOf(element).some(isDrawn));
  return isShown && !closest(element, '[inert]');
}

export function withRole(role: string, isLoose = false): Element[] {
  const roles = (isLoose && KINDRED.find((kin) => kin.includes(role))) || [role];
  const fits = (element: Element): boolean => {
    if (role === 'value') return names.hasText(element) || element.matches('input,textarea,select');
    if (role === 'image') return !names.controlRole(element) && element.matches('svg,:not(svg *,:has(*))');
    if (!names.TEXTS.includes(role)) return roles.includes(names.controlRole(element) ?? '');
    return names.isWording(element) && roles.includes(names.roleOf(element));
  };
  const modal = Array.from(document.querySelectorAll(':modal')).at(-1);
  return elementsIn(modal).filter((element) => fits(element) && isUsable(element));
}

/** `isLoose` also admits a kindred role, such as a link for a button. */
export function find(target: Target, isLoose = false): Element[] {
  const pool = withRole(target.role, isLoose);
  for (const isCalled of namings(target)) {
    const found = narrow(pool.filter(isCalled), target);
    if (found.length > 0) return withoutTwins(found);
  }
  return [];
}

/** The ways to recognise it, surest first. A page may change a label and keep the placeholder. */
function namings({
  role,
  name,
  label,
  placeholder,
  row,
  holding,
}: Target): ((element: Element) => boolean)[] {
  const by = (wanted: string | undefined, read: (element: Element) => string, flags?: string) => {
    const pattern = wanted === undefined ? undefined : whole(wanted, flags);
    // An empty cell of a spreadsheet names nothing.
    return pattern ? [(element: Element): boolean => !pattern.test('') && pattern.test(read(element))] : [];
  };
  if (role === 'value') {
    const ways = [...by(name, names.wordsOf), ...by(label, (element) => names.readingOf(element).label)];
    return [(element) => ways.every((way) => way(element))];
  }
  const ways = [
    ...by(name, names.nameOf, ''),
    ...by(name, (element) => names.withoutCount(names.nameOf(element), element)),
    ...by(role === 'option' ? name : undefined, names.faceOf),
    ...by(role === 'button' ? name : undefined, names.spokenNameOf),
    ...by(placeholder, names.placeholderOf),
    ...by(label, (element) => (name && labelsOf(element).length === 0 ? '' : names.labelOf(element))),
    ...by(name, names.placeholderOf),
  ];
  if (ways.length > 0) return ways;
  const isIdentified = row !== undefined || holding !== undefined;
  return [(element) => isIdentified || !(names.nameOf(element) || names.placeholderOf(element))];
}

function narrow(called: Element[], { holding, icon, row, within, ...cell }: Target): Element[] {
  let found = called;
  if (holding !== undefined) {
    const wanted = whole(holding, '');
    found = found.filter((element) => wanted.test(tidy(names.contentOf(element))));
  }
  if (icon !== undefined) found = found.filter((element) => names.iconOf(element) === icon);
  if (row !== undefined && found.length > 0) found = inRow(found, { ...cell, row });
  if (within !== undefined && found.length > 0) {
    const [regionsOf, wanted] = [regionFinder(), whole(within)];
    found = found.filter((element) => regionsOf(element).some((region) => wanted.test(region)));
  }
  return found;
}

/** Plain links to one other page do one thing, however many there are. */
function withoutTwins(found: Element[]): Element[] {
  const addressOf = (element: Element): string | false =>
    element.matches('a[href]:not([href^="#"],[href^="javascript:"],[href=""],[onclick])') &&
    JSON.stringify([(element as HTMLAnchorElement).href, (element as HTMLElement).dataset]);
  const [first, ...rest] = found.map(addressOf);
  return first && rest.every((address) => address === first) ? [found[0] as Element] : found;
}
