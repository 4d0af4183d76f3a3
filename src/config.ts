// SHADOW_HOME/config.json. It is checked by hand, because the hook cannot afford a schema library.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, ShadowError } from './error.ts';
import { readUtf8 } from './files.ts';
import { isObject, type Json } from './json.ts';

export interface Config {
  /** The user's own patterns, in RE2 syntax. */
  redact: string[];
  /** Keeps each payload's hash and drops its text. */
  hashesOnly: boolean;
  guard: 'default' | 'strict';
  /** Whose shared lessons are taken: every machine's, or only those that `shadow keys trust` named. */
  teamLessons: 'all' | 'trusted';
}

const DEFAULT_CONFIG: Config = { redact: [], hashesOnly: false, guard: 'default', teamLessons: 'all' };

const RULES: Record<keyof Config, [expected: string, holds: (value: Json) => boolean]> = {
  redact: [
    'a list of patterns',
    (value) => Array.isArray(value) && value.every((item) => typeof item === 'string'),
  ],
  hashesOnly: ['true or false', (value) => typeof value === 'boolean'],
  guard: ['"default" or "strict"', (value) => value === 'default' || value === 'strict'],
  teamLessons: ['"all" or "trusted"', (value) => value === 'all' || value === 'trusted'],
};

/** A misspelt name is refused, since ignoring it could record what the user meant to keep out. */
export function readConfig(home: string): Config {
  const path = join(home, 'config.json');
  if (!existsSync(path)) return DEFAULT_CONFIG;
  const invalid = (cause: string): ShadowError =>
    new ShadowError('CONFIG_INVALID', `${path} ${cause}`, 'correct the file; until then nothing is recorded');

  const text = readUtf8(path, 'CONFIG_INVALID');
  let given: unknown;
  try {
    given = JSON.parse(text.trim() || '{}');
  } catch (error) {
    // V8 quotes the text around the fault, and a pattern may itself be a secret.
    throw invalid(`is not JSON: ${messageOf(error).replace(/, (\.\.\.)?".*/s, '')}`);
  }
  if (!isObject(given)) throw invalid('must hold an object');
  for (const [name, value] of Object.entries(given)) {
    if (!Object.hasOwn(RULES, name)) {
      throw invalid(`has the unknown setting "${name}"; the settings are ${Object.keys(RULES).join(', ')}`);
    }
    const [expected, holds] = RULES[name as keyof Config];
    if (!holds(value)) throw invalid(`must give "${name}" as ${expected}`);
  }
  return { ...DEFAULT_CONFIG, ...given };
}
