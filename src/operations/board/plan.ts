import { dirname, resolve } from 'node:path';
import * as z from 'zod/mini';
import { addRow, createPlan } from '../../board/authoring.ts';
import { Board } from '../../board/board.ts';
import { mergePlans } from '../../board/merge.ts';
import { findPlace, type Place } from '../../board/place.ts';
import { decode, readPlanBytes } from '../../board/plan/file.ts';
import { parsePlan } from '../../board/plan/parse.ts';
import { describeFinding, type Plan, spell } from '../../board/plan/plan.ts';
import { withNested } from '../../board/portfolio.ts';
import { checkPrograms } from '../../board/programs.ts';
import { Standing } from '../../board/standing.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import {
  boardLedger,
  idOf,
  oneLine,
  openBoard,
  planOf,
  planReader,
  redactorOf,
  rowId,
  where,
} from './input.ts';

export const init = operation(
  'Write a starter plan.',
  z.strictObject({ ...where, private: z.optional(z.boolean()) }),
  async ({ repo = '.', private: isPrivate = false }, context) => {
    const ledger = await boardLedger(context);
    const board = new Board(ledger, createPlan(resolve(repo), context.home, isPrivate));
    await register(board, context);
    return { path: board.place.path, entity: board.place.entity, private: isPrivate };
  },
);

export const add = operation(
  'Add a row to the plan.',
  z.strictObject({
    ...where,
    text: oneLine,
    /** With no kind before it, a command. */
    proof: oneLine,
    needs: z.optional(z.array(rowId)),
    milestone: z.optional(oneLine),
    dod: z.optional(z.boolean()),
  }),
  async ({ repo, entity, needs, ...row }, context) => {
    const board = await openBoard({ repo, entity }, context);
    const { id, text, proof, line, milestone } = addRow(board, { ...row, needs: needs?.map(idOf) });
    const { rows, findings } = await register(board, context);
    const first = rows.find((sibling) => sibling.milestone === milestone)?.line;
    const warnings = findings
      .filter((finding) => finding.line === (finding.check === 'DOD-COUNT' ? first : line))
      .map(describeFinding);
    return { id, row: id, text, proof: spell(proof), path: board.place.path, line, warnings };
  },
);

export const priority = operation(
  "Set a project's rank, from 1, which sorts first, to 5.",
  z.strictObject({ ...where, value: z.int().check(z.minimum(1), z.maximum(5)) }),
  async ({ value, ...input }, context) => {
    const board = await openBoard(input, context);
    const plan = await planOf(board, context);
    const facts = { project: board.projectOf(plan), priority: value };
    board.write(plan, await redactorOf(context), (append) => append({ type: 'board.priority', facts }));
    return facts;
  },
);

export const lint = operation(
  'Check plans, and name each fault by its line.',
  z.strictObject({ ...where, files: z.optional(z.array(z.string())) }),
  async ({ files = [], ...input }, context) => {
    const named = new Map<string, Place>();
    const boards = files.length === 0 ? [await openBoard(input, context)] : [];
    for await (const { place } of withNested(boards, planReader(context))) named.set(place.path, place);
    const results = [];
    for (const file of [...named.keys(), ...files]) {
      const path = resolve(file);
      const plan = parsePlan(decode(readPlanBytes(path)));
      const place = named.get(file) ?? findPlace(resolve(input.repo ?? dirname(path)), context.home);
      const isOwn = place?.path === path;
      const mayBeMet = isOwn && plan.findings.some(({ check }) => check === 'NEEDS-DANGLE');
      const own = mayBeMet
        ? new Standing(new Board(await boardLedger(context), place), plan).findings()
        : plan.findings;
      const folder = (isOwn ? place.isPrivate && place.repository?.root : input.repo) || dirname(path);
      results.push({
        file,
        findings: [...own, ...checkPrograms(plan, resolve(folder))].sort(
          (one, other) => one.line - other.line,
        ),
      });
    }
    return {
      ok: results.every(({ findings }) => findings.every(({ severity }) => severity !== 'blocking')),
      files: results,
    };
  },
);

export const mergePlan = operation(
  "Merge two branches' acceptances, as Git's merge driver.",
  z.strictObject({ base: z.string(), ours: z.string(), theirs: z.string() }),
  ({ base, ours, theirs }) => ({ merged: mergePlans(base, ours, theirs) }),
);

async function register(board: Board, context: Context): Promise<Plan> {
  const plan = await planOf(board, context);
  return board.write(plan, await redactorOf(context), () => plan);
}
