import * as z from 'zod/mini';
import { quoted } from '../result.ts';
import { type Tools, tool } from '../tool.ts';

const PAGE = 20;
const limit = z._default(z.int().check(z.minimum(1), z.maximum(50)), 10);
const ordinal = z.int().check(z.minimum(1), z.maximum(1e8));
const allProjects = z.optional(z.boolean());
const scope = (isEverywhere?: boolean): string | undefined => (isEverywhere ? undefined : process.cwd());

export const RECORD_TOOLS: Tools = {
  list_sessions: tool(
    'reads',
    "List this project's recorded agent sessions, newest first.",
    { limit, allProjects },
    async ({ limit, allProjects }, shadow) => {
      const projectDir = scope(allProjects);
      const found = await shadow.sessions({ projectDir, limit: limit + 1 });
      const sessions = found.slice(0, limit).map(({ projectId, lastEventAt, ...session }) => session);
      return quoted({ projectDir, sessions, hasMore: found.length > limit });
    },
  ),
  search_sessions: tool(
    'reads',
    'Find past prompts, commands, edits and output that hold all of these words.',
    { query: z.string(), limit, allProjects },
    async ({ query, limit, allProjects }, shadow) => {
      const projectDir = scope(allProjects);
      const found = await shadow.search({ query, projectDir, limit: limit + 1 });
      return quoted({ projectDir, hits: found.slice(0, limit), hasMore: found.length > limit });
    },
  ),
  show_session: tool(
    'reads',
    `Read a session's prompts, tool calls and replies, ${PAGE} events a page.`,
    { id: z.string(), page: z._default(ordinal, 1) },
    async ({ id, page }, shadow) => {
      const session = await shadow.show({ id });
      const events = session.timeline
        .slice((page - 1) * PAGE, page * PAGE)
        .map(({ seq, at, type, extensions: { tool, call, agent, denied }, data }) => ({
          seq,
          at,
          type,
          tool,
          call,
          agent,
          denied,
          data,
        }));
      return quoted({ id: session.id, page, pages: Math.ceil(session.timeline.length / PAGE), events });
    },
  ),
  why: tool(
    'reads',
    'Find the session, prompt and model that wrote a line of a file.',
    { file: z.string(), line: ordinal },
    async (input, shadow) => quoted(await shadow.why(input)),
  ),
  verify: tool(
    'reads',
    'Check that a session is as it was signed; without id, the whole ledger.',
    { id: z.optional(z.string()) },
    ({ id }, shadow) => (id === undefined ? shadow.verify() : shadow.verifySession({ id })),
  ),
};
