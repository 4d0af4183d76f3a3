// What a run needs besides its agent. All of it is checked before a browser starts.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { ShadowError } from '../../error.ts';
import type { Agent } from '../agent/agent.ts';
import { isTicked, MAX_TEXT } from '../agent/step.ts';
import { fill } from '../agent/template.ts';

/** By parameter. */
export type Values = Record<string, string>;

export function checkNames(agent: Agent, names: string[]): void {
  const unknown = names.find((name) => !Object.hasOwn(agent.parameters, name));
  if (unknown === undefined) return;
  const known = Object.keys(agent.parameters).join(', ');
  const hint = known ? `choose from ${known}` : 'name one with `shadow teach synthesize --param`';
  throw new ShadowError('USAGE', `${agent.name} has no parameter "${unknown}"`, hint);
}

/** The values of one task must not be sent with those of the demonstration. */
export function checkComplete(agent: Agent, given: Values): void {
  checkNames(agent, Object.keys(given));
  const missing = Object.keys(agent.parameters).filter((name) => !Object.hasOwn(given, name));
  if (missing.length === 0) return;
  throw new ShadowError('USAGE', `${agent.name} needs ${missing.join(', ')}`, 'give each parameter a value');
}

/** Every parameter's value, which is its example unless it is given. Files are looked for from `folder`. */
export function valuesFor(agent: Agent, given: Values, folder = '.'): Values {
  checkNames(agent, Object.keys(given));
  const entries = Object.entries(agent.parameters).map(([name, { example, file }]) => {
    const value = Object.hasOwn(given, name) ? (given[name] as string) : example;
    if (value.length > MAX_TEXT) {
      throw new ShadowError('LIMIT_EXCEEDED', `${name} has more than ${MAX_TEXT} characters`, 'shorten it');
    }
    if (!file) return [name, value];
    const path = resolve(folder, value);
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) return [name, path];
    throw new ShadowError(
      'INPUT_UNREADABLE',
      `${name} is a file to upload, and ${path} is none`,
      'check the path',
    );
  });
  const values = Object.fromEntries(entries);
  checkBoxes(agent, values);
  return values;
}

function checkBoxes({ steps }: Agent, values: Values): void {
  for (const { action, value = '' } of steps) {
    if (action.endsWith('check') && isTicked(fill(value, values)) === undefined)
      throw new ShadowError(
        'INPUT_INVALID',
        `${value} does not say whether to check a box`,
        'write yes or no',
      );
  }
}

export function secretsFor({ name, secrets }: Agent): Values {
  const missing = secrets.filter((secret) => !process.env[secret]);
  if (missing.length === 0)
    return Object.fromEntries(secrets.map((secret) => [secret, `${process.env[secret]}`]));
  throw new ShadowError(
    'INPUT_INVALID',
    `${name} types a secret that is not in the environment: ${missing.join(', ')}`,
    'set each as an environment variable',
  );
}
