// What a lesson is, and reading lessons from the index.
import { ShadowError } from '../error.ts';
import type { Json } from '../json.ts';
import { checkedDataOf } from '../ledger/events.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { SqlValue } from '../ledger/sqlite.ts';
import type { Sender } from './sender.ts';
import type { Source } from './sources/source.ts';

/** The payload of a lesson or a draft. */
export type Written = {
  content: string;
  category: string | null;
  tags: string[];
  sources: Source[];
  /** The project's main checkout, where sources are looked for when the reader is in another project. */
  folder: string;
  metadata?: Json;
  /** Only in a lesson that another machine shared. */
  from?: Sender;
};

export interface Lesson extends Written {
  no: number;
  leaf: number;
  id: string;
  state: 'current' | 'superseded' | 'retracted' | 'forgotten';
  projectId: string;
  /** A keyed hash of the content, whatever its case and spacing. */
  digest: string;
  agent: string;
  /** The other agents that found the same for themselves. */
  corroboratedBy: string[];
  session: string | null;
  createdAt: string;
  importance: number;
  uses: number;
  supersedes: string | null;
  supersededBy: string | null;
}

/** Follows a condition. Every lesson meets its own, which only leads the planner to the index by time. */
export const NEWEST_FIRST = "AND created_at >= '' ORDER BY created_at DESC, leaf DESC";

export interface Filter {
  /** All projects if absent. */
  projects?: string[];
  agent?: string;
  category?: string;
  tag?: string;
  minImportance?: number;
}

const ERASED: Written = { content: '', category: null, tags: [], sources: [], folder: '' };

const CONDITIONS: Record<keyof Filter, string> = {
  projects: 'project IN (SELECT value FROM json_each(?))',
  agent: 'EXISTS (SELECT 1 FROM lesson_agents AS met WHERE lesson = no AND wrote AND met.agent = ?)',
  category: 'category = ? COLLATE NOCASE',
  tag: 'EXISTS (SELECT 1 FROM json_each(tags) WHERE value = ? COLLATE NOCASE)',
  minImportance: 'importance >= ?',
};

/** A condition on `lessons`, and its values. */
export function whereOf(filter: Filter, state = "state = 'current'"): [string, ...SqlValue[]] {
  const names = (Object.keys(CONDITIONS) as (keyof Filter)[]).filter((name) => filter[name] !== undefined);
  return [
    [state, ...names.map((name) => CONDITIONS[name])].join(' AND '),
    ...names.map((name) => (name === 'projects' ? JSON.stringify(filter[name]) : (filter[name] as SqlValue))),
  ];
}

/** That the column begins with the first value. Unlike LIKE it can use an index: no character is above U+10FFFF. */
export const beginsWith = (column: string): string => `${column} >= ?1 AND ${column} < ?1 || char(0x10ffff)`;

export function countLessons(ledger: Ledger, where: string, ...values: SqlValue[]): number {
  return ledger.sql<{ n: number }>(`SELECT count(*) AS n FROM lessons WHERE ${where}`).get(...values)?.n ?? 0;
}

/** `clauses` follow WHERE. Rows are read one at a time. */
export function* selectLessons(ledger: Ledger, clauses: string, ...values: SqlValue[]): Generator<Lesson> {
  const query = `
    SELECT leaf, text, (SELECT lower(hex(payload_hash)) FROM events WHERE events.leaf = chosen.leaf), json_object(
      'no', no, 'leaf', leaf, 'id', id, 'state', state, 'projectId', project, 'digest', digest, 'agent', agent,
      'session', session, 'createdAt', created_at, 'importance', importance, 'uses', uses,
      'supersedes', supersedes, 'supersededBy', superseded_by, 'corroboratedBy', json((
        SELECT json_group_array(met.agent) FROM lesson_agents AS met
        WHERE lesson = no AND wrote AND met.agent != chosen.agent)))
    FROM (SELECT * FROM lessons WHERE ${clauses}) AS chosen LEFT JOIN payloads USING (leaf)`;
  type Row = [number, string | null, string, string];
  for (const [leaf, payload, payloadHash, row] of ledger.rows<Row>(query, ...values)) {
    yield Object.assign(JSON.parse(row), checkedDataOf({ leaf, payload, payloadHash }) ?? ERASED);
  }
}

/** By its id, or a unique prefix of it, in any project and any state. */
export function findLesson(ledger: Ledger, given: string): Lesson {
  const [found, other] = selectLessons(ledger, `${beginsWith('id')} ORDER BY id LIMIT 2`, given);
  // What was given is not repeated: it may be the lesson's text, typed in the wrong place.
  if (!found)
    throw new ShadowError('NOT_FOUND', "no lesson's id begins that way", 'run `shadow recall WORDS`');
  if (other && found.id !== given) {
    throw new ShadowError('AMBIGUOUS', "several lessons' ids begin that way", 'type more of the id');
  }
  return found;
}

export function findCurrent(ledger: Ledger, given: string): Lesson {
  const lesson = findLesson(ledger, given);
  if (lesson.state === 'current') return lesson;
  const hint = lesson.supersededBy
    ? `name the lesson that replaced it, ${shortId(lesson.supersededBy)}`
    : 'run `shadow recall WORDS` to see what is current';
  throw new ShadowError('CONFLICT', `the lesson ${shortId(lesson.id)} is already ${lesson.state}`, hint);
}

export const shortId = (id: string): string => id.slice(0, 8);
