// The projects that a person might mean. Call `refresh` with the lessons and sessions indexes first.
import { hash } from 'node:crypto';
import { ShadowError } from '../error.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { PROJECT_SPAN } from './lessons-index.ts';
import type { Project } from './project.ts';

export interface KnownProject {
  folder: string;
}

const TAUGHT = `
  SELECT id, (
    SELECT text ->> '$.data.folder' FROM lessons JOIN payloads USING (leaf)
    WHERE lessons.no BETWEEN known.no * ${PROJECT_SPAN} AND known.no * ${PROJECT_SPAN} + written AND state = 'current'
    ORDER BY lessons.no DESC LIMIT 1) AS folder
  FROM lesson_projects AS known ORDER BY written DESC`;

const RECORDED = 'SELECT project_id AS id, folder FROM project_folders ORDER BY 2';

/** By each project's id. */
export function foldersOf(ledger: Ledger): Map<string, string> {
  const rows = [TAUGHT, RECORDED].flatMap((query) =>
    ledger.sql<{ id: string; folder: string | null }>(query).all(),
  );
  const folders = new Map<string, string>();
  for (const { id, folder } of rows) if (folder && !folders.has(id)) folders.set(id, folder);
  return folders;
}

/** Takes Shadow's id, or Agent Shadow Brain's, which is the start of the SHA-1 of the folder's path. */
export function folderOfProject(ledger: Ledger, given: string): string {
  for (const [id, folder] of foldersOf(ledger))
    if (given === id || given === hash('sha1', folder).slice(0, 16)) return folder;
  throw new ShadowError('NOT_FOUND', `no project has the id ${given}`, 'give its folder as projectDir');
}

/** Those with most lessons first, then those with only sessions. `here` leads if it is one of them, and is last if not. */
export function knownProjects(ledger: Ledger, here: Project): KnownProject[] {
  const folders = foldersOf(ledger);
  const own = here.ids.map((id) => folders.get(id)).find(Boolean);
  const ordered = own ? [own, ...folders.values()] : [...folders.values(), here.main];
  return [...new Set(ordered)].map((folder) => ({ folder }));
}
