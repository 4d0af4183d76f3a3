// Decides which demonstrated values are parameters, and where each one recurs.
import { basename } from 'node:path';
import * as z from 'zod/mini';
import { ShadowError } from '../../error.ts';
import { ANY_NUMBER, countIn, hasLetters, NUMBER, phrase, tidy, whole } from '../page/phrases.ts';
import type { Demonstrated } from '../record/recording.ts';
import type { Agent } from './agent.ts';
import { isPick, isRadio } from './choices.ts';
import { identifier, isTicked } from './step.ts';
import { literal } from './template.ts';
import { slugOf, titleOf, unusedName } from './wording.ts';

interface Parameter {
  name: string;
  /** As the page had it: for a file, only its name. */
  value: string;
  example: string;
  /** The steps that enter it. With none, it only identifies something, or is part of a longer text. */
  entries: Demonstrated[];
}

/** A value such as "1" or "on" recurs by chance. */
export const isDistinctive = (value: string): boolean => tidy(value).length >= 3;

/** How much more often the page had the text after the step than before it. */
export const growthOf = ({ effect }: Demonstrated, text: string): number =>
  countIn(effect?.shows ?? [], text) - countIn(effect?.hides ?? [], text);

const isBox = (step: Demonstrated): boolean => step.action.endsWith('check') && !isRadio(step);
const isChoice = (step: Demonstrated): boolean => step.action === 'select' || isPick(step);

function fieldOf(step: Demonstrated): string {
  const { target, value } = step;
  if (isRadio(step)) return slugOf((target?.row !== value && target?.row) || (target?.within ?? 'choice'));
  if (isPick(step)) return slugOf(step.heading ?? 'choice');
  return slugOf((target && titleOf({ ...target, holding: undefined, icon: undefined })) ?? '');
}

/** Whether these steps enter one thing. Two lists often offer the same answer, and two fields the same number. */
const areOne = (steps: Demonstrated[], value: string): boolean =>
  isDistinctive(value) && hasLetters(value) && steps.filter(isChoice).length <= 1;

export class Parameters {
  readonly #all: Parameter[] = [];
  readonly #used = new Set<string>();

