// Memory's routes, under the names that Agent Shadow Brain gave them. A token is always an agent, so none of them
// forgets a lesson or approves as the user. `projectDir` chooses a project; no file's content is ever sent.
import { ShadowError } from '../error.ts';
import type { Call, Route } from './route.ts';

const SCOPE = ['projectDir', 'allProjects'];
const FILTERS = [...SCOPE, 'agent', 'category', 'tag', 'minImportance', 'limit'];
const LESSON = ['content', 'projectDir', 'category', 'tags', 'sources', 'importance'];

type Entry = Omit<Route, 'method' | 'path' | 'access'>;

const get = (name: string, query: string[], entry: Entry): Route => {
  return { method: 'GET', path: `/api/v6/${name}`, access: 'read', query, ...entry };
};
const post = (name: string, body: string[], entry: Entry): Route => {
  return { method: 'POST', path: `/api/v6/${name}`, access: 'write', body, ...entry };
};
const getOrPost = (name: string, members: string[], entry: Entry): Route[] => [
  get(name, members, entry),
  { ...post(name, members, entry), access: 'read' },
];

export const MEMORY_ROUTES: Route[] = [
  ...getOrPost('live-brain', [...SCOPE, 'format'], {
    operation: 'memoryStatus',
    gives: 'What `shadow memory status --json` prints, or with `format=markdown` the briefing',
    handle: liveBrain,
  }),
  ...getOrPost('resume-pack', ['projectDir', 'task'], {
    operation: 'brief',
    gives: 'What `shadow brief --resume --json` prints',
    handle: ({ input, shadow }) => shadow.brief({ ...input, resume: true }),
  }),
  ...getOrPost('ww2br-recall', ['query', ...FILTERS, 'minConfidence'], {
    operation: 'recall',
    gives: 'What `shadow recall --json` prints',
  }),
  ...getOrPost('memory-browser', ['query', ...FILTERS, 'history', 'offset'], {
    operation: 'lessons',
    summary: 'List lessons, newest first, or with `query` the most relevant first.',
    gives: '`{total, lessons}`',
    handle: browse,
  }),
  get('memory-graph', FILTERS, {
    operation: 'memoryGraph',
    gives: '`{nodes, links, total}`',
    handle: ({ input, shadow }) => shadow.memoryGraph(everywhere(input)),
  }),
  get('memory-intelligence', SCOPE, {
    operation: 'memoryStats',
    gives: 'What `shadow memory stats --json` prints, with `status` and the `recent` lessons',
    handle: intelligence,
  }),
  post('remember', [...LESSON, 'supersedes'], {
    operation: 'remember',
    gives: '`{id, outcome, supersedes, redacted}`',
  }),
  post('retract', ['id', 'reason'], { operation: 'retract', gives: '`{id}`' }),
  get('seed-drafts', [...SCOPE, 'history'], {
    operation: 'drafts',
    gives: 'What `shadow memory drafts --json` prints',
    handle: ({ input, shadow }) => shadow.drafts(everywhere(input)),
  }),
  post('seed-draft', [...LESSON, 'mode', 'approver', 'topic', 'approvalMode', 'approverAgent'], {
    operation: 'draft',
    gives: 'The draft, with the `hash` of its content',
    handle: ({ input: { topic, approvalMode, approverAgent, ...input }, shadow }) =>
      shadow.draft({
        ...input,
        content: input.content ?? topic,
        mode: input.mode ?? approvalMode,
        approver: input.approver ?? approverAgent,
      } as never),
  }),
  post('seed-approve', ['id', 'hash'], {
    operation: 'approveDraft',
    gives: "The draft, approved by the token's agent",
  }),
  post('seed-reject', ['id', 'reason'], { operation: 'rejectDraft', gives: 'The draft' }),
  post('seed-commit', ['id'], { operation: 'commitDraft', gives: 'The draft, with the id of its `lesson`' }),
];

/** Views of memory as a whole cover every project, unless one is named. */
function everywhere(input: Call['input']): Call['input'] {
  return { ...input, allProjects: input.allProjects ?? input.projectDir === undefined };
}

async function liveBrain({ input: { format, ...input }, shadow, apart }: Call): Promise<unknown> {
  if (format !== 'markdown') return apart('memoryStatus', input);
  const { text } = await shadow.brief({ projectDir: input.projectDir } as never);
  return new Response(text, { headers: { 'Content-Type': 'text/markdown; charset=utf-8' } });
}

async function browse({ input, shadow }: Call): Promise<object> {
  const { query, history, offset, limit = 60, ...filters } = everywhere(input);
  if (!query) return shadow.lessons({ ...filters, history, offset, limit } as never);
  if (offset || history)
    throw new ShadowError(
      'USAGE',
      'a search takes neither offset nor history',
      'raise limit, or leave out query',
    );
  const lessons = await shadow.recall({ ...filters, query, limit } as never);
  return { total: lessons.length, lessons };
}

async function intelligence({ input, shadow, apart }: Call): Promise<object> {
  const scope = everywhere(input);
  return {
    ...((await apart('memoryStats', scope)) as object),
    status: await apart('memoryStatus', scope),
    recent: (await shadow.lessons({ ...scope, limit: 10 })).lessons,
  };
}
