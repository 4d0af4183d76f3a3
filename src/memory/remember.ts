// Writes lessons. A text that the project already has is never stored twice.
import { randomUUID } from 'node:crypto';
import type { Ledger } from '../ledger/ledger.ts';
import type { Writer } from '../ledger/writer.ts';
import type { Caller } from './caller.ts';
import { digestOf, hasText, isSpeltAlike } from './compose.ts';
import { appendMemory, type Facts } from './events.ts';
import { findCurrent, type Lesson, selectLessons, type Written } from './lesson.ts';
import { ANYONE } from './lessons-index.ts';
import { quotedIn } from './line.ts';
import type { Project } from './project.ts';
import { type SourceChecker, whyStale } from './sources/check.ts';

const WARNING = /(?<![a-z])(warn(ing)?|block(er|ed|ing)?|danger(ous)?|pitfall|gotcha|caution)s?(?![a-z])/i;
/** For how long a briefing that was printed for nobody in particular may have been read by anyone. */
const ECHO_MS = 86_400_000;

export interface Entry {
  written: Written;
  project: Pick<Project, 'id' | 'ids'>;
  by: Caller;
  importance?: number;
  /** An id, or a unique prefix of one. */
  supersedes?: string;
  draft?: string;
}

export interface Remembered {
  id: string;
  /** `repeated` and `echoed` store nothing. `renewed` is the same text with its sources as they are now. */
  outcome: 'saved' | 'renewed' | 'corroborated' | 'repeated' | 'echoed';
  supersedes: string | null;
}

/** Call it within `writeMemory`. */
export function remember(writer: Writer, entry: Entry, checker: SourceChecker): Remembered {
  const { ledger } = writer;
  const { written, project, by } = entry;
  if (entry.supersedes !== undefined) return replace(writer, findCurrent(ledger, entry.supersedes), entry);

  const quoted = quotedIn(ledger, written.content);
  if (quoted) return { id: quoted.id, outcome: 'echoed', supersedes: null };
  const twin = twinOf(ledger, project, written.content);
  const isEcho = twin !== undefined && !by.isPerson && wasShown(ledger, twin, by.name);
  // An agent that was told of a lesson must not bring it back once it has been withdrawn.
  if (!twin || twin.state === 'forgotten' || (twin.state !== 'current' && !isEcho)) {
    return { id: addLesson(writer, entry), outcome: 'saved', supersedes: null };
  }
  const isKnown = [twin.agent, ...twin.corroboratedBy].includes(by.name);
  if (twin.state === 'current' && renews(written, twin, checker))
    return replace(writer, twin, entry, !isEcho);
  if (isKnown || isEcho) return { id: twin.id, outcome: isEcho ? 'echoed' : 'repeated', supersedes: null };
  appendMemory(writer, 'corroborate', { project: twin.projectId, by, facts: { lesson: twin.id } });
  return { id: twin.id, outcome: 'corroborated', supersedes: null };
}

/** The project's lesson with this text: the current one if there is one, or else the newest. */
export function twinOf(
  ledger: Ledger,
  { ids }: Entry['project'],
  content: string,
  digest = digestOf(ledger, content),
): Lesson | undefined {
  const twins = [...selectLessons(ledger, 'digest = ?', digest)]
    .filter(({ projectId }) => ids.includes(projectId))
    .filter((twin) => isSpeltAlike(twin.content, content))
    .sort((one, other) => other.leaf - one.leaf);
  return twins.find(({ state }) => state === 'current') ?? twins[0];
}

/** What an imported or received lesson brings with it. */
export interface Past {
  id?: string;
  at?: string;
  uses?: number;
  received?: Facts['remember']['received'];
}

export function addLesson(
  writer: Writer,
  entry: Entry,
  { id = randomUUID(), at, uses, received }: Past = {},
): string {
  const { written, project, by, importance = 0.5, supersedes, draft } = entry;
  const text = digestOf(writer.ledger, written.content);
  const warning = WARNING.test(written.category ?? '') || undefined;
  const [old] = supersedes ? selectLessons(writer.ledger, 'id = ? AND digest = ?', supersedes, text) : [];
  const respelt = (old && !isSpeltAlike(old.content, written.content)) || undefined;
  const facts = { lesson: id, text, importance, warning, supersedes, respelt, draft, uses, received };
  appendMemory(writer, 'remember', { project: project.id, by, facts, data: written, at });
  return id;
}

/** The new lesson stays in the old one's project, and keeps what its writer did not give anew. */
function replace(writer: Writer, old: Lesson, entry: Entry, isWitness = false): Remembered {
  const { written, project, importance = old.importance } = entry;
  const isSame = hasText(writer.ledger, old, written.content);
  const isHere = project.ids.includes(old.projectId);
  const id = addLesson(writer, {
    ...entry,
    importance,
    supersedes: old.id,
    // New sources for the same words do not make a second witness.
    by: isSame && !isWitness ? { ...entry.by, name: old.agent } : entry.by,
    project: isHere ? project : { ...project, id: old.projectId },
    written: {
      ...written,
      category: written.category ?? old.category,
      tags: written.tags.length > 0 ? written.tags : old.tags,
      ...(!isHere && { folder: old.folder }),
    },
  });
  return { id, outcome: isSame ? 'renewed' : 'saved', supersedes: old.id };
}

/** It gives sources to a lesson that has none, or is stale. */
function renews({ sources }: Written, old: Lesson, checker: SourceChecker): boolean {
  return sources.length > 0 && (old.sources.length === 0 || whyStale(checker.check(old)) !== null);
}

function wasShown(ledger: Ledger, { no }: Lesson, agent: string): boolean {
  const lately = new Date(Date.now() - ECHO_MS).toISOString();
  const shown = ledger.sql(`
    SELECT 1 FROM lesson_agents WHERE lesson = ? AND NOT wrote AND (agent = ? OR (agent = ? AND at > ?))`);
  return shown.get(no, agent, ANYONE, lately) !== undefined;
}

/** Hides a lesson from recall, briefings and exports. `reason` is already redacted. */
export function retract(writer: Writer, given: string, by: Caller, reason?: string): { id: string } {
  const { id, projectId } = findCurrent(writer.ledger, given);
  appendMemory(writer, 'retract', { project: projectId, by, facts: { lesson: id }, data: { reason } });
  return { id };
}
