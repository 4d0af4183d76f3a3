// A session a page at a time, for one that is too long to be shown whole.
import * as z from 'zod/mini';
import type { Stored } from '../../record/replay/recorded.ts';
import { KINDS, type Kind } from '../../record/replay/steps.ts';
import { operation } from '../operation.ts';
import { sessionId as id } from './sessions.ts';

const place = z.int().check(z.nonnegative());

export const replay = operation(
  "Give a session's totals, and its first failure.",
  z.strictObject({ id }),
  async ({ id }, context) =>
    (await context.store()).replay(id, ({ reel, traces, machine }) => ({
      ...reel.overview(),
      traces,
      machine,
    })),
);

export const replayPage = operation(
  "Give the page of a session's steps that holds a place.",
  z.strictObject({
    id,
    place,
    kind: z.optional(z.enum(Object.keys(KINDS) as Kind[])),
    words: z.optional(z.string()),
  }),
  async ({ id, place, ...selection }, context) =>
    (await context.store()).replay(id, ({ reel }) => reel.page(selection, place), selection.words),
);

export const replayScene = operation(
  'Give the files of a session as they stood after a step.',
  z.strictObject({ id, step: place, path: z.optional(z.string()) }),
  async ({ id, step, path }, context) =>
    (await context.store()).replay(id, ({ reel }) => reel.scene(step, path)),
);

export const replayLocate = operation(
  'Give the step that holds an event, by its leaf or its seq.',
  z.strictObject({ id, leaf: z.optional(place), seq: z.optional(place) }),
  async ({ id, leaf, seq }, context) =>
    (await context.store()).replay(id, ({ reel }) =>
      reel.locate((event) => (event as Stored).leaf === leaf || event.position === seq),
    ),
);
