// Where a hook leaves its event, already redacted, when the ledger cannot take it. One file to a hook.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '#crypto';
import { replaceFile } from '../files.ts';
import { readCursor, writeCursor } from '../ledger/cursors.ts';
import { Tampering } from '../ledger/tampering.ts';
import type { Writer } from '../ledger/writer.ts';
import type { Policy } from './policy.ts';
import type { Delivery, Recorder } from './recorder.ts';

const FILES_PER_COMMIT = 200;

export function spool(policy: Policy, delivery: Delivery): void {
  const folder = join(policy.home, 'spool');
  const text = JSON.stringify({
    ...delivery,
    cwd: undefined,
    branch: undefined,
    start: policy.startOf(delivery),
  });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // An observer may spool several events within a millisecond.
  const name = `${delivery.at.replace(/\D/g, '')}-${process.pid}-${process.hrtime.bigint()}`;
  replaceFile(join(folder, name + endingOf(text)), text);
}

/** A name ends in the hash of the file, since damage that was signed could never be taken out again. */
function endingOf(text: string): string {
  return `-${sha256(text).slice(0, 16)}.json`;
}

/** The names of the waiting files, oldest first. */
export function spooled(home: string): string[] {
  const folder = join(home, 'spool');
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.endsWith('.json')).sort();
}

/** Takes in one commit's worth of files, and marks their events as late. Returns whether more are waiting. */
export function takeInSpool(recorder: Recorder): boolean {
  const { ledger } = recorder;
  const pathOf = (name: string): string => join(ledger.home, 'spool', name);
  if (spooled(ledger.home).length === 0) return false;

  const { taken, hasMore } = ledger.write((writer) => {
    // Files are deleted after the commit, so the commit names them, or a crash between would store them twice.
    const stored = new Set(readCursor(ledger, 'spool')?.split(' '));
    const waiting = spooled(ledger.home);
    const fresh = waiting.filter((name) => !stored.has(name));
    for (const name of fresh.slice(0, FILES_PER_COMMIT)) {
      if (takeIn(recorder, writer, pathOf(name))) stored.add(name);
      else if (ledger.isCopy) stored.add(name);
      else renameSync(pathOf(name), `${pathOf(name)}.damaged`);
    }
    const taken = waiting.filter((name) => stored.has(name));
    writeCursor(ledger, 'spool', taken.join(' '));
    return { taken, hasMore: fresh.length > FILES_PER_COMMIT };
  });
  if (!ledger.isCopy) for (const name of taken) rmSync(pathOf(name), { force: true });
  return hasMore;
}

/** False for a file that cannot be stored, which must not hold up those of other sessions. */
function takeIn(recorder: Recorder, writer: Writer, path: string): boolean {
  const text = readFileSync(path, 'utf8');
  if (!path.endsWith(endingOf(text))) return false;
  const delivery = JSON.parse(text) as Delivery;
  for (const { extensions } of delivery.items) extensions.late = true;
  try {
    recorder.deliver(writer, delivery);
    return true;
  } catch (error) {
    if (error instanceof Tampering && error.reason === 'stream_changed') return false;
    throw error;
  }
}