  /** With none `named`, every value entered is a parameter, apart from those in `fixed`. */
  constructor(
    private readonly steps: Demonstrated[],
    named: Record<string, string>,
    slots: string[],
    fixed: Set<Demonstrated>,
    /** The steps that typed a search for a step's row. */
    private readonly queryFor: (step: Demonstrated) => Demonstrated[],
  ) {
    const entries = steps.filter(({ value }) => value);
    for (const [name, example] of Object.entries(named)) this.#name(name, example, entries, named);
    const isAutomatic = this.#all.length === 0;
    const rest = entries.filter(
      (step) => !this.#entered(step) && (step.action === 'upload' || (isAutomatic && !fixed.has(step))),
    );
    for (const step of rest) {
      const value = step.value as string;
      const same = this.#all.find(
        (other) => other.value === value && areOne([...other.entries, step], value),
      );
      if (same) same.entries.push(step);
      else {
        const name = unusedName(
          fieldOf(step) || 'text',
          this.#all.map(({ name }) => name),
        );
        this.#all.push({ name, value, example: value, entries: [step] });
      }
    }
    // "Book a visit for {pet}" names the value of the field "Pet name".
    for (const slot of isAutomatic ? slots.filter((name) => !this.has(name)) : []) {
      const free = this.#all.filter(({ name }) => !slots.includes(name));
      const [only, other] =
        this.#all.length === 1
          ? free
          : free.filter(({ name }) => name.split('_').includes(slot.toLowerCase()));
      if (only && !other) only.name = slot;
    }
  }

  #name(name: string, example: string, entries: Demonstrated[], named: Record<string, string>): void {
    if (!z.safeParse(identifier, name).success || !example.trim())
      throw new ShadowError(
        'USAGE',
        'a parameter needs a name such as first_name, and a value',
        'write --param NAME=VALUE',
      );
    const isNamesake = (step: Demonstrated): boolean => `_${fieldOf(step)}_`.includes(`_${slugOf(name)}_`);
    const boxes = this.steps.filter(
      (step) => isBox(step) && isNamesake(step) && isTicked(example) === (step.action === 'check'),
    );
    // No page repeats a box's "yes", so it has no value to look for.
    if (boxes.length === 1) return void this.#all.push({ name, example, value: '', entries: boxes });
    let holders = entries.filter(
      ({ action, value }) => value === (action === 'upload' ? basename(example) : example),
    );
    const isShared = Object.values(named).filter((value) => value === example).length > 1;
    const fields = new Set(holders.map(fieldOf));
    if (isShared || (fields.size > 1 && !areOne(holders, example))) {
      holders = holders.filter(isNamesake);
      if (holders.length === 0) {
        const hint = `name it after its field (${[...fields].join(', ')}), or demonstrate with a different value in each`;
        throw new ShadowError(
          'AMBIGUOUS',
          `it is not clear which field the value of ${name} belongs to`,
          hint,
        );
      }
    }
    this.#all.push({ name, example, value: holders[0]?.value ?? example, entries: holders });
  }

  #entered(step: Demonstrated): Parameter | undefined {
    return this.#all.find(({ entries }) => entries.includes(step));
  }

  isEntered(step: Demonstrated): boolean {
    return this.#entered(step) !== undefined;
  }

  has(name: string): boolean {
    return this.#all.some((parameter) => parameter.name === name);
  }

  /** What a step enters. A radio button's choice is in its target, and a box has a value only as a parameter. */
  entryAt(step: Demonstrated): string | undefined {
    const enters = /^(type|select|upload)$/.test(step.action) || (isBox(step) && this.isEntered(step));
    return enters && !step.secret ? this.#valueOf(step) : undefined;
  }

  #valueOf(step: Demonstrated): string {
    const parameter = this.#entered(step);
    if (parameter) this.#used.add(parameter.name);
    return parameter ? `{${parameter.name}}` : this.#content(step.value ?? '');
  }

  #content(text: string): string {
    return this.#bind(
      text,
      this.#all.filter(({ entries, value }) => entries.length === 0 && isDistinctive(value)),
    );
  }

  /** What the field must hold for the step, which types that text again, to lose nothing. */
  heldAt(step: Demonstrated): string | undefined {
    return step.held && !this.isEntered(step) ? this.#content(step.held) : undefined;
  }

  /** A text on the page at a step. A value that has yet to be entered counts only as the whole of it. */
  textAt(step: Demonstrated, text: string, among = this.#all, query: Demonstrated[] = []): string {
    const at = this.steps.indexOf(step);
    const known = among.filter(({ value, entries: [first] }) => {
      if (!first) return isDistinctive(value) || tidy(value) === text || /^\d+$/.test(value);
      // What was just searched for is no chance, however short.
      if (query.includes(first)) return true;
      if (first === step && step.action === 'click') return isDistinctive(value) || value === text;
      return (
        isDistinctive(value) &&
        (this.steps.indexOf(first) < at || (tidy(value) === text && step.target?.row === text))
      );
    });
    return this.#bind(
      text,
      known.map((parameter) => ({ ...parameter, value: tidy(parameter.value) })),
      this.#constants(),
    );
  }

  /** A text of the step's target. Choosing "Email" in a list does not rename the field Email. */
  targetText(step: Demonstrated, text: string): string {
    if (isPick(step) && text === step.value && this.isEntered(step)) return this.#valueOf(step);
    const query = this.queryFor(step);
    // People search in small letters, and a run finds a name in any case, though not a cell.
    const sought = query.find((each) => this.isEntered(each) && whole(each.value ?? '').test(text));
    if (sought && text === step.target?.name) return this.#valueOf(sought);
    const isField = step.action === 'type' || step.action === 'select';
    const isChance = (parameter: Parameter): boolean =>
      ((isField && !step.target?.row) || (isPick(step) && parameter.entries.some(isChoice))) &&
      this.#isUnanswered(parameter, step);
    return this.textAt(
      step,
      text,
      this.#all.filter((parameter) => !isChance(parameter)),
      query,
    );
  }

  /** Whether the text is on the page only as one of a form's choices, or as the name of its file. */
  isOffered(step: Demonstrated, text: string): boolean {
    return this.#all.some(({ value, entries }) => {
      const choice = entries.find((each) => isChoice(each) || each.action === 'upload');
      if (!choice || !text.includes(value)) return false;
      // Another list may offer it too, for as long as that is open.
      const since = this.steps.slice(this.steps.indexOf(choice), this.steps.indexOf(step));
      if (since.some(({ effect }) => effect?.loads)) return false;
      return choice.action === 'upload' || since.reduce((sum, each) => sum + growthOf(each, value), 0) <= 0;
    });
  }

  /** Whether it was entered, and the page has not shown it in return by this step. */
  #isUnanswered({ value, entries: [first] }: Parameter, step: Demonstrated): boolean {
    if (!first) return false;
    const since = this.steps.slice(this.steps.indexOf(first), this.steps.indexOf(step));
    return !since.some((each) => each.effect?.loads || growthOf(each, value) > 0);
  }

  outcome(text: string): string {
    return this.#bind(text, this.#all, this.#constants());
  }

  /** Only a whole part of the path, or a whole value of the query. */
  address(url: string): string {
    return literal(url).replace(/(?<=[^/]\/|=)[^/?&=#]+(?=$|[/?&#])/g, (part) => {
      const spells = ({ value }: Parameter): boolean =>
        [
          value,
          encodeURIComponent(value.toWellFormed()),
          encodeURIComponent(value.toWellFormed()).replaceAll('%20', '+'),
        ].includes(part);
      const found = this.#all.find(
        (each) => spells(each) && (each.entries.length === 0 || isDistinctive(each.value)),
      );
      if (found) this.#used.add(found.name);
      return found ? `{${found.name}}` : part;
    });
  }

  /** Longer values first, so that "pay rent today" is not taken for "pay rent", even if it is no parameter. */
  #bind(text: string, parameters: Parameter[], typed: Demonstrated[] = []): string {
    const [longest] = [...parameters, ...typed]
      .filter(({ value }) => value && text.includes(value) && phrase(value, '').test(text))
      .sort((one, other) => (other.value?.length ?? 0) - (one.value?.length ?? 0));
    if (!longest?.value) return literal(text).replaceAll(ANY_NUMBER, '{#}');
    if ('name' in longest) this.#used.add(longest.name);
    return text
      .split(phrase(longest.value, ''))
      .map((rest) => this.#bind(rest, parameters, typed))
      .join('name' in longest ? `{${longest.name}}` : this.#valueOf(longest));
  }

  /** What was typed as it stands, and holds a parameter's value. */
  #constants(): Demonstrated[] {
    return this.steps.filter(
      (step) =>
        step.value &&
        !isPick(step) &&
        !this.#entered(step) &&
        this.#all.some(({ value }) => value && step.value?.includes(value)),
    );
  }

  /** Call it once the steps are bound. */
  declared(): Agent['parameters'] {
    const unused = this.#all.find(({ name }) => !this.#used.has(name));
    if (unused) {
      const hint = 'give the value exactly as it was typed, or as it stood in the row';
      throw new ShadowError('NOT_FOUND', `the value of ${unused.name} is nowhere in the demonstration`, hint);
    }
    return Object.fromEntries(
      this.#all.map(({ name, example, entries }) => [
        name,
        { example, file: entries[0]?.action === 'upload' || undefined },
      ]),
    );
  }
}

/** The next run will have another order number, total and time. */
export function anyNumbers(template: string): string {
  return template.replace(new RegExp(`\\{\\{|\\{[^{}]*\\}|${NUMBER.source}`, 'g'), (found) =>
    found.startsWith('{') ? found : '{#}',
  );
}
