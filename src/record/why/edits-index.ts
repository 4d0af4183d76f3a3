// Leads from a line, a file or a project to the edits that may concern it. What it finds is then read from events.
import { asObject, asString } from '../../json.ts';
import { tag, termIndex } from '../term-index.ts';
import { fingerprintsIn, type Written, writtenIn } from './fingerprints.ts';
import { normal, normalLines, surplus } from './lines.ts';
import { breakingTerms } from './sparing.ts';

export const TAGS = {
  line: (text: string): string => tag('l', text),
  fingerprint: (print: string): string => tag('k', print),
  project: (id: string): string => tag('p', id),
  /** Any folder above the file. */
  folder: (path: string): string => tag('d', path),
  /** Its whole path, or any end of it. */
  file: (path: string): string => tag('f', path),
};

export const editsIndex = termIndex({
  name: 'edited_lines',
  version: 3,
  where: `
    type = 'tool_call' AND instr(text, '"edits":[') OR
    type = 'tool_result' AND (instr(text, '"structuredPatch":[{') OR instr(text, '"fingerprints":{'))`,
  tagsOf: ({ projectId }) => [TAGS.project(projectId)],
  termsOf(data) {
    const prints = fingerprintsIn(data);
    const written = prints ?? writtenIn(data);
    const terms = newLines(written).map(prints ? TAGS.fingerprint : TAGS.line);
    for (const { path } of written.edits) terms.push(...foldersOf(path), ...endsOf(path));
    if (!prints && written.edits.length === 1) terms.push(written.edits.flatMap(breakingTerms).join(' '));
    terms.push(...foldersOf(asString(asObject(asObject(data).output).filePath) ?? ''));
    return terms.join(' ');
  },
});

/** Those that were not merely repeated as context. */
export function newLines({ edits, patch }: Written): string[] {
  const added = patch.filter((line) => line.startsWith('+')).map((line) => normal(line.slice(1)));
  return [
    ...edits.flatMap((edit) => surplus(normalLines(edit.new ?? ''), normalLines(edit.old ?? ''))),
    ...added,
  ].filter(Boolean);
}

/** One spelling for every system. */
export function slashed(path: string): string {
  return path.replaceAll('\\', '/').replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

const MOST_LEVELS = 100;

function foldersOf(path: string): string[] {
  const names = slashed(path).split('/', MOST_LEVELS);
  return names.slice(1).map((_, last) => TAGS.folder(names.slice(0, last + 1).join('/')));
}

function endsOf(path: string): string[] {
  const names = slashed(path).split('/', MOST_LEVELS);
  return names.map((_, first) => TAGS.file(names.slice(first).join('/')));
}
