// Choosing what the team gets. Nothing leaves the machine until it syncs.
import * as z from 'zod/mini';
import { ShadowError } from '../../error.ts';
import { erasePayloads } from '../../ledger/erasure/erase.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { writeMemory } from '../../memory/indexes.ts';
import { findCurrent, findLesson, type Lesson, selectLessons, shortId } from '../../memory/lesson.ts';
import { senderOf } from '../../memory/sender.ts';
import {
  endProject,
  endShare,
  leftovers,
  meetTeam,
  shareLesson,
  shareProject,
  sharesIn,
  sharesOf,
} from '../../memory/sharing/offer.ts';
import { viewOf } from '../../memory/view.ts';
import { readEnrolment, teamIdOf } from '../../team/sync/enrolment.ts';
import { syncInBackground } from '../../team/sync/follow-up.ts';
import type { Context } from '../context.ts';
import { INDEXES } from '../indexes.ts';
import { operation } from '../operation.ts';
import { id, openMemory, projectDir } from './context.ts';

const CHOICE = z
  .strictObject({ id: z.optional(id), project: z.optional(z.boolean()), projectDir })
  .check(
    z.refine(
      ({ id, project }) => (id === undefined) === (project === true),
      "give either a lesson's id or `project`",
    ),
  );

export const share = operation(
  "Share a lesson with the team, or all of a project's from now on.",
  CHOICE,
  async ({ id, projectDir }, context) => {
    const { ledger, project } = await openMemory(context, { projectDir });
    followEnrolment(ledger, context);
    const lessons = writeMemory(ledger, (writer) =>
      id ? shareLesson(writer, project, own(findCurrent(ledger, id)).id) : shareProject(writer, project),
    );
    return { lessons };
  },
);

export const unshare = operation(
  "Erase a lesson, or all of a project's, from the team's server and machines, and keep it here.",
  CHOICE,
  async ({ id, projectDir }, context) => {
    const { ledger, project } = await openMemory(context, { projectDir });
    const ended = writeMemory(ledger, (writer) => {
      const shares = id
        ? [...versionsOf(ledger, id)].flatMap((lesson) => sharesOf(ledger, lesson))
        : sharesIn(ledger, project);
      for (const each of shares) endShare(writer, each, id ? 'private' : 'forgotten');
      if (!id) endProject(writer, project.id);
      return shares;
    });
    eraseLeftovers(ledger, context);
    syncInBackground(context.home);
    return { lessons: ended.map(({ lesson }) => lesson) };
  },
);

export const sharing = operation(
  'List the lessons of a project that this machine shares.',
  z.strictObject({ projectDir }),
  async (input, context) => {
    const { ledger, project, checker } = await openMemory(context, input);
    return ledger.read(() => ({
      isWholeProject: ledger.sql('SELECT 1 FROM shared_projects WHERE id = ?').get(project.id) !== undefined,
      lessons: sharesIn(ledger, project)
        .flatMap(({ lesson }) => [...selectLessons(ledger, "id = ? AND state = 'current'", lesson)])
        .map((lesson) => viewOf(lesson, checker)),
    }));
  },
);

export function followEnrolment(ledger: Ledger, { home, warn }: Context): void {
  const enrolment = readEnrolment(home);
  const ended = enrolment ? writeMemory(ledger, (writer) => meetTeam(writer, teamIdOf(enrolment))) : 0;
  if (ended > 0)
    warn(`this is another team, so ${ended} lessons are no longer shared; see \`shadow memory share\``);
}

export function eraseLeftovers(ledger: Ledger, { progress }: Context): void {
  const leaves = ledger.read(() => leftovers(ledger));
  if (leaves.length > 0) erasePayloads(ledger, { leaves, indexes: INDEXES, progress });
}

/** A share passes to what supersedes the lesson, and other machines keep what it replaced as its history. */
function versionsOf(ledger: Ledger, given: string): Set<string> {
  const named = findLesson(ledger, given);
  if (sharesOf(ledger, named.id).length === 0) own(named);
  const ids = new Set([named.id]);
  for (const id of ids) {
    const { supersedes, supersededBy } = findLesson(ledger, id);
    for (const other of [supersedes, supersededBy]) if (other) ids.add(other);
  }
  return ids;
}

function own(lesson: Lesson): Lesson {
  if (!lesson.from) return lesson;
  const cause = `the lesson ${shortId(lesson.id)} came from ${senderOf(lesson.from)}, which alone decides who has it`;
  throw new ShadowError('REFUSED', cause, 'to be rid of it here, retract or forget it');
}
