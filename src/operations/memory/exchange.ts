// Team memory's part in a sync: `tellTeam` before the log is pushed, and `pullLessons` after.
import { readConfig } from '../../config.ts';
import { lineageOf } from '../../ledger/backup/lineage.ts';
import { readCursor, writeCursor } from '../../ledger/cursors.ts';
import { erasePayloads } from '../../ledger/erasure/erase.ts';
import { readTrusted } from '../../ledger/keys/trusted.ts';
import { MEMORY_INDEXES, writeMemory } from '../../memory/indexes.ts';
import { countOutside, endDue, shareDue } from '../../memory/sharing/offer.ts';
import { receive } from '../../memory/sharing/receive.ts';
import { sessionsIndex } from '../../record/sessions-index.ts';
import { pinNames } from '../../team/memory/names.ts';
import { LESSONS_PATH, openPage, type Page } from '../../team/memory/page.ts';
import type { Enrolment } from '../../team/sync/enrolment.ts';
import { ask } from '../../team/sync/request.ts';
import type { Context } from '../context.ts';
import { INDEXES } from '../indexes.ts';
import { renewBriefingFiles } from './briefing-files.ts';
import { eraseLeftovers, followEnrolment } from './share.ts';

export interface Pulled {
  received: number;
  /** Retracted or erased by their authors or the server. */
  withdrawn: number;
}

export async function tellTeam(context: Context): Promise<void> {
  const ledger = await context.ledger(...MEMORY_INDEXES);
  followEnrolment(ledger, context);
  writeMemory(ledger, (writer) => {
    shareDue(writer, 0);
    endDue(writer);
  });
  eraseLeftovers(ledger, context);
}

export async function pullLessons(context: Context, enrolment: Enrolment): Promise<Pulled> {
  const { home, progress, warn } = context;
  const [trusted, isStrict] = [readTrusted(home), readConfig(home).teamLessons === 'trusted'];
  const ledger = await context.open();
  // Another token or other trust may admit what was passed over, and a second pull of the same is harmless.
  const cursor = `lessons/${ledger.digest(JSON.stringify([enrolment.token, isStrict && trusted.keys]))}`;
  const pulled = { received: 0, withdrawn: 0 };
  let after = ledger.read(() => readCursor(ledger, cursor)) ?? '';
  for (;;) {
    const page = await ask<Page>(enrolment, `${LESSONS_PATH}?after=${encodeURIComponent(after)}`);
    const lineage = ledger.read(() => lineageOf(ledger));
    const opened = openPage(page, {
      ...trusted,
      isStrict,
      lineage,
      serverKey: enrolment.key,
    });
    if (!page.last || page.last === after) {
      const { projects } = page;
      const unsent = projects === 'all' ? 0 : ledger.read(() => countOutside(ledger, projects));
      if (unsent > 0)
        warn(`${unsent} shared lessons reach no one, since the token is not for their projects`);
      break;
    }

    await context.ledger(sessionsIndex, ...MEMORY_INDEXES);
    const redact = await context.redactor();
    const { statements, notes: doubts } = ledger.write(() => pinNames(ledger, trusted, opened));
    const { doomed, notes, ...counts } = writeMemory(ledger, (writer) => receive(writer, statements, redact));
    if (doomed.length > 0) erasePayloads(ledger, { leaves: doomed, indexes: INDEXES, progress });
    // Last, so that a page that was cut short is taken again.
    after = page.last;
    ledger.write(() => writeCursor(ledger, cursor, after));

    for (const note of new Set([...doubts, ...notes])) warn(note);
    pulled.received += counts.received;
    pulled.withdrawn += counts.withdrawn;
    progress?.(`Received ${pulled.received} lessons`);
  }
  if (pulled.received + pulled.withdrawn > 0) await renewBriefingFiles(context);
  return pulled;
}
