// The author's side. A share is a copy of a lesson in a stream of its own, which sync takes to the team server.
// Call these within `writeMemory`.
import { readCursor, writeCursor } from '../../ledger/cursors.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { SqlValue } from '../../ledger/sqlite.ts';
import type { Writer } from '../../ledger/writer.ts';
import { PERSON } from '../caller.ts';
import { isSpeltAlike } from '../compose.ts';
import { appendMemory, type Facts } from '../events.ts';
import { countLessons, type Lesson, selectLessons } from '../lesson.ts';
import type { Project } from '../project.ts';
import { portableSources } from '../sources/portable.ts';
import type { Share } from './shares-index.ts';

const TEAM = 'shared-with';
const ITS_SHARES = 'SELECT 1 FROM shares WHERE lesson = lessons.id';
const REPLACES_SHARED = `EXISTS (
  SELECT 1 FROM shares WHERE lesson = supersedes AND author IS NULL AND told IN ('current', 'superseded'))`;
const IS_UNSHARED = `leaf >= ? AND NOT EXISTS (${ITS_SHARES})`;

/** Shares the lessons, from that leaf on, that are in a shared project or replace a shared lesson. */
export function shareDue(writer: Writer, from: number, here?: Project): string[] {
  const { ledger } = writer;
  const due = currentWhere(
    ledger,
    `${IS_UNSHARED} AND (project IN shared_projects OR ${REPLACES_SHARED})`,
    from,
  );
  const mayGo = (lesson: Lesson): boolean =>
    isOwn(ledger, lesson) || countLessons(ledger, `id = ? AND ${REPLACES_SHARED}`, lesson.id) > 0;
  return offer(writer, here, due.filter(mayGo));
}

/** Empty if it is shared already. */
export function shareLesson(writer: Writer, here: Project, id: string): string[] {
  const where = `id = ? AND NOT EXISTS (${ITS_SHARES} AND told = 'current')`;
  return offer(writer, here, currentWhere(writer.ledger, where, id));
}

/** Its lessons until now and from now on, but for those that were kept back one by one. */
export function shareProject(writer: Writer, here: Project): string[] {
  appendMemory(writer, 'sharing', { project: here.id, by: PERSON, facts: { on: true } });
  const where = `project IN (SELECT value FROM json_each(?))
    AND NOT EXISTS (${ITS_SHARES} AND told IN ('current', 'private'))`;
  const lessons = currentWhere(writer.ledger, where, JSON.stringify(here.ids));
  return offer(
    writer,
    here,
    lessons.filter((lesson) => isOwn(writer.ledger, lesson)),
  );
}

function currentWhere(ledger: Ledger, where: string, value: SqlValue): Lesson[] {
  return [...selectLessons(ledger, `state = 'current' AND ${where} ORDER BY leaf`, value)];
}

/** Saving the words of a received lesson, as to give it sources, must not send it back. */
function isOwn(ledger: Ledger, { digest, projectId, leaf, content }: Lesson): boolean {
  const received = `digest = ? AND project = ? AND leaf <= ? AND EXISTS (${ITS_SHARES} AND author NOT NULL)`;
  const twins = [...selectLessons(ledger, received, digest, projectId, leaf)];
  return !twins.some((twin) => isSpeltAlike(twin.content, content));
}

function offer(writer: Writer, here: Project | undefined, lessons: Lesson[]): string[] {
  const { ledger } = writer;
  const portable = portableSources(ledger.digest);
  for (const lesson of lessons) {
    const { id, content, category, tags, sources, importance, createdAt, agent } = lesson;
    const home = here?.ids.includes(lesson.projectId) ? here : { id: lesson.projectId, root: lesson.folder };
    appendMemory(writer, 'share', {
      project: home.id,
      by: { name: agent },
      facts: {
        lesson: id,
        importance,
        created: createdAt,
        replaces: sharesOf(ledger, lesson.supersedes)[0]?.id,
      },
      data: { content, category, tags, sources: portable(sources, home.root) },
    });
  }
  return lessons.map(({ id }) => id);
}

/** Those that this machine made, and has not taken back. */
function standingShares(
  ledger: Ledger,
  where: string,
  ...values: SqlValue[]
): (Share & { now: Lesson['state'] })[] {
  return ledger
    .sql<Share & { now: Lesson['state'] }>(`
      SELECT * FROM (
        SELECT shares.*, iif(EXISTS (SELECT 1 FROM payloads WHERE leaf = shares.leaf), state, 'forgotten') AS now
        FROM shares JOIN lessons ON lessons.id = lesson WHERE is_own AND told NOT IN ('forgotten', 'private'))
      WHERE ${where} ORDER BY leaf`)
    .all(...values);
}

export const sharesOf = (ledger: Ledger, lesson: string | null): Share[] =>
  lesson ? standingShares(ledger, 'lesson = ?', lesson) : [];

export const sharesIn = (ledger: Ledger, project: Project): Share[] =>
  standingShares(ledger, 'project IN (SELECT value FROM json_each(?))', JSON.stringify(project.ids));

export function endShare(writer: Writer, { id, project }: Share, state: Facts['unshare']['state']): void {
  appendMemory(writer, 'unshare', { project, by: PERSON, facts: { share: id, state } });
}

export function endProject(writer: Writer, project: string): void {
  appendMemory(writer, 'sharing', { project, by: PERSON, facts: { on: false } });
}

/** Tells the team of each shared lesson that was superseded, retracted or erased here, by whatever means. */
export function endDue(writer: Writer): void {
  for (const share of standingShares(writer.ledger, 'now != told'))
    if (share.now !== 'current') endShare(writer, share, share.now);
}

/** What was chosen for one team was not chosen for another. Returns how many shares that ended. */
export function meetTeam(writer: Writer, serverKey: string): number {
  const { ledger } = writer;
  const isOther = (readCursor(ledger, TEAM) ?? serverKey) !== serverKey;
  writeCursor(ledger, TEAM, serverKey);
  if (!isOther) return 0;
  for (const { id } of ledger.sql<{ id: string }>('SELECT id FROM shared_projects').all())
    endProject(writer, id);
  return standingShares(ledger, 'true').map((share) => endShare(writer, share, 'forgotten')).length;
}

/** How many shared lessons are in none of these projects. */
export const countOutside = (ledger: Ledger, projects: readonly string[]): number =>
  standingShares(
    ledger,
    "told = 'current' AND project NOT IN (SELECT value FROM json_each(?))",
    JSON.stringify(projects),
  ).length;

/** The leaves of shares that were taken back, and still hold their text. */
export function leftovers(ledger: Ledger): number[] {
  const query = `
    SELECT leaf FROM shares JOIN payloads USING (leaf) WHERE author IS NULL AND told IN ('forgotten', 'private')`;
  return Array.from(ledger.rows<[number]>(query), ([leaf]) => leaf);
}
