// Temporary folders that a killed process could not remove. The next one does.
import { lstatSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { isAlive } from '../../alive.ts';

// The owner is told by the name, which holds even if a browser that is still closing makes the folder again.
const OURS = /^shadow-teach-(\d+)-/;

export const temporaryFolder = (): string => mkdtempSync(resolve(tmpdir(), `shadow-teach-${process.pid}-`));

export const remove = (folder: string): void =>
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });

export function removeLeftovers(): void {
  for (const name of readdirSync(tmpdir())) {
    const [[, owner], folder] = [OURS.exec(name) ?? [], join(tmpdir(), name)];
    try {
      if (owner && !isAlive(Number(owner)) && lstatSync(folder).uid === (process.getuid?.() ?? 0))
        remove(folder);
    } catch {
      // Another process is removing it.
    }
  }
}
