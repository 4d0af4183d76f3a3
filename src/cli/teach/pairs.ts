import { ShadowError } from '../../error.ts';

/** The values of an option such as `--set NAME=VALUE`, by name. */
export function pairsOf(flag: string, given: string[] = []): Record<string, string> {
  const pairs = new Map<string, string>();
  for (const pair of given) {
    const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (!name) throw new ShadowError('USAGE', `${flag} needs a name and a value`, `write ${flag} NAME=VALUE`);
    if (pairs.has(name)) throw new ShadowError('USAGE', `${flag} names ${name} twice`, 'give it once');
    pairs.set(name, value);
  }
  return Object.fromEntries(pairs);
}
