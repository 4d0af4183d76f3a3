// Temporary folders that a killed process could not remove. The next one does.
import { existsSync, lstatSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isAlive } from '../../alive.ts';

// Owners are told by names, which a kill cannot leave half written or half removed.
const OURS = /^shadow-teach-(\d+)-/;
const PROFILE = /playwright_chromiumdev_profile-\w+/;

export const temporaryFolder = (): string => mkdtempSync(join(tmpdir(), `shadow-teach-${process.pid}-`));

/** Has the profile that a browser's command line names removed with `folder`, should this process be killed. */
export function claimProfile(folder: string, commandLine: string): void {
  const [profile] = PROFILE.exec(commandLine) ?? [];
  if (profile) writeFileSync(join(folder, profile), '');
}

export const remove = (folder: string): void =>
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });

export function removeLeftovers(): void {
  for (const name of readdirSync(tmpdir())) {
    const [, owner] = OURS.exec(name) ?? [];
    try {
      if (owner && !isAlive(Number(owner))) removeAbandoned(join(tmpdir(), name));
    } catch {
      // Another process is removing it.
    }
  }
}

function removeAbandoned(folder: string): void {
  if (lstatSync(folder).uid !== (process.getuid?.() ?? 0)) return;
  for (const name of readdirSync(folder)) {
    const profile = join(tmpdir(), name);
    // A browser that is still closing writes its profile again, so a claim stays until that is found gone.
    remove(PROFILE.test(name) && existsSync(profile) ? profile : join(folder, name));
  }
  if (readdirSync(folder).length === 0) remove(folder);
}
