// Steps and targets in words, for people.
import { ANY_NUMBER } from '../page/phrases.ts';
import type { Step } from './agent.ts';
import type { Target } from './step.ts';

export const readable = (text: string): string => text.replaceAll(ANY_NUMBER, '#');

export function titleOf({ name, label, placeholder, holding, icon }: Target): string | undefined {
  return name ?? label ?? placeholder ?? holding ?? icon;
}

export function targetInWords(target: Target): string {
  const { role, holding, row, within, frame } = target;
  const title = titleOf(target);
  const parts = {
    '': title,
    'holding ': holding === title ? undefined : holding,
    'in row ': row,
    'under ': within,
    'in frame ': frame?.join(' > '),
  };
  const said = Object.entries(parts).flatMap(([lead, text]) =>
    text === undefined ? [] : `${lead}"${text}"`,
  );
  return readable([role, ...said].join(' '));
}

/** It leaves out what is typed. */
export function stepInWords({
  action,
  target,
  key,
  url,
  pager,
}: Pick<Step, 'action' | 'target' | 'key' | 'url' | 'pager'>): string {
  const verb =
    { type: 'type in', select: 'select in', navigate: 'go to' }[action as string] ?? action.replace('_', '-');
  return [verb, key, url, key && target && 'on', target && targetInWords(target), pager && 'on any page']
    .filter(Boolean)
    .join(' ');
}

/** "Pet's name *" becomes `pet_s_name`. Whole words only, and it begins with a letter. */
export function slugOf(text: string): string {
  const slug = (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join('_').replace(/^[\p{N}_]+/u, '');
  return slug.length <= 40
    ? slug
    : slug
        .slice(0, 41)
        .replace(/_[^_]*$/, '')
        .toWellFormed();
}

export function unusedName(name: string, taken: string[]): string {
  let unused = name;
  for (let count = 2; taken.includes(unused); count++) unused = `${name}_${count}`;
  return unused;
}
