// Temporary folders that a killed process could not remove. The next one does.
import { lstatSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isAlive } from '../../alive.ts';

const OWNER = 'shadow-teach.pid';
const MAY_BE_OURS = /^(?:shadow-teach|playwright_chromiumdev_profile)-/;

export function claim(folder: string): string {
  writeFileSync(join(folder, OWNER), String(process.pid));
  return folder;
}

export const temporaryFolder = (): string => claim(mkdtempSync(join(tmpdir(), 'shadow-teach-')));

export const remove = (folder: string): void =>
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });

export function removeLeftovers(): void {
  for (const name of readdirSync(tmpdir()).filter((each) => MAY_BE_OURS.test(each))) {
    const folder = join(tmpdir(), name);
    try {
      const isOwn = lstatSync(folder).uid === (process.getuid?.() ?? 0);
      if (isOwn && !isAlive(Number(readFileSync(join(folder, OWNER), 'utf8') || process.pid))) remove(folder);
    } catch {
      // It is another program's, or another process is removing it.
    }
  }
}
