// What may be done with a draft, and by whom. Call these within `writeMemory`.
import { randomUUID } from 'node:crypto';
import { ShadowError } from '../error.ts';
import { selectEvents } from '../ledger/events.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { proveEvent } from '../ledger/prove.ts';
import { changedStream, findStream, OWN_PREFIX } from '../ledger/streams.ts';
import type { Writer } from '../ledger/writer.ts';
import type { Caller } from './caller.ts';
import { type Draft, findDraft, isOpen, type Mode } from './drafts.ts';
import { appendMemory } from './events.ts';
import { shortId } from './lesson.ts';
import { addLesson, type Entry, twinOf } from './remember.ts';

const refusal = (cause: string, hint: string): ShadowError => new ShadowError('REFUSED', cause, hint);

export interface Terms {
  mode?: Mode;
  approver?: string;
  /** A draft with this key is made only once. */
  key?: string;
}

/** Undefined if its key was there already. */
export function addDraft(
  writer: Writer,
  entry: Entry,
  { approver, key, ...terms }: Terms,
): string | undefined {
  const { written, project, by, importance = 0.5 } = entry;
  const { mode = by.isPerson ? 'agent' : 'user' } = terms;
  if (by.isPerson && mode !== 'agent') {
    throw refusal(
      'you could never approve your own draft',
      'ask for an agent with --mode agent, or use `shadow remember`',
    );
  }
  if (approver !== undefined && (mode === 'user' || approver === by.name)) {
    throw refusal(
      `${approver} could never approve this draft`,
      'name another agent, with the mode agent or dual',
    );
  }
  const facts = { draft: randomUUID(), mode, by: by.id, approver, key };
  const isNew = appendMemory(writer, 'draft', {
    project: project.id,
    by,
    facts,
    data: { ...written, importance },
  });
  return isNew ? facts.draft : undefined;
}

/** `hash` is that of the content that the approver read. A person approves as the user, and anyone else as an agent. */
export function approve(writer: Writer, given: string, by: Caller, hash?: string): string {
  const draft = findOpen(writer.ledger, given);
  const { id, approver, projectId } = draft;
  const as = by.isPerson ? 'user' : 'agent';
  if (by.id === draft.by || (!by.isPerson && by.name === draft.agent)) {
    throw refusal(
      'nobody approves their own draft',
      `ask ${draft.awaits.includes('user') ? 'the user' : 'another agent'}`,
    );
  }
  if (hash !== undefined && hash !== draft.hash) {
    throw new ShadowError('CONFLICT', "that is not the hash of the draft's content", 'read the draft again');
  }
  if (draft.approvals.some((approval) => approval.as === as)) return id;
  if (!draft.awaits.includes(as))
    throw refusal(`this draft does not ask for the ${as}'s approval`, howToApprove(draft));
  if (
    as === 'agent' &&
    approver !== null &&
    ![by.name, by.id, by.id.replace('token:', '')].includes(approver)
  ) {
    throw refusal(`only ${approver} may approve this draft as an agent`, howToApprove(draft));
  }
  appendMemory(writer, 'approve', {
    project: projectId,
    by,
    facts: { draft: id, hash: draft.hash, as, by: by.id },
  });
  return id;
}

/** It is final. `reason` is already redacted. */
export function reject(writer: Writer, given: string, by: Caller, reason?: string): string {
  const { id, projectId } = findOpen(writer.ledger, given);
  appendMemory(writer, 'reject', {
    project: projectId,
    by,
    facts: { draft: id, by: by.id },
    data: { reason },
  });
  return id;
}

/** Writes the lesson, with its sources as they were when it was drafted. */
export function commit(writer: Writer, given: string): string {
  const draft = findOpen(writer.ledger, given);
  const { id, projectId, agent, session } = draft;
  if (draft.state !== 'approved' || !draft.written) {
    throw refusal(
      `the draft awaits the approval of the ${draft.awaits.join(' and the ')}`,
      howToApprove(draft),
    );
  }
  const { importance, ...written } = draft.written;
  const project = { id: projectId, ids: [projectId] };
  const twin = twinOf(writer.ledger, project, written.content);
  const by = { id: draft.by, name: agent, session: session ?? undefined };
  addLesson(writer, {
    written,
    project,
    by,
    importance,
    draft: id,
    supersedes: twin?.state === 'current' ? twin.id : undefined,
  });
  return id;
}

export function howToApprove({ id, awaits }: Pick<Draft, 'id' | 'awaits'>): string {
  return awaits.includes('user')
    ? `a person runs \`shadow memory approve ${shortId(id)}\` at a terminal`
    : 'another agent posts its id to /api/v6/seed-approve, with a token of its own';
}

/** Its events are proved first, so that an edit to the database is never signed as approved. */
function findOpen(ledger: Ledger, given: string): Draft {
  const draft = findDraft(ledger, given);
  if (!isOpen(draft)) {
    throw new ShadowError('CONFLICT', `the draft is already ${draft.state}`, 'run `shadow memory drafts`');
  }
  const name = `${OWN_PREFIX}memory/${draft.projectId}`;
  const stream = findStream(ledger, name);
  if (!stream) throw changedStream(name);
  const events = [
    ...selectEvents(ledger, 'WHERE leaf IN (SELECT value FROM json_each(?))', JSON.stringify(draft.leaves)),
  ];
  for (const event of events) proveEvent(ledger, stream, event);
  return draft;
}
