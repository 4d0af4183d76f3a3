// Every tool set, by its name in `shadow mcp --tools`. Callers are agents, so no set may offer an act that
// belongs to a person, or write a file that the caller names.
import { ShadowError } from '../../error.ts';
import type { Context } from '../../operations/context.ts';
import type { Tools } from '../tool.ts';

const TOOL_SETS = {
  record: async () => (await import('./record.ts')).RECORD_TOOLS,
  guard: async () => (await import('./guard.ts')).GUARD_TOOLS,
  board: async () => (await import('./board.ts')).BOARD_TOOLS,
  credit: async () => (await import('./credit.ts')).CREDIT_TOOLS,
  memory: async () => (await import('./memory.ts')).MEMORY_TOOLS,
  brain: async () => (await import('./memory.ts')).BRAIN_TOOLS,
  // A manifest is public, so it has no context and lists nobody's agents.
  teach: async (context) => (context ? (await import('./teach.ts')).teachTools(context) : {}),
} satisfies Record<string, (context?: Context) => Promise<Tools>>;

/** What every coding agent has a use for. */
const DEFAULT_SETS: (keyof typeof TOOL_SETS)[] = ['record', 'guard', 'board', 'memory'];

/** `given` is a list of set names, or `all`. */
export async function loadTools(given = DEFAULT_SETS.join(), context?: Context): Promise<Tools> {
  const known = [...Object.keys(TOOL_SETS), 'all'];
  const names = given.toLowerCase().match(/[^\s,;]+/g) ?? [given];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new ShadowError('USAGE', `there is no tool set "${unknown}"`, `choose from ${known.join(', ')}`);
  }
  const chosen = Object.entries(TOOL_SETS).filter(([name]) => names.includes(name) || names.includes('all'));
  return Object.assign({}, ...(await Promise.all(chosen.map(([, load]) => load(context)))));
}
