import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import * as z from 'zod/mini';
import { Board, revisionOf } from '../../board/board.ts';
import { findPlace } from '../../board/place.ts';
import { registeredBoards, scannedBoards, withNested } from '../../board/portfolio.ts';
import { inFlightReport, statusReport } from '../../board/report.ts';
import { type BoardView, viewOf } from '../../board/view.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import { boardLedger, openBoard, planReader, seat, where } from './input.ts';

/** With `entity`, that plan alone. With `repo`, its plan and those that it declares. */
const scope = z.strictObject({
  ...where,
  /** Its direct children are searched for plans that are not registered. */
  root: z.optional(z.string()),
  /** Leaves out what other clones hold, and so needs no network. */
  offline: z.optional(z.boolean()),
});

export const boards = operation("List every project's board, by priority.", scope, viewsOf);

export const status = operation(
  'Show what is ready, held and proven.',
  z.extend(scope, { by: z.optional(seat) }),
  async (input, context) =>
    statusReport(await viewsOf(input, context), revisionOf(await context.open()), input.by),
);

export const inFlight = operation("List every seat's claims.", scope, async (input, context) =>
  inFlightReport(await viewsOf(input, context), revisionOf(await context.open())),
);

export const shadowed = operation(
  'List the plans that `status` found and left out, and why.',
  scope,
  async (input, context) => ({
    schema: 'shadow.shadowed.v1',
    plans: (await survey({ ...input, offline: true }, context)).skipped,
  }),
);

type Scope = z.output<typeof scope>;

export interface Skipped {
  plan: string;
  entity: string;
  /** The copy that is shown in its place. Null for a file that has no rows. */
  shown: string | null;
}

async function survey(input: Scope, context: Context): Promise<{ views: BoardView[]; skipped: Skipped[] }> {
  const ledger = await boardLedger(context);
  const read = planReader(context);
  const here = resolve('.');
  const isNamed = input.repo !== undefined || input.entity !== undefined;
  const place = isNamed ? undefined : findPlace(here, context.home);
  const known = isNamed
    ? [await openBoard(input, context)]
    : [...(place ? [new Board(ledger, place)] : []), ...registeredBoards(ledger)];
  const views = new Map<string, BoardView>();
  const skipped = new Map<string, Skipped>();
  for (const boards of [known, isNamed ? [] : scannedBoards(ledger, input.root, here)]) {
    const isKnown = boards === known;
    for await (const board of input.entity === undefined ? withNested(boards, read) : boards) {
      const { path: plan, entity } = board.place;
      const shown = views.get(board.id)?.path;
      if (shown && shown !== plan) skipped.set(plan, { plan, entity, shown });
      if (shown) continue;
      const view = viewOf(board, await read(board), isKnown && !input.offline);
      // Many a PLAN.md is not Shadow's, and a project that was deleted with nothing held is over.
      const isShown = isKnown ? existsSync(dirname(view.path)) : view.rows.length > 0;
      if (isShown || view.claims.length > 0) views.set(board.id, view);
      else if (!isKnown) skipped.set(plan, { plan, entity, shown: null });
    }
  }
  return { views: [...views.values()], skipped: [...skipped.values()] };
}

async function viewsOf(input: Scope, context: Context): Promise<BoardView[]> {
  const { views } = await survey(input, context);
  const ranks = new Map<string, number>();
  for (const { project, priority } of views) ranks.set(project, Math.min(priority, ranks.get(project) ?? 5));
  return views
    .map((view) => ({ ...view, priority: ranks.get(view.project) as number }))
    .sort((one, other) => one.priority - other.priority);
}
