// Drafts: lessons that wait, out of recall, until they are approved.
import { ShadowError } from '../error.ts';
import { dataOf, selectEvents } from '../ledger/events.ts';
import type { Index } from '../ledger/indexes.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { SqlValue } from '../ledger/sqlite.ts';
import type { Common, Facts } from './events.ts';
import type { Written } from './lesson.ts';
import { beginsWith } from './lesson.ts';

export type Mode = Facts['draft']['mode'];
export type Role = Facts['approve']['as'];

export interface Draft {
  id: string;
  state: 'draft' | 'approved' | 'rejected' | 'seeded' | 'erased';
  /** Null once erased. */
  written: (Written & { importance: number }) | null;
  /** Of the content. An approval holds for this hash alone. */
  hash: string;
  mode: Mode;
  /** The one agent that may approve, if it is named. */
  approver: string | null;
  awaits: Role[];
  approvals: { as: Role; agent: string; at: string }[];
  /** Its author's identity (caller.ts), and name. */
  by: string;
  agent: string;
  session: string | null;
  projectId: string;
  createdAt: string;
  /** What it became. */
  lesson: string | null;
  /** Its own event first, then what was done with it. */
  leaves: number[];
}

const ROLES: Record<Mode, Role[]> = { user: ['user'], agent: ['agent'], dual: ['user', 'agent'] };

export const draftsIndex: Index = {
  name: 'drafts',
  version: 1,
  kind: 'memory',
  isAudited: true,
  tables: {
    draft_events: '(draft TEXT, leaf INTEGER, project TEXT, PRIMARY KEY (draft, leaf)) WITHOUT ROWID',
  },
  add(ledger, from, to) {
    ledger
      .sql(`
        INSERT INTO draft_events SELECT extensions ->> 'draft', leaf, extensions ->> 'project' FROM events NOT INDEXED
        WHERE leaf >= ? AND leaf < ? AND type LIKE 'memory.%' AND instr(extensions, '"draft":')`)
      .run(from, to);
  },
  // It holds nothing from a payload.
  forget: () => undefined,
};

/** Neither committed, rejected nor erased. */
export const isOpen = ({ state }: Draft): boolean => state === 'draft' || state === 'approved';

/** Newest first. */
export function listDrafts(ledger: Ledger, projects?: string[]): Draft[] {
  const ids = projects
    ? idsWhere(ledger, 'project IN (SELECT value FROM json_each(?))', JSON.stringify(projects))
    : idsWhere(ledger, 'true');
  return ids.map((id) => readDraft(ledger, id));
}

/** By its id, or a unique prefix of it. */
export function findDraft(ledger: Ledger, given: string): Draft {
  const [id, other] = idsWhere(ledger, beginsWith('draft'), given);
  if (!id) throw new ShadowError('NOT_FOUND', "no draft's id begins that way", 'run `shadow memory drafts`');
  if (other) throw new ShadowError('AMBIGUOUS', "several drafts' ids begin that way", 'type more of the id');
  return readDraft(ledger, id);
}

function idsWhere(ledger: Ledger, where: string, ...values: SqlValue[]): string[] {
  const query = `SELECT draft FROM draft_events WHERE ${where} GROUP BY draft ORDER BY min(leaf) DESC`;
  return ledger
    .sql<{ draft: string }>(query)
    .all(...values)
    .map(({ draft }) => draft);
}

function readDraft(ledger: Ledger, id: string): Draft {
  const events = [
    ...selectEvents(
      ledger,
      'WHERE leaf IN (SELECT leaf FROM draft_events WHERE draft = ?) ORDER BY leaf',
      id,
    ),
  ].map((event) => ({
    ...event,
    facts: JSON.parse(event.extensions) as Common & Facts['draft'] & Facts['approve'] & Facts['remember'],
  }));
  const first = events[0] as (typeof events)[number];
  const { mode, approver = null, by, agent, session = null, project: projectId } = first.facts;
  const written = dataOf(first) as Draft['written'];
  const hash = first.payloadHash;
  const approvals = events
    .filter(({ type, facts }) => type === 'memory.approve' && facts.hash === hash && facts.draft === id)
    .map(({ facts, at }) => ({ as: facts.as, agent: facts.agent, at }));
  const awaits = ROLES[mode].filter((role) => !approvals.some(({ as }) => as === role));
  const lesson = events.find(({ facts }) => facts.lesson)?.facts.lesson ?? null;
  const isRejected = events.some(({ type }) => type === 'memory.reject');
  const open = awaits.length > 0 ? 'draft' : 'approved';
  const state = lesson ? 'seeded' : isRejected ? 'rejected' : written ? open : 'erased';
  const leaves = events.map(({ leaf }) => leaf);
  return {
    id,
    state,
    written,
    hash,
    mode,
    approver,
    awaits,
    approvals,
    by,
    agent,
    session,
    projectId,
    createdAt: first.at,
    lesson,
    leaves,
  };
}
