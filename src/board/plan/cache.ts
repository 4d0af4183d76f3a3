// Keeps each parsed plan, so that reading an unchanged one does not load the Markdown library.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sha256 } from '#crypto';
import { VERSION } from '../../version.ts';
import type { Plan } from './plan.ts';

const cacheFolder = (home: string): string => join(home, 'cache', 'plans');
const cachePath = (home: string, path: string): string => join(cacheFolder(home), sha256(path).slice(0, 32));

/** What a cached plan must match. A spike can expire while the file stays the same, so then the day counts too. */
function stampOf(bytes: Buffer): string {
  const day = bytes.includes('SPIKE') ? new Date().toISOString().slice(0, 10) : '';
  return `${VERSION} ${day} ${sha256(bytes)}\n`;
}

export function cachedPlan(home: string, path: string, bytes: Buffer): Plan | undefined {
  const cache = cachePath(home, path);
  const stamp = stampOf(bytes);
  try {
    const text = existsSync(cache) ? readFileSync(cache, 'latin1') : '';
    return text.startsWith(stamp) ? (JSON.parse(text.slice(stamp.length)) as Plan) : undefined;
  } catch {
    // It is never flushed to disk, so a power cut may leave a part of it.
    return undefined;
  }
}

export function cachePlan(home: string, path: string, bytes: Buffer, plan: Plan): void {
  const cache = cachePath(home, path);
  // ASCII is read back several times faster than UTF-8.
  const ascii = JSON.stringify(plan).replace(
    /[\x80-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  mkdirSync(dirname(cache), { recursive: true, mode: 0o700 });
  writeFileSync(`${cache}.${process.pid}`, stampOf(bytes) + ascii, { mode: 0o600 });
  renameSync(`${cache}.${process.pid}`, cache);
}

export function clearPlanCache(home: string): void {
  rmSync(cacheFolder(home), { recursive: true, force: true });
}
