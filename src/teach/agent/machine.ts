// An agent's steps as a chain of states, labelled as zu-shadow labels them.
import type { Agent, Step } from './agent.ts';
import { titleOf } from './wording.ts';

const PRICE = /\s*\p{Sc}\s?\d[\d.,]*/gu;

export function machineOf(steps: Step[]): Agent['machine'] {
  const labels = steps.map(({ action, target, key, as }) => {
    const name = (key ?? as ?? (target && (titleOf(target) ?? target.row ?? target.role)))?.replace(
      PRICE,
      '',
    );
    return name ? `${action}:${name.trim().slice(0, 50)}` : action;
  });
  const chain = ['navigate', ...labels, 'done'];
  const states = ['start', ...chain.slice(1).map((_, at) => `s${at + 1}`), 'goal'];
  const edges = chain.map((label, at) => ({
    src: states[at] as string,
    dst: states[at + 1] as string,
    label,
  }));
  return { states, initial: 'start', accepting: ['goal'], edges };
}
