// Fills an agent in for one run, and refuses before any browser is touched.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { ShadowError } from '../../error.ts';
import type { Agent, Step } from '../agent/agent.ts';
import { isWebAddress } from '../agent/step.ts';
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
  const known = Object.keys(agent.parameters);
  const unknown = Object.keys(values).find((name) => !known.includes(name));
  if (unknown)
    throw usage(`the agent has no parameter ${unknown}`, `its parameters are: ${known.join(', ') || 'none'}`);
  const unset = agent.secrets.filter((name) => !secrets[name]);
  if (unset.length > 0)
    throw usage(`${unset.join(' and ')} is not set`, 'put the secret in that environment variable');
  if (url !== undefined && !isWebAddress(url))
    throw usage('the URL is not an http or https address', 'give a whole URL');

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
    if (step.action === 'upload') step.value = existingFile(step.value as string);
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

function existingFile(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) return resolve(path);
  throw new ShadowError(
    'INPUT_UNREADABLE',
    `there is no file ${path} to upload`,
    'set its parameter to the path of a file',
  );
}

const usage = (cause: string, hint: string): ShadowError => new ShadowError('USAGE', cause, hint);
