// Where the user's Chrome or Chromium is installed. Shadow never downloads one.
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { ShadowError } from '../../error.ts';

const NAMES = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser'];

const onPath = (name: string): string[] =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => join(folder, name));

function usualPlaces(): string[] {
  if (process.platform === 'darwin') {
    return ['Google Chrome', 'Chromium'].flatMap((app) =>
      ['/', homedir()].map((root) => join(root, `Applications/${app}.app/Contents/MacOS/${app}`)),
    );
  }
  if (process.platform === 'win32') {
    const roots = ['LOCALAPPDATA', 'PROGRAMFILES', 'PROGRAMFILES(X86)'].flatMap(
      (name) => process.env[name] ?? [],
    );
    return ['Google/Chrome', 'Chromium'].flatMap((app) =>
      roots.map((root) => join(root, app, 'Application/chrome.exe')),
    );
  }
  return NAMES.flatMap(onPath);
}

/** `chosen` is a path, or a name on PATH. */
export function findBrowser(chosen: string | undefined = process.env.SHADOW_BROWSER): string {
  const places = chosen ? [...onPath(chosen), resolve(chosen)] : usualPlaces();
  const found = places.find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  if (found) return found;
  throw new ShadowError(
    'PROGRAM_MISSING',
    chosen ? `there is no browser at ${chosen}` : 'neither Chrome nor Chromium was found',
    'install Chrome or Chromium, or name its program with --browser or SHADOW_BROWSER',
  );
}
