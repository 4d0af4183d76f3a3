// Reads Agent Shadow Brain's store, global.json (schema version 1). A bad row is reported, and the rest are kept.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { ShadowError } from '../error.ts';
import { readHead, readUtf8, statInput } from '../files.ts';
import {
  asCount,
  asObject,
  asObjects,
  asString,
  isObject,
  type Json,
  type JsonObject,
  parseObject,
} from '../json.ts';
import { type Given, LIMITS } from './compose.ts';

const MAX_BYTES = 400 * 2 ** 20;

export interface Row extends Given {
  id: string | undefined;
  /** Its project's folder, if the store names one. */
  folder: string | undefined;
  projectName: string;
  agent: string;
  importance: number;
  at: string | undefined;
  uses: number;
}

export interface Problem {
  /** Counted from 1. */
  row: number;
  cause: string;
  /** If not, the lesson was kept without the faulty part. */
  isSkipped: boolean;
}

/** By how it begins, in whatever order its members come. */
export function isGlobalJson(path: string): boolean {
  if (!existsSync(path) || !statInput(path).isFile()) return false;
  // One in UTF-16 is still known, so that its refusal names the cause.
  const text = readHead(path, 16_384)
    .toString()
    .replace(/[\0\ufffd]/g, '');
  // One that begins with a comment or a fence is still known, so that its refusal names the cause.
  const opens = /^\ufeff?(?:[/`#].*)?\s*\{\s*"(schemaVersion|entries|projects|agents)"\s*:/.test(text);
  // Its own name is enough, since the members that tell it may come after a long one.
  if (
    basename(path) === 'global.json' &&
    /^\s*\{/.test(text) &&
    readHead(path, 4 * 2 ** 20).includes('"agentTool"')
  )
    return true;
  return opens && /"(entries|rootDir|sessionCount)"\s*:/.test(text);
}

export function readGlobalJson(path: string): { rows: Map<number, Row>; problems: Problem[] } {
  const refuse = (cause: string, hint: string): ShadowError =>
    new ShadowError('INPUT_UNREADABLE', `cannot import ${path}: ${cause}`, hint);
  if (statInput(path).size > MAX_BYTES)
    throw refuse(`it is larger than ${MAX_BYTES / 2 ** 20} MB`, 'split its entries');
  const store = parseObject(readUtf8(path));
  if (!store)
    throw refuse(
      'it is not valid JSON: it may be cut short, or hold a comment, a stray comma or NaN',
      'correct it, or import a backup of it',
    );
  const { schemaVersion = 1, entries = [] } = store;
  if (Number(schemaVersion) !== 1) throw refuse('its schemaVersion is not 1', 'upgrade Shadow');
  if (!Array.isArray(entries))
    throw refuse('its entries are not a list', 'correct it, or import a backup of it');

  const folders = new Map(
    asObjects(store.projects).map(({ id, rootDir }) => [id, asString(rootDir) || undefined]),
  );
  const rows = new Map<number, Row>();
  const problems = [] as Problem[];
  for (const [index, entry] of entries.entries()) {
    const row = index + 1;
    const cause = whyUnusable(entry);
    if (cause) problems.push({ row, cause, isSkipped: true });
    else {
      const note = (cause: string): void => void problems.push({ row, cause, isSkipped: false });
      rows.set(row, { ...rowOf(entry as JsonObject, note), folder: folders.get(asObject(entry).projectId) });
    }
  }
  return { rows, problems };
}

function whyUnusable(entry: Json): string | undefined {
  if (!isObject(entry)) return 'it is not an object';
  const content = asString(entry.content)?.replaceAll('\0', '');
  if (!content?.trim()) return 'it has no text in "content"';
  return content.length > LIMITS.content ? `its content is over ${LIMITS.content} characters` : undefined;
}

function rowOf(entry: JsonObject, note: (cause: string) => void): Omit<Row, 'folder'> {
  const { sources, tags, ...metadata } = asObject(entry.metadata);
  return {
    id: typeof entry.id === 'number' ? String(entry.id) : asString(entry.id) || undefined,
    content: entry.content as string,
    category: asString(entry.category)?.slice(0, LIMITS.label),
    tags: typeof tags === 'string' ? tags.split(/[,;]/) : textsIn(tags),
    sources:
      typeof sources === 'string' && !sources.includes('://') ? sources.split(/[,;]/) : textsIn(sources),
    metadata: Object.keys(metadata).length > 0 ? metadata : undefined,
    projectName: asString(entry.projectName) || asString(entry.projectId) || 'unknown-project',
    agent: asString(entry.agentTool) ?? 'unknown',
    importance: importanceOf(entry.importance, note),
    at: timeOf(entry.createdAt, note),
    uses: asCount(Number(entry.accessCount)),
  };
}

const textsIn = (value: Json | undefined): string[] =>
  [value ?? []].flat().map((item) => asString(item) ?? JSON.stringify(item));

function importanceOf(given: Json | undefined, note: (cause: string) => void): number {
  if (given === undefined || given === null) return 0.5;
  const value = typeof given === 'string' && given.trim() ? Number(given.replace(',', '.')) : given;
  const kept = typeof value === 'number' && !Number.isNaN(value) ? Math.min(1, Math.max(0, value)) : 0.5;
  if (kept !== value) note(`its importance is not a number from 0 to 1, and was taken as ${kept}`);
  return kept;
}

/** Only spellings that mean one moment everywhere. A time with no zone is UTC, as the store writes it. */
function timeOf(given: Json | undefined, note: (cause: string) => void): string | undefined {
  const [, day, clock = '00:00', zone = 'Z'] =
    /^(\d{4}[-/]\d\d[-/]\d\d)(?:[T ](\d\d:\d\d[:.\d]*) ?(Z|[+-]\d\d:?\d\d)?)?$/i.exec(
      asString(given)?.trim() ?? '',
    ) ?? [];
  const time = typeof given === 'number' ? given : Date.parse(`${day?.replaceAll('/', '-')}T${clock}${zone}`);
  if (time >= 0 && time <= Date.now() + 86_400_000) return new Date(time).toISOString();
  note('its createdAt is not a past date such as 2026-01-31T09:00:00Z, so it is dated now');
  return undefined;
}
