// Fills an agent in for one run.
import { resolve } from 'node:path';
import type { Agent, Step } from '../agent/agent.ts';
import { isTicked } from '../agent/step.ts';
import { fill, mapStrings } from '../agent/template.ts';
import type { PerformOptions } from './perform.ts';

export interface Prepared {
  url: string;
  /** With every value in place, secrets too. */
  steps: Step[];
  outcome?: string;
  secrets: string[];
}

export function prepare(agent: Agent, { values = {}, secrets = {}, url }: PerformOptions): Prepared {
  const all = Object.fromEntries(
    Object.entries(agent.parameters).map(([name, { example }]) => [name, values[name] ?? example]),
  );
  const addressOf = (template: string): string =>
    fill(template, all, (value) => encodeURIComponent(value.toWellFormed()));
  const start = addressOf(agent.url);
  const steps = agent.steps.map((template) => {
    const step = mapStrings(template, (text) => fill(text, all));
    if (template.url) step.url = moved(addressOf(template.url), start, url);
    if (step.secret) step.value = secrets[step.secret];
    if (step.action === 'upload') step.value = resolve(step.value as string);
    if (step.action.endsWith('check') && step.value !== undefined)
      step.action = isTicked(step.value) ? 'check' : 'uncheck';
    return step;
  });
  const { outcome } = agent.invariants;
  return {
    url: url ?? start,
    steps,
    outcome: outcome && fill(outcome, all),
    secrets: agent.secrets.map((name) => secrets[name] as string),
  };
}

/** An address under the demonstrated start moves under the new one; another on that site changes only its origin. */
export function moved(address: string, from: string, to: string | undefined): string {
  if (to === undefined || URL.parse(address)?.origin !== new URL(from).origin) return address;
  if (address === from) return to;
  const [folder, newFolder] = [new URL('.', from), new URL('.', to)];
  const { href, origin } = new URL(address);
  return folder.pathname !== '/' && href.startsWith(folder.href) && newFolder.pathname !== '/'
    ? newFolder.href + href.slice(folder.href.length)
    : newFolder.origin + href.slice(origin.length);
}
