// Reads a JSON file of a known shape, and names what is wrong without quoting it.
import * as z from 'zod/mini';
import { ShadowError } from '../../error.ts';
import { readUtf8, statInput } from '../../files.ts';
import { parseTypedJson } from '../../typed-json.ts';

const MAX_BYTES = 50_000_000;

export function readJson<Schema extends z.ZodMiniType>(
  path: string,
  schema: Schema,
  kind: string,
): z.output<Schema> {
  if (statInput(path).size > MAX_BYTES)
    throw new ShadowError(
      'LIMIT_EXCEEDED',
      `${path} is larger than ${MAX_BYTES} bytes`,
      'teach the task in parts',
    );
  return shaped(parseTypedJson(readUtf8(path), path), schema, `${path} is not ${kind}`);
}

export function shaped<Schema extends z.ZodMiniType>(
  value: unknown,
  schema: Schema,
  complaint: string,
): z.output<Schema> {
  const parsed = z.safeParse(schema, value);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => `${path.join('.') || 'top level'}: ${message}`);
  throw new ShadowError(
    'INPUT_INVALID',
    `${complaint}: ${faults.join('; ')}`,
    'see docs/teach-agents.md for the format',
  );
}
