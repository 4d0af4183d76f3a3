// The briefing, the resume pack and the handoff.
import * as z from 'zod/mini';
import {
  BRIEFING_INDEXES,
  type Briefing,
  brief as compose,
  type Occasion,
} from '../../memory/briefing/index.ts';
import { agentName, isAgent } from '../../memory/caller.ts';
import { LIMITS } from '../../memory/compose.ts';
import { ANYONE } from '../../memory/lessons-index.ts';
import { noteShown } from '../../memory/recall.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import { renewBriefingFiles } from './briefing-files.ts';
import { callerOf, id, limit, openMemory, projectDir } from './context.ts';

/** The lessons that bear on it come first. */
const task = z.optional(z.string().check(z.maxLength(LIMITS.content)));

export const brief = operation(
  'Give what a new session should know: held claims, where the last one stopped, warnings and the best lessons.',
  z.strictObject({ projectDir, task, resume: z.optional(z.boolean()) }),
  (input, context) => give(context, input),
);

export const handoff = operation(
  'Give what one agent needs to take over from another.',
  z.strictObject({ from: id, to: id, projectDir, task, limit }),
  ({ from, to, ...input }, context) =>
    give(context, { ...input, handoff: { from: agentName(from), to: agentName(to) } }),
);

async function give(context: Context, occasion: Occasion & { projectDir?: string }): Promise<Briefing> {
  const { ledger, project } = await openMemory(context, occasion);
  await context.ledger(...BRIEFING_INDEXES);
  const task = occasion.task && ((await context.redactor())(occasion.task) as string);
  const { handoff } = occasion;
  const caller = callerOf(context, ledger, handoff ? 'handoff' : 'brief');
  // A session that hands its work over is the one that the reader must hear of.
  const sessions = caller.session && !handoff ? [caller.session] : [];
  const briefing = compose(ledger, project, { ...occasion, task, sessions });
  const reader = isAgent(caller) ? caller : { name: ANYONE };
  noteShown(ledger, 'brief', {
    project: project.id,
    by: handoff ? { name: handoff.to } : reader,
    lessons: briefing.lessons,
  });
  await renewBriefingFiles(context);
  return briefing;
}
