// Reads a JSON file of a known shape, and names what is wrong without quoting it.
import { isUtf8 } from 'node:buffer';
import * as z from 'zod/mini';
import { ShadowError } from '../../error.ts';
import { readInput } from '../../files.ts';
import { parseTypedJson } from '../../typed-json.ts';

const MAX_BYTES = 50_000_000;

export function readJson<Schema extends z.ZodMiniType>(
  path: string,
  schema: Schema,
  kind: string,
): z.output<Schema> {
  const bytes = readInput(path);
  if (bytes.length > MAX_BYTES)
    throw new ShadowError(
      'LIMIT_EXCEEDED',
      `${path} is larger than ${MAX_BYTES} bytes`,
      'teach the task in parts',
    );
  if (!isUtf8(bytes))
    throw new ShadowError('INPUT_UNREADABLE', `${path} is not saved as UTF-8`, 'save it as UTF-8');
  return shaped(parseTypedJson(new TextDecoder().decode(bytes), path), schema, `${path} is not ${kind}`);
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
