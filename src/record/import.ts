// Finds the transcripts among files and folders by their content.
import { closeSync, readdirSync, statSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { ShadowError } from '../error.ts';
import { openInput, readHead, unreadable } from '../files.ts';
import { asString, parseObject } from '../json.ts';
import { ledgerPath } from '../ledger/keys/files.ts';
import { formatOf } from './guardclaw/recognise.ts';
import { FORMATS } from './hosts/formats.ts';
import type { FileFormat, LineFormat, Sample } from './hosts/host.ts';
import { readLines } from './lines.ts';
import { otlpFiles } from './otel/format.ts';

/** GuardClaw's ledgers span files and are verified first, so they have a reader of their own. */
type Format = LineFormat | FileFormat | 'guardclaw';

const SAMPLE_LINES = 50;
const SKIPPED_FOLDERS = ['node_modules', '.git'];

/** Throws if any path holds nothing to import, so that nothing is recorded from a mistaken command. */
export async function findTranscripts(paths: string[], home: string): Promise<Map<string, Format>> {
  const hosts = await Promise.all(Object.values(FORMATS).map((load) => load()));
  const formats = hosts.flatMap(({ transcripts, database }) =>
    database ? [transcripts, database] : [transcripts],
  );
  const found: { file: string; format: Format; rank: string }[] = [];
  for (const path of paths) {
    let isAny = false;
    for (const file of filesAt(path)) {
      // Closing any handle on the ledger would drop this process's locks on it.
      if (resolve(file).startsWith(ledgerPath(home))) continue;
      const sample = sampleOf(file);
      const format = formatOf(file, sample.head)
        ? 'guardclaw'
        : [...formats, otlpFiles].find((known) => known.recognises(sample));
      if (format) found.push({ file, format, rank: rankOf(sample) });
      else if (file === path) throw unrecognised(path, whyNot(sample));
      isAny ||= format !== undefined;
    }
    if (!isAny) throw unrecognised(path, 'it holds no transcript');
  }
  found.sort((one, other) => Number(one.rank > other.rank) - Number(one.rank < other.rank));
  return new Map(found.map(({ file, format }) => [file, format]));
}

/** Puts a session before its subagents, and before a later one that begins with a copy of it. */
function rankOf({ path, lines }: Sample): string {
  const start = asString(lines.find((line) => line.timestamp)?.timestamp);
  const padded = (value: number): string => String(value).padStart(16, '0');
  return padded(resolve(path).split(sep).length) + (start ? start + padded(statSync(path).size) : '');
}

/** The file itself, or those below the folder. Links to folders are not followed. */
export function filesAt(path: string): string[] {
  try {
    const stats = statSync(path);
    if (stats.isFile()) return [path];
    if (!stats.isDirectory()) throw new Error('it is neither a file nor a folder');
    const entries = readdirSync(path, { withFileTypes: true });
    const files = entries
      .map(({ name }) => join(path, name))
      .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
    const folders = entries.filter((entry) => entry.isDirectory() && !SKIPPED_FOLDERS.includes(entry.name));
    return [...files, ...folders.flatMap(({ name }) => filesAt(join(path, name)))];
  } catch (cause) {
    throw cause instanceof ShadowError ? cause : unreadable(path, cause);
  }
}

function sampleOf(path: string): Sample {
  const sample: Sample = { path, head: readHead(path), lines: [] };
  if (!sample.head.includes('{"')) return sample;
  const file = openInput(path);
  try {
    let count = 0;
    for (const { text } of readLines(file, 0)) {
      const line = text?.startsWith('{') && parseObject(text);
      if (line) sample.lines.push(line);
      if (text !== '' && ++count === SAMPLE_LINES) break;
    }
    return sample;
  } finally {
    closeSync(file);
  }
}

function whyNot({ head, lines }: Sample): string {
  if (head.toString().trim() === '') return 'the file is empty';
  if (/^(fffe|feff)/.test(head.toString('hex', 0, 2))) return 'it is saved as UTF-16, and must be UTF-8';
  if (head.includes('"bundle_version"')) return 'it is an evidence bundle, which `shadow verify` reads';
  return lines.length > 0
    ? "its lines are not in a known host's format"
    : 'it is not a transcript: no line is a JSON object';
}

function unrecognised(path: string, cause: string): ShadowError {
  const hint = 'name a transcript or a folder of them, such as ~/.claude/projects';
  return new ShadowError('INPUT_UNREADABLE', `cannot import ${path}: ${cause}`, hint);
}
