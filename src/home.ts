import { hash } from 'node:crypto';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The folder that holds the ledger, its keys and the settings. */
export function shadowHome(chosen: string | undefined = process.env.SHADOW_HOME): string {
  // No shell has expanded a `~` that comes from quotes, an env file or a host's settings.
  return resolve((chosen || '~/.shadow').replace(/^~(?=[\\/])/, () => homedir()));
}

/** Where a project's briefing is kept for a host that can only read a file. */
export function briefingFile(home: string, project: string): string {
  return join(home, 'briefings', `${hash('sha256', project).slice(0, 16)}.md`);
}
