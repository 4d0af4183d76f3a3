import { dirname } from 'node:path';
import * as z from 'zod/mini';
import { claimsOf, requireClaim } from '../../board/claims.ts';
import { packetOf } from '../../board/packet.ts';
import { pinData } from '../../board/pins.ts';
import { spell } from '../../board/plan/plan.ts';
import { refusal, Standing } from '../../board/standing.ts';
import { throwRow } from '../../board/throw.ts';
import { ShadowError } from '../../error.ts';
import { operation } from '../operation.ts';
import { callerOf, idOf, openBoard, planOf, rowId, seat, where } from './input.ts';

export const claim = operation(
  'Claim a row, or the next that is ready.',
  z.strictObject({
    ...where,
    by: seat,
    row: z.optional(rowId),
    next: z.optional(z.boolean()),
    /** Such as `30m`. */
    lease: z.optional(z.string()),
    adoptExpired: z.optional(z.boolean()),
  }),
  async ({ by, row: named, next = false, lease, adoptExpired, ...input }, context) => {
    if (next === (named !== undefined)) {
      throw new ShadowError('USAGE', 'name one row, or ask for the next', "give --task '~id' or --next");
    }
    const board = await openBoard(input, context);
    const plan = await planOf(board, context);
    const caller = await callerOf(board, by, 'throw', context);
    const { row, claim, outcome, pushed } = throwRow(board, plan, caller, {
      row: named && idOf(named),
      lease,
      adoptExpired,
    });
    return {
      outcome,
      entity: board.place.entity,
      project: board.projectOf(plan),
      row: row.id,
      text: row.text,
      proof: spell(row.proof),
      owner: by,
      session: caller.session ?? null,
      claimedAt: claim.claimedAt,
      returnBy: claim.returnBy,
      origin: pushed ?? null,
      packet: packetOf(board, plan, row, by),
    };
  },
);

export const amp = operation(
  "Give again the work packet of a seat's row.",
  z.strictObject({
    ...where,
    by: seat,
    row: z.optional(rowId),
    /** The plan's file, in place of `repo`. */
    plan: z.optional(z.string()),
    maxChars: z.optional(z.int().check(z.minimum(200))),
  }),
  async ({ by, row: named, plan: file, maxChars, ...input }, context) => {
    const board = await openBoard(file ? { repo: dirname(file) } : input, context);
    const plan = await planOf(board, context);
    const caller = await callerOf(board, by, 'amp', context);
    const id = named ? idOf(named) : [...claimsOf(board).values()].find(({ owner }) => owner === by)?.row;
    if (!id)
      throw refusal(`${by} holds no row of ${board.place.path}`, 'take one with `shadow throw --next`');
    const row = new Standing(board, plan).require(id);
    const { session, redact } = caller;
    // A successor's activity renews the lease from here on.
    if (session && !requireClaim(board, row.id, by).sessions.includes(session)) {
      const facts = { row: row.id, seat: by, session };
      board.write(plan, redact, (append) =>
        append({ type: 'board.renew', facts, data: pinData(plan, row, redact) }),
      );
    }
    const { returnBy } = requireClaim(board, row.id, by);
    return {
      entity: board.place.entity,
      row: row.id,
      owner: by,
      returnBy,
      packet: packetOf(board, plan, row, by, maxChars),
    };
  },
);
