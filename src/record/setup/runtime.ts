// A copy of the package in SHADOW_HOME, so that hooks outlive an npx cache or a change of Node.
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { ShadowError } from '../../error.ts';
import { replaceFile, unwritable } from '../../files.ts';
import { DRIVER_COPY, driverPath } from '../../ledger/sqlite.ts';
import { compareVersions } from '../../order.ts';
import { VERSION } from '../../version.ts';
import { launcherScripts } from './launchers.ts';

export interface Runtime {
  version: string;
  /** Tells apart two builds of one version. */
  builtAt: number;
  node: string;
  folder: string;
}

/** A running MCP server still loads its parts from the copy that it started from. */
const COPIES_KEPT = 3;
/** A younger copy may be one that another command is switching to just now. */
const SETTLED_MS = 60_000;
const STAMP = 'current.json';
/** The one library that is not bundled. Taught agents need it. */
const BROWSER_DRIVER = 'playwright-core';

const stampPath = (home: string): string => join(home, 'runtime', STAMP);
const builtAt = (dist: string): number =>
  statSync(join(dist, 'cli.cjs'), { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function currentRuntime(home: string): Runtime | undefined {
  try {
    const stamp = JSON.parse(readFileSync(stampPath(home), 'utf8')) as Runtime;
    return { ...stamp, folder: join(home, 'runtime', stamp.folder) };
  } catch {
    // With no stamp or a damaged one, attach makes a new copy.
    return undefined;
  }
}

/** Cheap enough for every command. It does nothing before the first attach, and never goes back a version. */
export function refreshRuntime(home: string, dist = import.meta.dirname): void {
  const current = currentRuntime(home);
  const built = current && builtAt(dist);
  if (!current || !built) return;
  const order = compareVersions(VERSION, current.version);
  const isNewer = order > 0 || (order === 0 && built > current.builtAt && !isCopy(dist));
  try {
    if (isNewer) installRuntime(home, dist);
    else if (!existsSync(current.node)) switchTo(home, { ...current, node: process.execPath });
  } catch {
    // The older copy still works, and the command that was asked for must still run. Doctor reports it.
  }
}

/** Also repairs: a copy that lacks a file is made again, and the launchers are always rewritten. */
export function installRuntime(home: string, dist = import.meta.dirname): void {
  if (!builtAt(dist)) {
    throw new ShadowError(
      'NOT_FOUND',
      `${dist} holds no built copy of Shadow`,
      'run the shadow command itself',
    );
  }
  const current = currentRuntime(home);
  const wanted = { version: VERSION, builtAt: builtAt(dist), node: process.execPath };
  const isCurrent = current?.version === VERSION && (current.builtAt === wanted.builtAt || isCopy(dist));
  try {
    if (isCurrent && isWhole(current.folder, dist)) switchTo(home, { ...current, node: wanted.node });
    else switchTo(home, { ...wanted, folder: copy(home, dist) });
  } catch (cause) {
    throw cause instanceof ShadowError ? cause : unwritable(join(home, 'runtime'), cause);
  }
}

const isCopy = (dist: string): boolean => existsSync(join(dirname(dist), STAMP));

/** The hook makes its own cache of compiled code. */
const partsOf = (dist: string): string[] =>
  readdirSync(dist).filter((name) => name !== 'types' && name !== 'node_modules' && !name.includes('.cache'));

function isWhole(folder: string, dist: string): boolean {
  const size = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.size;
  const isSame = (name: string): boolean => size(join(folder, name)) === size(join(dist, name));
  return (
    partsOf(dist).every(isSame) &&
    existsSync(join(folder, 'node_modules', BROWSER_DRIVER)) &&
    existsSync(join(folder, 'package.json')) &&
    existsSync(join(folder, DRIVER_COPY)) === existsSync(driverPath())
  );
}

function copy(home: string, dist: string): string {
  const copies = join(home, 'runtime');
  mkdirSync(copies, { recursive: true, mode: 0o700 });
  const folder = mkdtempSync(join(copies, `${VERSION}-`));
  try {
    for (const name of partsOf(dist)) cpSync(join(dist, name), join(folder, name), { recursive: true });
    // A platform without a prebuilt binary runs on Node's own SQLite.
    if (existsSync(driverPath())) cpSync(driverPath(), join(folder, DRIVER_COPY));
    const browserDriver = dirname(createRequire(join(import.meta.dirname, '/')).resolve(BROWSER_DRIVER));
    cpSync(browserDriver, join(folder, 'node_modules', BROWSER_DRIVER), { recursive: true });
    writeFileSync(join(folder, 'package.json'), '{"type":"module"}\n');
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    throw error;
  }
  return folder;
}

/** A launcher is replaced whole, so a hook runs either the old copy or the new one. */
function switchTo(home: string, runtime: Runtime): void {
  mkdirSync(join(home, 'bin'), { recursive: true, mode: 0o700 });
  const scripts = launcherScripts({ home, node: runtime.node, runtime: runtime.folder }, process.platform);
  for (const [name, text] of Object.entries(scripts)) replaceFile(join(home, 'bin', name), text, 0o700);
  replaceFile(stampPath(home), JSON.stringify({ ...runtime, folder: basename(runtime.folder) }));
  const others = readdirSync(dirname(runtime.folder), { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name !== basename(runtime.folder))
    .map((entry) => join(dirname(runtime.folder), entry.name))
    .filter((folder) => Date.now() - statSync(folder).mtimeMs > SETTLED_MS)
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  for (const folder of others.slice(COPIES_KEPT - 1)) rmSync(folder, { recursive: true, force: true });
}
