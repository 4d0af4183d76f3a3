import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { unreadable } from '../../files.ts';
import { tryGit } from '../../git.ts';
import type { Machine } from './contract.ts';
import { Launchers } from './launchers.ts';

export function thisMachine(shadowHome: string): Machine {
  const { env, platform } = process;
  return { userHome: homedir(), env, platform, shadowHome, launchers: new Launchers(shadowHome, platform) };
}

/** The top of the Git work tree that holds `folder`, or else the folder itself. */
export function projectRoot(folder: string): string {
  try {
    return realpathSync(tryGit(folder, ['rev-parse', '--show-toplevel']) ?? folder);
  } catch (cause) {
    throw unreadable(folder, cause);
  }
}
