// The ways in which a user gets the package.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { scratch } from './needs.ts';
import { ROOT } from './shadow.ts';

export const INSTALL_MS = 900_000;

export const run = async (cwd, program, ...args) =>
  (await promisify(execFile)(program, args, { cwd })).stdout;
export const git = (cwd, ...args) =>
  run(cwd, 'git', '-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args);

/** Packing builds anew, so it works on a copy, and leaves dist/ to the other tests. */
async function copyOfRepository() {
  const copy = scratch();
  const files = (await git(ROOT, 'ls-files', '-z', '--cached', '--others', '--exclude-standard')).split('\0');
  for (const file of files)
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(copy, file));
  await git(copy, 'init');
  await git(copy, 'add', '.');
  await git(copy, 'commit', '-m', 'Copy');
  return copy;
}

/** Each gives what `npm install` takes. */
export const SOURCES = {
  async 'npm pack'() {
    const copy = await copyOfRepository();
    symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
    return join(copy, (await run(copy, 'npm', 'pack', '--silent')).trim().split('\n').at(-1));
  },
  'a git URL': async () => `git+${pathToFileURL(await copyOfRepository())}`,
};
