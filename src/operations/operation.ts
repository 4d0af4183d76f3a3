// An operation is written once. The command, the library, HTTP and MCP are tables over the same ones.
import { en } from 'zod/locales';
import * as z from 'zod/mini';
import { ShadowError } from '../error.ts';
import { explainFileError } from '../files.ts';
import { ledgerPath } from '../ledger/keys/files.ts';
import { explainSqlite } from '../ledger/sqlite.ts';
import type { Context } from './context.ts';
import { checkOutput } from './output.ts';

z.config(en());

export interface Operation<Input = never, Output = unknown> {
  /** One short sentence: over MCP it costs the user's context. */
  readonly summary: string;
  readonly input: z.ZodMiniType;
  /** Checks its input, whichever way that came in. */
  run(input: Input, context: Context): Promise<Output>;
}

export function operation<Schema extends z.ZodMiniType, Output>(
  summary: string,
  input: Schema,
  handle: (input: z.output<Schema>, context: Context) => Output | Promise<Output>,
): Operation<z.input<Schema>, Output> {
  async function run(given: unknown, context: Context): Promise<Output> {
    try {
      const parsed = parseInput(input, given ?? {});
      checkOutput(parsed, context.home);
      return await handle(parsed, context);
    } catch (error) {
      throw explainSqlite(explainFileError(error), ledgerPath(context.home));
    }
  }
  return { summary, input, run };
}

export function parseInput<Schema extends z.ZodMiniType>(schema: Schema, given: unknown): z.output<Schema> {
  const parsed = z.safeParse(schema, given, { error: inPlainWords });
  if (parsed.success) return parsed.data;
  const causes = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  throw new ShadowError('USAGE', causes.join('; '), 'correct the input and try again');
}

/** The commonest slips. Zod words the rest. */
function inPlainWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'it is missing';
  if (issue.input === '') return 'it is empty';
  if (Number.isNaN(issue.input)) return 'it is not a number';
  if (issue.code === 'invalid_value') return `choose from ${issue.values.join(', ')}`;
  if (issue.code === 'too_small')
    return boundOf(issue, issue.inclusive ? 'at least' : 'more than', issue.minimum);
  return issue.code === 'too_big'
    ? boundOf(issue, issue.inclusive ? 'at most' : 'less than', issue.maximum)
    : undefined;
}

function boundOf(
  { input }: z.core.$ZodRawIssue,
  relation: string,
  bound: number | bigint,
): string | undefined {
  if (typeof input === 'number') return `it must be ${relation} ${bound}`;
  return typeof input === 'string' ? `it must have ${relation} ${bound} characters` : undefined;
}
