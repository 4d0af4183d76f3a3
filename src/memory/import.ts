// Stores the rows of a global.json. What is there already, or was forgotten, is not stored again.
import { isAbsolute } from 'node:path';
import { sha256 } from '#crypto';
import { ShadowError } from '../error.ts';
import type { Progress } from '../ledger/indexes.ts';
import { refreshIn } from '../ledger/indexes.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Writer } from '../ledger/writer.ts';
import type { Redactor } from '../redact/index.ts';
import { agentName } from './caller.ts';
import { compose, digestOf } from './compose.ts';
import { appendMemory } from './events.ts';
import { type Problem, type Row, readGlobalJson } from './global-json.ts';
import { writeMemory } from './indexes.ts';
import { selectLessons } from './lesson.ts';
import { lessonsIndex } from './lessons-index.ts';
import { type Project, projectAt } from './project.ts';
import { addLesson, type Entry, twinOf } from './remember.ts';
import { cite } from './sources/cite.ts';
import type { Source } from './sources/source.ts';

/** Rows to a commit, so that a hook never waits long. */
const STEP = 500;

export interface Imported {
  added: number;
  /** Rows that repeat another agent's lesson. */
  corroborated: number;
  known: number;
  problems: (Problem & { path: string })[];
}

type Prepared = Entry & Pick<Row, 'id' | 'at' | 'uses'> & { digest: string };

export function importLessons(
  ledger: Ledger,
  paths: string[],
  redact: Redactor,
  progress?: Progress,
): Imported {
  const result: Imported = { added: 0, corroborated: 0, known: 0, problems: [] };
  const prepare = preparer(ledger, redact);
  for (const path of paths) {
    const { rows, problems } = readGlobalJson(path);
    const all = [...rows];
    for (let from = 0; from < all.length; from += STEP) {
      const batch = all.slice(from, from + STEP).flatMap(([row, given]) => {
        try {
          return prepare(given);
        } catch (error) {
          if (!(error instanceof ShadowError)) throw error;
          problems.push({ row, cause: error.message, isSkipped: true });
          return [];
        }
      });
      writeMemory(ledger, (writer) => {
        const seen = new Set<string>();
        for (const entry of batch) {
          const { digest, id = digest } = entry;
          // Only a row with the text or the id of an earlier one needs to find that in the index.
          if (seen.has(digest) || seen.has(id)) refreshIn(writer, lessonsIndex);
          seen.add(digest).add(id);
          result[store(writer, entry)]++;
        }
      });
      progress?.(`Importing lessons: ${from + batch.length} of ${all.length}`);
    }
    for (const problem of problems.sort((one, other) => one.row - other.row))
      result.problems.push({ path, ...problem });
  }
  return result;
}

function store(writer: Writer, entry: Prepared): 'added' | 'corroborated' | 'known' {
  const { id, project, digest, by, at } = entry;
  const [namesake] = id ? [...selectLessons(writer.ledger, 'id = ?', id)] : [];
  if (namesake?.digest === digest) return 'known';
  const twin = twinOf(writer.ledger, project, entry.written.content, digest);
  if (twin && (twin.state !== 'current' || [twin.agent, ...twin.corroboratedBy].includes(by.name)))
    return 'known';
  if (twin)
    appendMemory(writer, 'corroborate', { project: twin.projectId, by, facts: { lesson: twin.id }, at });
  else addLesson(writer, entry, namesake ? { ...entry, id: undefined } : entry);
  return twin ? 'corroborated' : 'added';
}

/** Looks at each project and each source once. */
function preparer(ledger: Ledger, redact: Redactor): (row: Row) => Prepared {
  const projects = new Map<string, Project>();
  const sources = new Map<string, Source>();
  return (row) => {
    const { folder, projectName, importance, at, uses } = row;
    const name = folder ?? projectName;
    const project =
      projects.get(name) ?? (folder && isAbsolute(folder) ? projectAt(folder, ledger.home) : elsewhere(name));
    projects.set(name, project);
    const written = compose(row, project, redact, (ref) => {
      const source = sources.get(`${name}\n${ref}`) ?? citeOrKeep(ledger, project, ref);
      sources.set(`${name}\n${ref}`, source);
      return source;
    });
    // An id outlives erasure, so one that could be free text is replaced by its keyed hash.
    const id =
      row.id && (/^[\w.-]{1,64}$/.test(row.id) && redact(row.id) === row.id ? row.id : ledger.digest(row.id));
    const by = { id: 'import', name: agentName(redact(row.agent) as string) };
    return { written, project, by, importance, id, at, uses, digest: digestOf(ledger, written.content) };
  };
}

/** A project that has no folder on this machine. */
function elsewhere(name: string): Project {
  const id = `name:${sha256(name).slice(0, 32)}`;
  return { id, ids: [id], root: '', main: name, folder: '' };
}

/** A file is hashed as it is now. What cannot be found is kept as a note, which is never checked. */
function citeOrKeep(ledger: Ledger, project: Project, ref: string): Source {
  try {
    return project.root || ref.includes('://') ? cite(ledger, project, ref) : { kind: 'note', ref };
  } catch (error) {
    if (!(error instanceof ShadowError)) throw error;
    return { kind: 'note', ref };
  }
}
