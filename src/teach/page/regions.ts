// The parts of a page that a control is in.
import { computeAccessibleName } from 'dom-accessibility-api';
import { HEADING } from './names.ts';
import { tidy } from './phrases.ts';
import { ROW } from './rows.ts';
import { ancestry, closest, contains, elementsIn, isDrawn, textOf } from './tree.ts';

const REGION = 'dialog,form,fieldset,nav,main,header,footer,aside,section,table,[role]';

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
