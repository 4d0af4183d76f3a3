// Writing and withdrawing lessons.
import * as z from 'zod/mini';
import { agentName } from '../../memory/caller.ts';
import { compose } from '../../memory/compose.ts';
import { writeMemory } from '../../memory/indexes.ts';
import { retract as withdraw, remember as write } from '../../memory/remember.ts';
import { cite } from '../../memory/sources/cite.ts';
import { sessionsIndex } from '../../record/sessions-index.ts';
import { MARKER } from '../../redact/spans.ts';
import { operation } from '../operation.ts';
import { renewBriefingFiles } from './briefing-files.ts';
import { callerOf, id, LESSON, label, openMemory, reason, writeLessons } from './context.ts';

export const remember = operation(
  'Save a lesson for every agent that works in this project.',
  z.strictObject({
    ...LESSON,
    /** Who learned it, where the way in does not say. */
    agent: label,
    /** The id of the lesson that this one replaces. */
    supersedes: z.optional(id),
  }),
  async (input, context) => {
    const memory = await openMemory(context, input);
    const { ledger, project, checker } = memory;
    if (input.sources?.some((source) => source.includes('event:'))) await context.ledger(sessionsIndex);
    const redact = await context.redactor();
    const { importance, supersedes, agent } = input;
    const by = callerOf(
      context,
      ledger,
      supersedes && context.caller.id === 'mcp' ? 'supersede' : 'remember',
    );
    if (agent) by.name = agentName(redact(agent) as string);
    const written = ledger.read(() =>
      compose(input, project, redact, (source) => cite(ledger, project, source, context.caller)),
    );
    const result = writeLessons(memory, (writer) =>
      write(writer, { written, project, by, importance, supersedes }, checker),
    );
    await renewBriefingFiles(context);
    return { ...result, redacted: written.content.includes(MARKER) && !input.content.includes(MARKER) };
  },
);

export const retract = operation(
  'Hide a wrong lesson from recall, briefings and exports. Its history stays.',
  z.strictObject({ id, reason }),
  async ({ id, reason }, context) => {
    const { ledger } = await openMemory(context);
    const why = reason && ((await context.redactor())(reason.toWellFormed()) as string);
    const by = callerOf(context, ledger, 'retract');
    const result = writeMemory(ledger, (writer) => withdraw(writer, id, by, why));
    await renewBriefingFiles(context);
    return result;
  },
);
