// Memory's tools, under the names that Agent Shadow Brain gave them. Forgetting and approving are not offered.
import * as z from 'zod/mini';
import type { LessonView } from '../../memory/view.ts';
import type { Operations } from '../../operations/index.ts';
import { quoted } from '../result.ts';
import { type Tools, tool } from '../tool.ts';

const text = z.optional(z.string());
const number = z.optional(z.number());
const flag = z.optional(z.boolean());
const texts = z.optional(z.array(z.string()));

const LESSON = {
  content: z.string(),
  sources: texts,
  category: text,
  tags: texts,
  importance: number,
  projectDir: text,
};
const SCOPE = { projectDir: text, allProjects: flag };
const FILTERS = { ...SCOPE, projectId: text, agentTool: text, category: text, tag: text, limit: number };
const SEARCH = { query: text, keywords: texts, ...FILTERS, minImportance: number };

type Search = z.output<z.ZodMiniObject<typeof SEARCH>> & { minConfidence?: number };

export const MEMORY_TOOLS: Tools = {
  remember: tool(
    'writes',
    'Save one proven, lasting lesson for later agents. Sources: FILE, FILE:10-20, commit:SHA or URL.',
    LESSON,
    (lesson, shadow) => shadow.remember(lesson),
  ),
  supersede: tool(
    'writes',
    'Replace a lesson that is out of date.',
    { id: z.string(), ...LESSON },
    ({ id, ...lesson }, shadow) => shadow.remember({ ...lesson, supersedes: id }),
  ),
  retract: tool('writes', 'Hide a wrong lesson.', { id: z.string(), reason: text }, (input, shadow) =>
    shadow.retract(input),
  ),
  global_recall: tool(
    'reads',
    "Find this project's lessons, most relevant first.",
    SEARCH,
    async (input, shadow) => quoted({ memories: (await search(input, shadow)).map(briefly) }),
  ),
  global_recall_scored: tool(
    'reads',
    "As global_recall, with the signals behind each lesson's confidence.",
    { ...SEARCH, minConfidence: number },
    async (input, shadow) =>
      quoted({
        memories: (await search(input, shadow)).map((hit) => ({
          ...briefly(hit),
          confidence: hit.confidence,
        })),
      }),
  ),
  live_brain_brief: tool(
    'reads',
    'Get held claims, warnings and lessons, if no Shadow briefing came at the start.',
    { projectDir: text, resume: flag },
    (input, shadow) => shadow.brief(input),
  ),
};

/** The rest, for agents that look after memory or were written for those names. */
export const BRAIN_TOOLS: Tools = {
  get_lesson: tool(
    'reads',
    'Read one lesson whole, with those it replaced.',
    { id: z.string() },
    async (input, shadow) => quoted(await shadow.lesson(input)),
  ),
  global_stats: tool(
    'reads',
    'Count lessons by state, agent, category and tag.',
    SCOPE,
    async (input, shadow) => quoted(await shadow.memoryStats(input)),
  ),
  global_timeline: tool(
    'reads',
    'List what was learned, newest first.',
    FILTERS,
    async ({ agentTool, limit = 20, ...filters }, shadow) => {
      const { total, lessons } = await shadow.lessons({ ...filters, agent: agentTool, limit });
      return quoted({ total, memories: lessons.map(briefly) });
    },
  ),
  subconscious_inject: tool(
    'reads',
    'Get the briefing, with the lessons that bear on a task first.',
    { projectDir: text, agentTool: text, currentTask: text },
    // Who is calling is known from the connection.
    ({ projectDir, currentTask }, shadow) => shadow.brief({ projectDir, task: currentTask }),
  ),
  agent_handoff: tool(
    'reads',
    'Get what one agent needs to take over from another.',
    { fromAgent: z.string(), toAgent: z.string(), projectDir: text, task: text, limit: number },
    ({ fromAgent, toAgent, ...rest }, shadow) => shadow.handoff({ ...rest, from: fromAgent, to: toAgent }),
  ),
  live_brain_status: tool('reads', 'Say how healthy the lessons are.', SCOPE, (input, shadow) =>
    shadow.memoryStatus(input),
  ),
  live_brain_train_pack: tool(
    'reads',
    'Get the best lessons as chat examples; `total` says how many there are.',
    { ...SCOPE, minQuality: number, limit: number },
    async (input, shadow) => quoted(await shadow.trainPack(input)),
  ),
  attach_status: tool(
    'reads',
    'List the AI tools that are installed, and whether Shadow is attached to each.',
    { projectDir: text },
    async (input, shadow) => ({
      tools: (await shadow.audit(input)).filter(
        ({ installed, attached }) => installed || attached.length > 0,
      ),
    }),
  ),
  seed_draft: tool(
    'writes',
    'Draft a lesson, which stays out of recall until someone else approves it.',
    { ...LESSON, approvalMode: z.optional(z.enum(['user', 'agent', 'dual'])), approverAgent: text },
    ({ approvalMode, approverAgent, ...lesson }, shadow) =>
      shadow.draft({ ...lesson, mode: approvalMode, approver: approverAgent }),
  ),
};

function search(input: Search, shadow: Operations): Promise<LessonView[]> {
  const { query, keywords = [], agentTool: agent, limit = 10, ...rest } = input;
  const words = query === undefined ? keywords : [query, ...keywords];
  return shadow.recall({ ...rest, agent, limit, query: words.length > 0 ? words.join(' ') : undefined });
}

function briefly(lesson: LessonView): object {
  const { id, content, stale, staleReason, sources, agent, from, createdAt, project } = lesson;
  const confidence = { score: lesson.confidence.score, level: lesson.confidence.level };
  return {
    id,
    content,
    confidence,
    stale,
    ...(stale && { staleReason }),
    sources,
    agent,
    from,
    createdAt,
    project,
  };
}
