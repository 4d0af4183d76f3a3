// Drafts, from writing or proposing one to committing it.
import * as z from 'zod/mini';
import type { Writer } from '../../ledger/writer.ts';
import { agentName, type Caller } from '../../memory/caller.ts';
import { compose, digestOf } from '../../memory/compose.ts';
import { type Draft, findDraft, isOpen, listDrafts } from '../../memory/drafts.ts';
import { writeMemory } from '../../memory/indexes.ts';
import { findProposals } from '../../memory/proposals.ts';
import { addDraft, approve, commit, reject } from '../../memory/review.ts';
import { cite } from '../../memory/sources/cite.ts';
import type { CheckedSource } from '../../memory/sources/source.ts';
import { sessionsIndex } from '../../record/sessions-index.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import { renewBriefingFiles } from './briefing-files.ts';
import {
  callerOf,
  id,
  LESSON,
  label,
  type Memory,
  openMemory,
  reason,
  SCOPE,
  writeLessons,
} from './context.ts';

export interface DraftView extends Omit<Draft, 'written' | 'leaves' | 'by'> {
  content: string;
  category: string | null;
  tags: string[];
  sources: CheckedSource[];
}

export const draft = operation(
  'Write a lesson that stays out of recall until it is approved and committed.',
  z.strictObject({
    ...LESSON,
    mode: z.optional(z.enum(['user', 'agent', 'dual'])),
    /** The name of the one token that may approve as an agent. */
    approver: label,
  }),
  async ({ mode, approver, importance, ...given }, context) => {
    const memory = await openMemory(context, given);
    const { ledger, project } = memory;
    await context.ledger(sessionsIndex);
    const redact = await context.redactor();
    const written = ledger.read(() =>
      compose(given, project, redact, (source) => cite(ledger, project, source, context.caller)),
    );
    const entry = { written, project, importance, by: callerOf(context, ledger, 'draft') };
    const terms = { mode, approver: approver ? agentName(redact(approver) as string) : undefined };
    return change(memory, (writer) => addDraft(writer, entry, terms) as string);
  },
);

export const drafts = operation(
  "List drafts, newest first, with those that this project's latest sessions suggest.",
  z.strictObject({
    ...SCOPE,
    /** With those that were committed or rejected. */
    history: z.optional(z.boolean()),
  }),
  async ({ history, ...asked }, context) => {
    const memory = await openMemory(context, asked);
    await propose(context, memory);
    return memory.ledger.read(() =>
      listDrafts(memory.ledger, memory.filter.projects)
        .filter((found) => history || isOpen(found))
        .map((found) => viewOf(memory, found)),
    );
  },
);

export const showDraft = operation('Give one draft.', z.strictObject({ id }), async ({ id }, context) => {
  const memory = await openMemory(context);
  return memory.ledger.read(() => viewOf(memory, findDraft(memory.ledger, id)));
});

export const approveDraft = operation(
  'Approve a draft: as the user from a terminal or the dashboard, and otherwise as an agent.',
  z.strictObject({ id, hash: z.optional(z.string()) }),
  async ({ id, hash }, context) => {
    const memory = await openMemory(context);
    const by = callerOf(context, memory.ledger, 'approve');
    return change(memory, (writer) => approve(writer, id, by, hash));
  },
);

export const rejectDraft = operation(
  'Reject a draft for good.',
  z.strictObject({ id, reason }),
  async ({ id, reason }, context) => {
    const memory = await openMemory(context);
    const why = reason && ((await context.redactor())(reason.toWellFormed()) as string);
    const by = callerOf(context, memory.ledger, 'reject');
    return change(memory, (writer) => reject(writer, id, by, why));
  },
);

export const commitDraft = operation(
  'Make an approved draft a lesson.',
  z.strictObject({ id }),
  async ({ id }, context) => {
    const committed = change(await openMemory(context), (writer) => commit(writer, id));
    await renewBriefingFiles(context);
    return committed;
  },
);

async function propose(context: Context, { ledger, project }: Memory): Promise<void> {
  await context.ledger(sessionsIndex);
  const redact = await context.redactor();
  const entries = ledger.read(() =>
    findProposals(ledger, project).map(({ session, pair, ...given }) => {
      const by: Caller = { id: 'shadow', name: 'shadow', session };
      const written = compose(given, project, redact, (source) => cite(ledger, project, source));
      return { written, project, by, key: digestOf(ledger, pair) };
    }),
  );
  if (entries.length === 0) return;
  writeMemory(ledger, (writer) => entries.map(({ key, ...entry }) => addDraft(writer, entry, { key })));
}

function change(memory: Memory, work: (writer: Writer) => string): DraftView {
  const { ledger } = memory;
  const id = writeLessons(memory, work);
  return ledger.read(() => viewOf(memory, findDraft(ledger, id)));
}

function viewOf({ checker }: Memory, { written, leaves, by, ...facts }: Draft): DraftView {
  const { content = '', category = null, tags = [], sources = [], folder = '' } = written ?? {};
  return {
    ...facts,
    content,
    category,
    tags,
    sources: checker.check({ sources, folder, projectId: facts.projectId }),
  };
}
