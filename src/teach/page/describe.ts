// Describes an element with the least that `find` needs to find it, and it alone.
import type { Target } from '../agent/step.ts';
import type { Demonstrated } from '../record/recording.ts';
import { find, withRole } from './find.ts';
import { labelsOf } from './labels.ts';
import * as names from './names.ts';
import { ANY_NUMBER, hasLetters, NUMBER } from './phrases.ts';
import { listUnder, MAX_BOX } from './pointer.ts';
import { regionFinder } from './regions.ts';
import { cellsOf, ROW, rowsAmong } from './rows.ts';
import { isSecret } from './secrets.ts';
import { ancestry, closest, contains, isDrawn } from './tree.ts';

const MAX_CELLS = 20;

export type Description = Pick<Demonstrated, 'beside' | 'cells' | 'heading' | 'matches'> & { target: Target };

/** What a person means who points here: a control, some words or a picture. Undefined for empty space. */
export function meantBy(hit: Element): Element | undefined {
  const chain = ancestry(hit);
  const control = chain.find(names.controlRole) ?? (closest(hit, 'label') as HTMLLabelElement)?.control;
  const words = chain.slice(0, 4).find((at) => names.isWording(at) && (at === hit || names.hasText(hit)));
  // The items of a custom list are often plain elements inside it.
  if (control && !(words && control.matches('[role=listbox],div[role=combobox]') && words !== control))
    return control;
  if (words) return listUnder(words) ?? words;
  // The box that a page draws around a list's field.
  const [list, other] =
    hit.clientHeight < MAX_BOX ? withRole('combobox').filter((at) => contains(hit, at)) : [];
  if (list && !other) return list;
  const inside = names.wordingsIn(hit).filter((element) => !names.controlRole(element));
  const isClickable = getComputedStyle(hit).cursor === 'pointer' || hit.matches('[onclick],img,svg,svg *');
  if (inside.length > 0) return isClickable || closest(hit, ROW) ? inside[0] : undefined;
  if (hit.matches(names.CELL)) return names.wordingsIn(hit.parentElement ?? hit)[0];
  const picture = closest(hit, 'svg') ?? hit.querySelector('svg,img,i') ?? hit;
  return isClickable || hit.matches('i,span') ? picture : undefined;
}

/** The item of an open list that Enter would choose. */
export function offeredBy(focus: Element): Element | undefined {
  if (names.controlRole(focus) === 'option') return focus;
  const active = focus.ariaExpanded !== 'false' && focus.ariaActiveDescendantElement;
  if (!active || names.controlRole(active) !== 'option') return undefined;
  // Some lists keep a second, unseen one for screen readers.
  return isDrawn(active)
    ? active
    : names.wordingsIn().findLast((words) => names.wordsOf(words) === names.nameOf(active));
}

export function describe(element: Element): Description {
  const role = names.roleOf(element);
  const [name, placeholder] = [names.nameOf(element), names.placeholderOf(element)];
  const label = labelsOf(element).length > 0 ? names.labelOf(element) : '';
  const called = (name: string): Target => ({
    role,
    name: name || undefined,
    label: (label !== name && label) || undefined,
    placeholder: placeholder || undefined,
  });
  const isNamed = Boolean(name || placeholder || label);
  const faces = role === 'option' && names.faceOf(element) ? [called(names.faceOf(element))] : [];
  const bases = isNamed
    ? [
        ...faces.filter((face) => !name.includes(`${face.name}`)),
        called(names.withoutCount(name, element)),
        called(name),
      ]
    : unnamed(element, role);
  // Another choice than today's may have a namesake in another group.
  const group = role === 'radio' && closest(element, 'fieldset,[role=radiogroup]');
  const within = group && names.nameOf(group);
  const grouped = within ? bases.map((base) => ({ ...base, within })) : [];
  const beside =
    (!closest(element, ROW) && /^(text|button|combobox)$/.test(role) && names.labelOf(element)) || undefined;
  return {
    ...single(element, [...grouped, ...bases]),
    beside,
    heading: names.columnOf(element) || undefined,
  };
}

function unnamed(element: Element, role: string): Target[] {
  const [label, icon] = [names.labelOf(element), names.iconOf(element)];
  const holding = names.isEditable(element) && !isSecret(element) ? names.contentOf(element).trim() : '';
  const byIcon = icon && !names.isEditable(element) ? [{ role, icon }] : [];
  const byLabel = label ? [{ role, label }] : [];
  const byContent = holding ? [{ role, holding }] : [];
  if (role === 'image') return [...byIcon, ...byLabel, { role }];
  if (closest(element, ROW)) return [...byContent, { role }, ...byLabel, ...byIcon];
  if (names.PRESSED.includes(role)) return [...byIcon, ...byLabel, { role }];
  return [...byLabel, ...byContent, { role }];
}

/** A value is never found by its own text, which the next run will change. */
export function describeValue(element: Element): Description {
  const [role, { label }, words] = ['value', names.readingOf(element), names.wordsOf(element)];
  const shape = words.replace(NUMBER, ANY_NUMBER);
  const byShape = shape !== words && /\p{L}{3}/u.test(shape) ? [{ role, name: shape }] : [];
  const byLabel = label ? [{ role, label }] : [];
  return single(element, [...(label.endsWith(':') ? byLabel : []), ...byShape, ...byLabel, { role }]);
}

function single(element: Element, bases: Target[]): Description {
  const base = bases[0] as Target;
  const rivals = base.role === 'value' ? [] : find(base);
  const row = rowsAmong(rivals)(element);

  // A bare number is often just the row's position.
  const cells = cellsOf(row, element)
    .slice(0, MAX_CELLS)
    .sort((one, other) => Number(hasLetters(other.row)) - Number(hasLetters(one.row)));
  // A number in a heading is often a count.
  const regions = regionFinder()(element)
    .sort((one, other) => Number(/\d/.test(one)) - Number(/\d/.test(other)))
    .map((within) => ({ within }));
  // Today's only row may be another tomorrow, so a row is named unless the control's own words do that.
  const leads = row && contains(element, names.wordingsIn(row)[0] as Element);
  const needsRow = row?.matches(ROW) && !leads && !base.holding && !names.TEXTS.includes(base.role);
  const both = cells.slice(0, 3).flatMap((cell) => regions.map((region) => ({ ...cell, ...region })));
  const contexts = row?.matches(ROW)
    ? [needsRow ? cells : [{}, ...cells], both, [{}, ...regions]]
    : [[{}], regions, cells, both];
  for (const group of contexts) {
    for (const target of bases.flatMap((each) => group.map((context) => ({ ...each, ...context })))) {
      const [first, second] = find(target);
      if (first && !second && (first === element || isTwin(first, element))) return { target, cells };
    }
  }
  return { target: base, cells, matches: find(base).length };
}

const isTwin = (one: Element, other: Element): boolean =>
  one instanceof HTMLAnchorElement && one.href === (other as HTMLAnchorElement).href;

/** For a person to read: the matches or, when there are none, the controls of that kind. */
export function candidatesFor(target: Target, matches: Element[]): Target[] {
  const alike = find({ role: target.role, name: target.name, placeholder: target.placeholder }, true);
  const shown = [matches, alike].find(({ length }) => length > 0) ?? withRole(target.role, true);
  const [rowOf, regionsOf] = [rowsAmong(shown), regionFinder()];
  return shown.slice(0, 10).map((element) => ({
    role: names.roleOf(element),
    name: names.nameOf(element) || names.placeholderOf(element) || undefined,
    row: cellsOf(rowOf(element), element)[0]?.row,
    within: regionsOf(element)[0],
  }));
}
