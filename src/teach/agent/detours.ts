// What a person did on the way, that is no part of the task.
import { TURNS } from '../page/phrases.ts';
import type { Demonstrated } from '../record/recording.ts';
import { isEntry } from './entries.ts';
import { growthOf } from './parameters.ts';

const isIdle = ({ effect, dialogs }: Demonstrated): boolean => !effect?.loads && !effect?.writes && !dialogs;
const haveOneTarget = (one: Demonstrated, other?: Demonstrated): boolean =>
  JSON.stringify([one.target, one.tab]) === JSON.stringify([other?.target, other?.tab]);

/** Presses that a form refused, and that were made again once it was corrected. */
export function stumblesIn(steps: Demonstrated[]): Map<Demonstrated, Demonstrated> {
  const found = new Map<Demonstrated, Demonstrated>();
  for (const [at, step] of steps.entries()) {
    const { complains, writes, loads, hides, shows = [] } = step.effect ?? {};
    if (step.action !== 'click' || step.target?.role !== 'button') continue;
    const later = steps.slice(at + 1);
    const retry = later.find((each) => haveOneTarget(step, each) && each.action === 'click');
    const between = later.slice(0, later.indexOf(retry as Demonstrated));
    if (!retry || !between.some(isEntry) || between.some(({ effect }) => effect?.loads || effect?.writes))
      continue;
    // A form that shows more fields has refused nothing.
    if (between.some(({ target }) => shows.includes(target?.name ?? ''))) continue;
    // Without a mark of error: it sent nothing, the retry did, and all that it brought has gone since.
    const hasGone = (line: string): boolean => [...between, retry].some((each) => growthOf(each, line) < 0);
    const isMute = !writes && !loads && !hides && retry.effect?.writes && shows.every(hasGone);
    if (isMute || (complains && (shows.length === 0 || shows.some(hasGone)))) found.set(step, retry);
  }
  return found;
}

/** Whether the person came back to the field, having only filled in others that owe nothing to it. */
function isRetyped(step: Demonstrated, later: Demonstrated[]): boolean {
  const again = later.findIndex((each) => each.action === 'type' && haveOneTarget(step, each));
  if (step.action !== 'type' || again < 0 || step.matches || later[again]?.matches) return false;
  const { shows = [], hides, complains } = step.effect ?? {};
  // A filter takes rows away, and a list of tags takes the value.
  if (hides && !complains) return false;
  return [step, ...later.slice(0, again)].every(
    (each) =>
      isEntry(each) &&
      isIdle(each) &&
      !shows.includes(each.target?.name ?? '') &&
      (!step.value || growthOf(each, step.value) <= 0),
  );
}

/** Leaves out stumbles, what only moved the focus, and typing that was typed over. A "why" passes to the next step. */
export function essential(steps: Demonstrated[], stumbles: Map<Demonstrated, Demonstrated>): Demonstrated[] {
  const isCorrected = (step: Demonstrated, at: number): boolean =>
    [...stumbles].some(([stumble, retry]) => {
      const [from, to] = [steps.indexOf(stumble), steps.indexOf(retry)];
      const isInForm =
        at < from && !steps.slice(at, from).some(({ effect }) => effect?.loads || effect?.writes);
      return (
        isInForm &&
        steps.slice(from, to).some((each) => each.action === step.action && haveOneTarget(step, each))
      );
    });
  const kept: Demonstrated[] = [];
  for (const [at, step] of [...steps.entries()].reverse()) {
    const [next] = kept;
    const isTypedOver =
      next?.action === 'type' && haveOneTarget(step, next) && /^(click|double_click|type)$/.test(step.action);
    const onlyFocuses =
      /^(Shift\+)?Tab$/.test(step.key ?? '') &&
      next?.target &&
      (isEntry(next) || next.action === 'press') &&
      !step.effect?.shows;
    const isMistake =
      stumbles.has(step) ||
      isRetyped(step, kept) ||
      (/^(type|select)$/.test(step.action) && isCorrected(step, at));
    if (!next || !(isMistake || (isIdle(step) && (onlyFocuses || isTypedOver)))) kept.unshift(step);
    else if (step.intent) next.intent = [step.intent, next.intent ?? []].flat().join(' ');
  }
  return kept;
}

/** Arrow keys in a list that does not say which of its items they have come to, and no click on one. */
export function countsSuggestions(steps: Demonstrated[], at: number): boolean {
  const [typing, after] = [
    steps[at - 1],
    steps.slice(at).find(({ key }) => !/^Arrow(Up|Down)$/.test(key ?? '')),
  ];
  return (
    typing?.action === 'type' &&
    Boolean(typing.effect?.shows) &&
    after !== steps[at] &&
    after?.action !== 'click'
  );
}

/** Clicks on Next that led to a row become that step's `pager`, since another row is on another page. */
export function withPagers(steps: Demonstrated[]): Demonstrated[] {
  const kept: Demonstrated[] = [];
  for (const step of steps) {
    const turns = kept.slice(kept.findLastIndex((each) => !turnsPageFor(step, each)) + 1);
    const last = turns.at(-1);
    const texts = [step.target?.name ?? [], step.cells?.map(({ row }) => row) ?? []].flat();
    const isFound = last && step.cells?.length && texts.some((text) => growthOf(last, text) > 0);
    if (isFound) kept.splice(-turns.length);
    const intent = [...turns, step].flatMap((each) => each.intent ?? []).join(' ') || undefined;
    kept.push(isFound ? { ...step, pager: last.target, intent } : step);
  }
  return kept;
}

/** A form in several parts has a Next too, but there the table's heading, or its buttons, come with the click. */
function turnsPageFor({ action, target, heading, tab }: Demonstrated, turn: Demonstrated): boolean {
  // A form too may put each field in a row.
  const own = !/^(type|select)$/.test(action) && target?.row && target.name;
  const [name, fixture] = [turn.target?.name, target?.column ?? heading ?? own];
  if (turn.action !== 'click' || turn.tab !== tab || turn.effect?.writes || turn.dialogs) return false;
  return Boolean(name && TURNS.next.test(name) && fixture && growthOf(turn, fixture) <= 0);
}
