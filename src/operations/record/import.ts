import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { isGlobalJson } from '../../memory/global-json.ts';
import { isOwnLedger } from '../../record/files-at.ts';
import { findImportable } from '../../record/import.ts';
import { Intake } from '../../record/intake.ts';
import { readTranscript, storeAll } from '../../record/transcripts.ts';
import { operation } from '../operation.ts';

export const importFiles = operation(
  'Record the sessions in transcripts, or the lessons in a global.json. What the ledger already has is not stored again.',
  z.strictObject({
    paths: z.array(z.string()).check(z.minLength(1)),
    /** The path of the key that must have signed any GuardClaw ledger among them. */
    publicKey: z.optional(z.string()),
  }),
  async ({ paths: given, publicKey }, context) => {
    const stores = given.map((path) => lessonStoreAt(path, context.home));
    const paths = given.filter((_, nth) => !stores[nth]);
    const { transcripts, guardClaw } = await findImportable(paths, context.home);
    // Loaded only where there is something for them to read.
    const guardClawReader = guardClaw.length > 0 ? await import('../evidence/guardclaw.ts') : undefined;
    const lessonReader = stores.some(Boolean) ? await import('../memory/import.ts') : undefined;
    const ledgers =
      (await guardClawReader?.readGuardClawFiles(guardClaw, paths, publicKey, context.home)) ?? [];
    const lessons = await lessonReader?.importStores(
      stores.filter((store) => store !== undefined),
      context,
    );

    const intake = new Intake(await context.recorder(), { progress: context.progress });
    for (const { file, format } of transcripts) await readTranscript(intake, format, file);
    for (const { files, sightings } of ledgers) {
      for (const file of files) intake.files.add(file);
      storeAll(intake, sightings, new Date().toISOString());
    }
    return {
      files: intake.files.size,
      sessions: [...intake.sessions],
      /** Those that were new. */
      events: intake.added,
      skippedWhilePaused: intake.skippedWhilePaused,
      damagedLines: intake.damagedLines,
      ...(ledgers.length > 0 && { unproved: ledgers.map(({ path, note }) => ({ path, note })) }),
      ...(lessons && { lessons }),
    };
  },
);

/** The file itself, or the one in a folder such as ~/.shadow-brain. */
function lessonStoreAt(path: string, home: string): string | undefined {
  if (isOwnLedger(path, home)) return undefined;
  const isFolder = existsSync(path) && statSync(path).isDirectory();
  return [isFolder ? join(path, 'global.json') : path].find(isGlobalJson);
}
