import * as z from 'zod/mini';
import { filesIn } from '../../files.ts';
import { copiesHolding } from '../../ledger/erasure/copies.ts';
import { erasePayloads, removeReplacedLedgers } from '../../ledger/erasure/erase.ts';
import { choose } from '../../ledger/erasure/selection.ts';
import { replacedFolder } from '../../ledger/keys/files.ts';
import { findCopies } from '../../memory/copies.ts';
import { findLesson } from '../../memory/lesson.ts';
import { projectAt } from '../../memory/project.ts';
import { syncInBackground } from '../../team/sync/follow-up.ts';
import { INDEXES } from '../indexes.ts';
import { operation } from '../operation.ts';
import { renewBriefingFiles } from './briefing-files.ts';
import { id, openMemory } from './context.ts';

export const forget = operation(
  "Erase a lesson's text from the disk, with its copies in recorded sessions.",
  z.strictObject({ id, dryRun: z.optional(z.boolean()) }),
  async ({ id, dryRun }, context) => {
    const { ledger } = await openMemory(context);
    const lesson = ledger.read(() => findLesson(ledger, id));
    const projects = [lesson.projectId, ...(lesson.folder ? projectAt(lesson.folder, context.home).ids : [])];
    const { own, recorded, alsoIn, left } = ledger.read(() => findCopies(ledger, lesson, projects));
    const leaves = [...own, ...recorded];
    const { parts } = ledger.read(() => choose(ledger, { leaves }));
    const files = filesIn(replacedFolder(context.home));
    if (!dryRun) {
      erasePayloads(ledger, {
        leaves,
        indexes: INDEXES,
        because: { lesson: lesson.id },
        progress: context.progress,
      });
      removeReplacedLedgers(context.home);
      syncInBackground(context.home);
      await renewBriefingFiles(context);
    }
    return {
      id: lesson.id,
      /** Recorded events that held the text, and lose their payloads. */
      copies: recorded.length,
      /** Recorded events that keep the text, because it is too short to tell from chance. */
      left,
      /** Other lessons that hold the same words, and stay. */
      alsoIn,
      /** Ledgers that a restore kept. They go whole. */
      files,
      /** Exports and backups that hold the text. */
      unreachable: copiesHolding(context.home, parts),
    };
  },
);
