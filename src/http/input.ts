// Gathers an operation's input from a request: only the members that its route lists.
import { asObject, isObject } from '../json.ts';
import { named, refuseRepeats } from '../typed-json.ts';
import { parseJson } from './body.ts';
import { Refused } from './failure.ts';
import type { Described } from './route.ts';

export function queryOf({ query = [], schema }: Described, url: string): Record<string, unknown> {
  const input: Record<string, unknown> = {};
  for (const [name, text] of new URL(url).searchParams) {
    if (!query.includes(name) || name in input) {
      const hint = query.length > 0 ? `it takes ${query.join(', ')}, each once` : 'it takes none';
      throw new Refused(400, 'USAGE', 'the query has a parameter that this route does not take', hint);
    }
    input[name] = typed(text, schema.properties?.[name]?.type);
  }
  return input;
}

/** What does not fit stays text, for the operation to refuse by name. */
function typed(text: string, type: string | undefined): unknown {
  if (type === 'array') return text.split(',');
  if (type === 'boolean' && /^(true|false)$/.test(text)) return text === 'true';
  return (type === 'integer' || type === 'number') && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
}

export function jsonOf({ body: names = [], strict }: Described, bytes: Buffer): unknown {
  const body = parseJson(bytes);
  if (!strict) return body;
  refuseRepeats(new TextDecoder().decode(bytes), 'the body');
  const taken = [...names, ...strict.ignored];
  const strays = Object.keys(asObject(body)).filter((name) => !taken.includes(name));
  if (strays.length === 0) return body;
  const cause = `the body has members that this route does not take${named(...strays.slice(0, 10))}`;
  throw new Refused(400, 'INPUT_INVALID', cause, `send {${names.join(', ')}}, with every field inside those`);
}

export function membersOf({ body: names }: Described, body: unknown): Record<string, unknown> {
  if (names && !isObject(body)) {
    throw new Refused(400, 'INPUT_INVALID', 'the body is not a JSON object', `send {${names.join(', ')}}`);
  }
  return Object.fromEntries((names ?? []).map((name) => [name, asObject(body)[name]]));
}
