// What a command is: help text, and a handler that calls operations and words their result.
import type { Context } from '../operations/context.ts';
import type { Operations } from '../operations/index.ts';

export interface Command {
  /** The name, with any parent before it and commander's argument syntax after it: `keys show`, `show <id>`. */
  usage: string;
  summary: string;
  example: string;
  /** The environment variables that it reads, with their meanings. */
  variables?: Record<string, string>;
  /** By commander's flag syntax. Every command also has --json. */
  options?: Record<string, string>;
  /** The options that may be repeated, whose values are lists. */
  lists?: string[];
  /** Its arguments are free text, so one that begins with a dash is not an unknown option. */
  takesAnyText?: boolean;
  /** It runs when its parent is named alone. */
  isDefault?: boolean;
  load(): Promise<Handler>;
}

export interface Invocation<Options> {
  args: string[];
  options: Options & { json?: boolean };
  shadow: Operations;
  context: Context;
}

export interface Outcome {
  /** What --json prints. Bytes are JSON already. */
  data: unknown;
  /** What people read. Recorded text must pass through `oneLine` or `printable` first. */
  text(): string;
  exitCode?: number;
  /** Sends `text` to stderr. */
  isFailure?: boolean;
}

export type Handler<Options = never> = (invocation: Invocation<Options>) => Promise<Outcome>;

export const DATABASE = { '--database <url>': "the team's PostgreSQL (default: SHADOW_DATABASE_URL)" };

export const DECLINED: Outcome = {
  data: { ok: false, reason: 'declined' },
  text: () => 'Nothing was changed.',
  exitCode: 1,
};
