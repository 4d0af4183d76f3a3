// Comparing and spelling paths, by the rules of this system. Nothing here looks at the disk.
import { homedir } from 'node:os';
import { isAbsolute, relative, resolve, sep } from 'node:path';

/** The path from the folder, with forward slashes. Undefined if it is not in the folder. */
export function nameBelow(folder: string, path: string): string | undefined {
  const name = relative(folder, resolve(folder, path));
  return name.split(sep)[0] === '..' || isAbsolute(name) ? undefined : name.replaceAll(sep, '/') || '.';
}

/** The folder itself counts. On Windows, letter case does not, and hosts differ in that of the drive. */
export function isWithin(folder: string, path: string): boolean {
  return isAbsolute(path) && nameBelow(folder, path) !== undefined;
}

export function withTilde(path: string): string {
  return path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path;
}
