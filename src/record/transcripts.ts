// Reads a transcript of either kind, and catches up with those that hooks have named.
import { existsSync, statSync } from 'node:fs';
import { ifWritable } from '../files.ts';
import { parseObject } from '../json.ts';
import { readCursor, removeCursor } from '../ledger/cursors.ts';
import type { Sighting } from './drafts.ts';
import { follow } from './follow.ts';
import { FORMATS } from './hosts/formats.ts';
import type { FileFormat, LineFormat } from './hosts/host.ts';
import type { Intake } from './intake.ts';
import { BEHIND } from './recorder.ts';

export async function readTranscript(
  intake: Intake,
  format: LineFormat | FileFormat,
  path: string,
  main = path,
): Promise<void> {
  if (intake.files.has(path)) return;
  intake.files.add(path);
  if ('readLine' in format) {
    const state = follow(intake, format, path, main);
    for (const other of format.related?.(path, state) ?? [])
      await readTranscript(intake, format, other, main);
    return;
  }
  const modifiedAt = statSync(path).mtime.toISOString();
  const read = format.readFile(path, intake);
  for await (const stretch of Symbol.asyncIterator in read ? read : [read])
    storeAll(intake, stretch, modifiedAt);
}

/** `now` is the time of what has none. */
export function storeAll(intake: Intake, sightings: Iterable<Sighting>, now: string): void {
  const tally = new Map<string, number>();
  for (const sighting of sightings) {
    intake.take(sighting, now);
    if (intake.isFull) intake.commit(tally);
  }
  intake.commit(tally);
}

/** A host may add a few lines after its last hook. */
const QUIET_MS = 60_000;

/** Reads what hooks miss. A session stays behind, for the next command to read, until its transcript is quiet. */
export async function catchUp(intake: Intake, session: string): Promise<void> {
  const { ledger } = intake.recorder;
  const name = `${BEHIND}/${session}`;
  const note = ledger.read(() => readCursor(ledger, name));
  if (note === undefined) return;
  const { host = '', transcript = '' } = (parseObject(note) ?? {}) as Record<string, string>;
  const format = (await FORMATS[host]?.())?.transcripts;
  const file = existsSync(transcript) ? statSync(transcript) : undefined;
  if (format && file?.isFile()) await readTranscript(intake, format, transcript);
  if (intake.isOutOfTime || (format && Date.now() - (file?.mtimeMs ?? 0) < QUIET_MS)) return;
  ifWritable(() => ledger.write(() => removeCursor(ledger, name)));
}
