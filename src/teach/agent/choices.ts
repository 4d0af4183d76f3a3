// A radio button, or an item of a list that the page draws itself, enters its own words as a value.
import { phrase } from '../page/phrases.ts';
import type { Demonstrated } from '../record/recording.ts';
import { titleOf } from './wording.ts';

export const isRadio = ({ action, target }: Demonstrated): boolean =>
  action === 'check' && target?.role === 'radio';

/** Once it has been through `withChoices`. */
export const isPick = (step: Demonstrated): boolean =>
  isRadio(step) || (step.action === 'click' && step.value !== undefined);

export const suggests = ({ action, value }: Demonstrated, name: string): boolean =>
  action === 'type' && Boolean(value) && name.toLowerCase().includes(`${value}`.toLowerCase());

/** Gives each such step its `value`, and as its `heading` the name of its list. `named` are the parameters' values. */
export function withChoices(shown: Demonstrated[], named: string[]): Demonstrated[] {
  const steps = shown.map((step) => ({ ...step }));
  for (const [at, step] of steps.entries()) {
    const [opener, name] = [
      steps.slice(0, at).findLast(({ action }) => action !== 'hover'),
      step.target?.name,
    ];
    if (isRadio(step)) step.value = name ?? step.target?.label;
    if (!name || !opener?.target || !picksFrom(opener, step, name)) continue;
    const typed = opener.action === 'type' ? opener.value : undefined;
    if (typed && typed !== name && suggests(opener, name)) {
      // The first letters of one value would not find another, but "Oslo" may find "Oslo (OSL)".
      if (named.includes(typed) || (phrase(typed).test(name) && !named.includes(name))) continue;
      opener.value = name;
    }
    // A list that is called by its present choice has another name in the next run.
    const { role, name: present = '' } = opener.target;
    if (opener.beside && opener.effect?.shows?.includes(present))
      opener.target = { role, label: opener.beside, frame: opener.target.frame };
    step.value = name;
    step.heading = (role === 'combobox' ? undefined : opener.beside) ?? titleOf(opener.target);
  }
  return steps;
}

/** An item with no role is known by what it does: it answers what was typed, or its list closes and its words stay. */
function picksFrom(
  opener: Demonstrated,
  { action, target, effect = {} }: Demonstrated,
  name: string,
): boolean {
  if (action !== 'click' || effect.url || opener.effect?.loads || isPick(opener)) return false;
  if (target?.role === 'option') return true;
  const [offered = [], { hides = [] }] = [opener.effect?.shows, effect];
  if (!/^(text|listitem)$/.test(target?.role ?? '')) return false;
  if (opener.action === 'type')
    return suggests(opener, name) && (offered.includes(name) || opener.effect?.hides !== undefined);
  if (opener.target?.role === 'combobox' && offered.includes(name)) return true;
  const others = offered.filter((line) => line !== name);
  return (
    opener.action === 'click' &&
    offered.includes(name) &&
    !hides.includes(name) &&
    others.length > 0 &&
    others.every((line) => hides.includes(line))
  );
}
