import { BRIEFING_INDEXES } from '../../memory/briefing/index.ts';
import { type Imported, importLessons } from '../../memory/import.ts';
import type { Context } from '../context.ts';
import { renewBriefingFiles } from './briefing-files.ts';

export async function importStores(paths: string[], context: Context): Promise<Imported> {
  const ledger = await context.ledger(...BRIEFING_INDEXES);
  const imported = importLessons(ledger, paths, await context.redactor(), context.progress);
  // Otherwise the next session's first hook would have to catch up.
  await context.ledger(...BRIEFING_INDEXES);
  await renewBriefingFiles(context);
  return imported;
}
