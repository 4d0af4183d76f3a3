// Finds the transcripts among files and folders by their content.
import { closeSync, statSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { ShadowError } from '../error.ts';
import { openInput, readHead } from '../files.ts';
import { asString, parseObject } from '../json.ts';
import { compareText } from '../order.ts';
import { filesAt } from './files-at.ts';
import { guardClawFormatOf } from './guardclaw/recognise.ts';
import { FORMATS } from './hosts/formats.ts';
import type { FileFormat, LineFormat, Sample } from './hosts/host.ts';
import { readLines } from './lines.ts';
import { otlpFiles } from './otel/format.ts';

type Format = LineFormat | FileFormat;

export interface Importable {
  /** In the order in which to read them. */
  transcripts: { file: string; format: Format }[];
  /** GuardClaw's files. One ledger may span several, and is verified before any of it is stored. */
  guardClaw: string[];
}

const SAMPLE_LINES = 50;
/** A longer line is parsed for a sample only if the others do not tell the format. */
const LONG_LINE = 2 ** 20;

/** Throws if any path holds nothing to import, so that nothing is recorded from a mistaken command. */
export async function findImportable(paths: string[], home: string): Promise<Importable> {
  const hosts = await Promise.all(Object.values(FORMATS).map((load) => load()));
  const formats = [
    ...hosts.flatMap(({ transcripts, database }) => (database ? [transcripts, database] : [transcripts])),
    otlpFiles,
  ];
  const transcripts: { file: string; format: Format; rank: string }[] = [];
  const guardClaw: string[] = [];
  const total = (): number => transcripts.length + guardClaw.length;
  for (const path of paths) {
    const before = total();
    for (const file of filesAt(path, home)) {
      const sample = sampleOf(file, LONG_LINE);
      if (guardClawFormatOf(file, sample.head)) {
        guardClaw.push(file);
        continue;
      }
      const formatOf = (seen: Sample): Format | undefined => formats.find((known) => known.recognises(seen));
      const format =
        formatOf(sample) ?? (statSync(file).size > LONG_LINE ? formatOf(sampleOf(file)) : undefined);
      if (format) transcripts.push({ file, format, rank: rankOf(sample, format) });
      else if (file === path) throw unrecognised(path, whyNot(sample));
    }
    if (total() === before) throw unrecognised(path, 'it holds no transcript');
  }
  transcripts.sort((one, other) => compareText(one.rank, other.rank));
  return { transcripts, guardClaw };
}

/** Puts a session before its subagents, and before a later one that begins with a copy of it. */
function rankOf(sample: Sample, format: Format): string {
  const { path, lines } = sample;
  const depth =
    resolve(path).split(sep).length + Number('isSubagent' in format && format.isSubagent?.(sample));
  const start = asString(lines.find((line) => line.timestamp)?.timestamp);
  const padded = (value: number): string => String(value).padStart(16, '0');
  return padded(depth) + (start ? start + padded(statSync(path).size) : '');
}

function sampleOf(path: string, longest?: number): Sample {
  const sample: Sample = { path, head: readHead(path), lines: [] };
  if (!sample.head.includes('{"') && !sample.head.includes('{ "')) return sample;
  const file = openInput(path);
  try {
    let count = 0;
    for (const { text } of readLines(file, 0, longest)) {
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
  if (/^(1f8b|504b)/.test(head.toString('hex', 0, 2))) return 'it is compressed, and must be unpacked first';
  if (head.includes('"bundle_version"')) return 'it is an evidence bundle, which `shadow verify` reads';
  return lines.length > 0
    ? "its lines are not in a known host's format"
    : 'it is not a transcript: no line is a JSON object';
}

function unrecognised(path: string, cause: string): ShadowError {
  const hint = 'name a transcript or a folder of them, such as ~/.claude/projects';
  return new ShadowError('INPUT_UNREADABLE', `cannot import ${path}: ${cause}`, hint);
}
