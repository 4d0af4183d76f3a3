// Aider has no hooks. It appends every session in a project to one .aider.chat.history.md.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { sha256 } from '#crypto';
import { ShadowError } from '../../../error.ts';
import { readText } from '../../../files.ts';
import type { Sighting } from '../../drafts.ts';
import type { FileFormat } from '../host.ts';
import { Chat } from './chat.ts';
import { type Entry, entriesOf, START_LINE } from './entries.ts';

const HISTORY = '.aider.chat.history.md';
const MAX_MEGABYTES = 100;

export const transcripts: FileFormat = {
  // Any Markdown file may quote a history, so one of another name must begin as a history does.
  recognises: ({ path, head }) =>
    basename(path) === HISTORY
      ? START_LINE.test(head.toString().trimStart())
      : START_LINE.exec(head.toString().trimStart())?.index === 0,
  readFile,
};

function* readFile(path: string): Generator<Sighting> {
  const cwd = dirname(resolve(path));
  const sessions: { start: string; entries: Entry[] }[] = [];
  for (const entry of entriesOf(readWithinLimit(path))) {
    if (entry.kind === 'start') sessions.push({ start: entry.text, entries: [] });
    else sessions.at(-1)?.entries.push(entry);
  }
  const typed = timesOfInput(join(cwd, '.aider.input.history'));
  const modifiedAt = statSync(path).mtimeMs;

  for (const [index, { start, entries }] of sessions.entries()) {
    // By the folder's name and not its path, so that moving a project does not import it a second time.
    const session = `aider-${start.replace(/[-:]/g, '').replace(' ', '-')}-${sha256(basename(cwd)).slice(0, 6)}`;
    const next = sessions[index + 1];
    const end = next ? localTime(next.start) : modifiedAt;
    const chat = new Chat();
    let [at, until]: [number, number | undefined] = [localTime(start), end];
    for (const entry of entries) {
      const times = entry.kind === 'input' ? (typed.get(entry.text.trim()) ?? []) : [];
      while (Number(times.at(-1)) < at) times.pop();
      if (Number(times.at(-1)) <= end) [at, until] = [times.pop() as number, undefined];
      const drafts = chat.read(entry);
      if (drafts.length > 0) yield { host: 'aider', version: chat.version, session, cwd, at, until, drafts };
    }
  }
}

/** The history dates only a session's start. The prompt's own history, beside it, dates each input: latest first. */
function timesOfInput(path: string): Map<string, number[]> {
  const times = new Map<string, number[]>();
  const records = existsSync(path) ? readWithinLimit(path).split(/^# /m) : [];
  for (const record of records.reverse()) {
    const [time = '', ...lines] = record.trim().split(/\r?\n/);
    if (Number.isNaN(localTime(time))) continue;
    const text = lines
      .map((line) => line.slice(1))
      .join('\n')
      .trim();
    const known = times.get(text) ?? [];
    known.push(localTime(time));
    times.set(text, known);
  }
  return times;
}

/** Aider writes no time zone, so this machine's is taken. */
const localTime = (text: string): number => Date.parse(text.replace(' ', 'T'));

function readWithinLimit(path: string): string {
  if (statSync(path).size <= MAX_MEGABYTES * 2 ** 20) return readText(path);
  const hint = 'split it before a "# aider chat started" line, and import each part from the same folder';
  throw new ShadowError('LIMIT_EXCEEDED', `${path} is larger than ${MAX_MEGABYTES} MB`, hint);
}
