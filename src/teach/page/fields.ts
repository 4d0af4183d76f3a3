// Putting a value in a field or a list, and telling whether it is still there.
import type { Obstacle } from './aim.ts';
import { contentOf } from './names.ts';
import { isSameAmount, keepsNumbers } from './numbers.ts';
import { tidy, whole } from './phrases.ts';

const MAX_OPTIONS = 20;

/** The kinds of input that take no inserted text, and how each wants its value. */
const SPELLINGS: Record<string, string> = {
  date: '2030-01-31',
  'datetime-local': '2030-01-31T14:30',
  time: '14:30',
  month: '2030-01',
  week: '2030-W05',
  color: '#336699',
  range: '5',
};

export const isSet = (field: Element): boolean =>
  field instanceof HTMLSelectElement || (field instanceof HTMLInputElement && field.type in SPELLINGS);

const labelsIn = (value: string, list: HTMLSelectElement): string[] =>
  list.multiple ? value.split('\n').filter(Boolean) : [value];

/** No label means the option that stands for no choice. */
function optionsCalled(label: string, list: HTMLSelectElement): HTMLOptionElement[] {
  const options = Array.from(list.options);
  if (!tidy(label)) return options.filter((option) => !option.value || !option.label);
  const called = (flags: string): HTMLOptionElement[] =>
    options.filter((option) => !option.disabled && whole(label, flags).test(tidy(option.label)));
  return called('').length > 0 ? called('') : called('i');
}

const optionsFor = (value: string, list: HTMLSelectElement): HTMLOptionElement[] =>
  labelsIn(value, list).flatMap((label) => optionsCalled(label, list));

/** Why `set` cannot put the value there. */
export function misfit(field: Element, value: string): Obstacle | undefined {
  if (!(field instanceof HTMLSelectElement)) {
    const trial = Object.assign(field.cloneNode() as HTMLInputElement, { value: value.trim() });
    if (trial.value || !value.trim()) return undefined;
    return { problem: `it needs a value written like ${SPELLINGS[trial.type]}, and "${value}" is not` };
  }
  const unclear = labelsIn(value, field).find((label) => optionsCalled(label, field).length !== 1);
  if (unclear === undefined) return undefined;
  const candidates = Array.from(field.options, ({ label }) => ({ role: 'option', name: label }));
  return { problem: `not exactly one option is "${unclear}"`, candidates: candidates.slice(0, MAX_OPTIONS) };
}

export function set(field: Element, value: string): void {
  if (field instanceof HTMLSelectElement) {
    const chosen = optionsFor(value, field);
    for (const option of Array.from(field.options)) option.selected = chosen.includes(option);
  } else (field as HTMLInputElement).value = value.trim();
  for (const type of ['input', 'change'])
    field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/** A field may add separators, a country's code or a currency, and change the case, but may not drop anything. */
export function holds(field: Element, value: string): boolean {
  if (field instanceof HTMLSelectElement) {
    const chosen = optionsFor(value, field);
    return Array.from(field.options).every((option) => option.selected === chosen.includes(option));
  }
  const [content, typed] = [contentOf(field), value].map((text) => tidy(text).toUpperCase()) as [
    string,
    string,
  ];
  const without = (separators: string, text = content): string =>
    [...text].filter((character) => !separators.includes(character) || typed.includes(character)).join('');
  return (
    [content, content.replace(/^\+\d{1,3} /, '')].some((text) => without(' ()-/', text) === typed) ||
    (without(" ,.'’").includes(typed) && isSameAmount(content, typed))
  );
}

/** Once it is left, a field may also respell its number or date, and change the case of its letters. */
export function stillHolds(field: Element, value: string): boolean {
  if (isSet(field)) return holds(field, value);
  const letters = (text: string): string => text.toUpperCase().normalize('NFD').replace(/\P{L}/gu, '');
  const content = contentOf(field);
  if (content === '') return !tidy(value);
  // A card's number may be hidden once it is left.
  if (/\d/.test(value) && /[•*●]{2}/.test(content)) return true;
  return /\d/.test(value) ? keepsNumbers(content, value) : letters(content).includes(letters(value));
}
