// What the board's operations share: their common inputs, and opening the board that they name.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod/mini';
import type { Board, Caller, Redact } from '../../board/board.ts';
import { boardIndex } from '../../board/board-index.ts';
import { loadPlan } from '../../board/plan/load.ts';
import type { Plan } from '../../board/plan/plan.ts';
import { boardAround, boardNamed, type PlanReader } from '../../board/portfolio.ts';
import { ShadowError } from '../../error.ts';
import { toPlainJson } from '../../ledger/capture.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { currentSession, sessionsIndex } from '../../record/index.ts';
import type { Context } from '../context.ts';

/** With neither, the repository of the current folder. */
export const where = {
  repo: z.optional(z.string().check(z.minLength(1))),
  entity: z.optional(
    z.string().check(z.regex(/^[0-9a-f]{4,64}$/, 'expected the id that `shadow status` prints')),
  ),
};

export const seat = z
  .string()
  .check(
    z.regex(
      /^(?![\s~/]|[a-z]:\\)\P{C}{1,40}(?<!\s)$/iu,
      'a seat is 1 to 40 printable characters, and not a path',
    ),
  );
export const rowId = z
  .string()
  .check(z.minLength(4, 'an id is four letters or digits, such as ~a1b2'), z.maxLength(80));
export const oneLine = z
  .string()
  .check(z.regex(/^\s*\S[^\n\r\0]*$/, 'expected one line of text'), z.maxLength(4000));

/** The tilde may be left out, since a shell would expand it. */
export function idOf(given: string): string {
  return /^~?[0-9a-z]{4}$/i.test(given) ? `~${given.slice(-4).toLowerCase()}` : given;
}

export async function boardLedger(context: Context): Promise<Ledger> {
  const ledger = await context.ledger(sessionsIndex, boardIndex);
  if (existsSync(join(context.home, 'board.json'))) {
    await (await import('../../board/legacy.ts')).importLegacyBoard(ledger, await redactorOf(context));
  }
  return ledger;
}

export async function openBoard(
  { repo = '.', entity }: { repo?: string; entity?: string },
  context: Context,
): Promise<Board> {
  const ledger = await boardLedger(context);
  const folder = resolve(repo);
  const read = planReader(context);
  return entity === undefined ? boardAround(ledger, folder, read) : boardNamed(ledger, folder, entity, read);
}

/** Reads each plan once. */
export function planReader(context: Context): PlanReader {
  const plans = new Map<string, Plan | ShadowError>();
  return async (board) => {
    const plan =
      plans.get(board.place.path) ??
      (await planOf(board, context).catch((error) => {
        if (error instanceof ShadowError) return error;
        throw error;
      }));
    plans.set(board.place.path, plan);
    return plan;
  };
}

export function planOf({ place }: Board, context: Context): Promise<Plan> {
  return loadPlan(place.path, context.home, () => redactorOf(context));
}

export async function redactorOf(context: Context): Promise<Redact> {
  const redact = await context.redactor();
  return (value) => redact(toPlainJson(value)) as typeof value;
}

/** `verb` is in the command, or in the name of the tool, that the caller's session is running. */
export async function callerOf(board: Board, by: string, verb: string, context: Context): Promise<Caller> {
  const redact = await redactorOf(context);
  if (redact(by) !== by)
    throw new ShadowError('USAGE', 'the seat looks like a secret', 'choose a plain name');
  return { seat: by, session: currentSession(board.ledger, { words: [verb, by] }), redact };
}
