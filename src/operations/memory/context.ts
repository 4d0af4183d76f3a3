// What memory's operations share: their common inputs, who is calling, and the project that they mean.
import { existsSync } from 'node:fs';
import * as z from 'zod/mini';
import { ShadowError } from '../../error.ts';
import { refresh, refreshIn } from '../../ledger/indexes.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Writer } from '../../ledger/writer.ts';
import { agentName, type Caller } from '../../memory/caller.ts';
import { LIMITS } from '../../memory/compose.ts';
import { MEMORY_INDEXES, writeMemory } from '../../memory/indexes.ts';
import type { Filter } from '../../memory/lesson.ts';
import { type Project, projectAt } from '../../memory/project.ts';
import { folderOfProject } from '../../memory/projects.ts';
import { shareDue } from '../../memory/sharing/offer.ts';
import { SourceChecker } from '../../memory/sources/check.ts';
import { currentSession } from '../../record/current-session.ts';
import { HOOKS } from '../../record/hosts/hooks.ts';
import { sessionsIndex } from '../../record/sessions-index.ts';
import type { Context } from '../context.ts';

export const id = z.string().check(z.trim(), z.minLength(1));
export const label = z.optional(z.string().check(z.maxLength(LIMITS.label)));
export const reason = z.optional(z.string().check(z.maxLength(2000)));
export const share = z.optional(z.number().check(z.minimum(0), z.maximum(1)));
export const limit = z.optional(z.int().check(z.positive()));
/** Any folder of the project. The current one by default. */
export const projectDir = z.optional(z.string());

export const SCOPE = { projectDir, allProjects: z.optional(z.boolean()) };
export const FILTERS = {
  ...SCOPE,
  projectId: label,
  agent: label,
  category: label,
  tag: label,
  minImportance: share,
};

export const LESSON = {
  content: z.string().check(z.maxLength(LIMITS.content)),
  projectDir,
  category: label,
  tags: z.optional(z.array(z.string().check(z.maxLength(LIMITS.label))).check(z.maxLength(LIMITS.items))),
  /** `FILE`, `FILE:10-20`, `commit:SHA`, a URL, `event:SESSION#SEQ` or `receipt:ID`. */
  sources: z.optional(z.array(z.string().check(z.maxLength(LIMITS.source))).check(z.maxLength(LIMITS.items))),
  importance: share,
};

export interface Memory {
  ledger: Ledger;
  project: Project;
  checker: SourceChecker;
  filter: Filter;
}

type Asked = Omit<Filter, 'projects'> & { projectDir?: string; projectId?: string; allProjects?: boolean };

export async function openMemory(context: Context, asked: Asked = {}): Promise<Memory> {
  const { projectDir = process.cwd(), projectId, allProjects, agent, category, tag, minImportance } = asked;
  const ledger = await context.ledger(...MEMORY_INDEXES, ...(projectId ? [sessionsIndex] : []));
  const folder = projectId ? ledger.read(() => folderOfProject(ledger, projectId)) : projectDir;
  const project = projectAt(folder, context.home);
  // A folder that is gone may still have lessons. Otherwise it is a slip, which must not read as "nothing found".
  if (!existsSync(project.folder) && !hasLessons(ledger, project)) {
    throw new ShadowError(
      'NOT_FOUND',
      `there is no folder ${project.folder}`,
      'name a folder of the project',
    );
  }
  const projects = allProjects ? undefined : project.ids;
  const filter = { projects, agent: agent && agentName(agent), category, tag, minImportance };
  return { ledger, project, checker: new SourceChecker(ledger, project), filter };
}

/** Shares at once what is to be shared, since only now are its sources sure to be as they were cited. */
export function writeLessons<Result>({ ledger, project }: Memory, work: (writer: Writer) => Result): Result {
  return writeMemory(ledger, (writer) => {
    const from = writer.size;
    const result = work(writer);
    refreshIn(writer, ...MEMORY_INDEXES);
    shareDue(writer, from, project);
    return result;
  });
}

function hasLessons(ledger: Ledger, { id }: Project): boolean {
  return ledger.read(() => ledger.sql('SELECT 1 FROM lesson_projects WHERE id = ?').get(id)) !== undefined;
}

/** A call from a host's shell or MCP server is signed with that host and its session. `tool` names the call. */
export function callerOf({ caller }: Context, ledger: Ledger, tool: string): Caller {
  if (caller.id !== 'shell' && caller.id !== 'mcp') return { ...caller, name: agentName(caller.name) };
  refresh(ledger, [sessionsIndex]);
  const session = currentSession(ledger, { words: [tool] });
  const hosts = ledger.sql<{ host: string }>('SELECT host FROM session_streams WHERE session = ?');
  const host = session && ledger.read(() => hosts.get(session)?.host);
  // A host's MCP client goes by a longer name, such as `codex-mcp-client`.
  const name = agentName(caller.name);
  return {
    ...caller,
    name: agentName(host || (Object.keys(HOOKS).find((known) => name.includes(known)) ?? name)),
    session,
  };
}
