// Changes that several hosts have in common.
import { join, resolve } from 'node:path';
import { tryGit } from '../../git.ts';
import type { JsonObject } from '../../json.ts';
import { findCheckout } from '../../ledger/project.ts';
import type { BlockChange, Change, JsonChange, Machine } from './contract.ts';

/**
 * The hooks shape of Claude Code, Codex and Gemini CLI. `events` gives each event's own members, such as
 * `async` and `timeout`, whose unit is the host's.
 */
export function commandHooks(
  target: Pick<JsonChange, 'file' | 'allowsComments'>,
  command: string,
  events: Record<string, JsonObject>,
): JsonChange[] {
  return Object.entries(events).map(([event, members]) => ({
    ...target,
    kind: 'entry',
    purpose: 'hooks',
    path: ['hooks', event],
    value: { hooks: [{ type: 'command', command, ...members }] },
  }));
}

export const xdgConfig = ({ env, userHome }: Machine): string =>
  resolve(env.XDG_CONFIG_HOME || join(userHome, '.config'));

/** Where desktop programs keep a user's settings. */
export function appData(machine: Machine): string {
  const { env, platform, userHome } = machine;
  if (platform === 'darwin') return join(userHome, 'Library', 'Application Support');
  if (platform === 'win32') return resolve(env.APPDATA || join(userHome, 'AppData', 'Roaming'));
  return xdgConfig(machine);
}

/** The usual shape of an MCP registration. `more` is what else the host wants in it. */
export function mcpServer({ launchers }: Machine, file: string, more: JsonObject = {}): JsonChange {
  const value = { ...more, ...launchers.mcp };
  return { kind: 'member', purpose: 'mcp', file, path: ['mcpServers', 'shadow'], value };
}

/** The same in the shape of OpenCode and Kilo Code. */
export function localMcpServer({ launchers: { mcp } }: Machine, file: string): JsonChange {
  const value = { type: 'local', command: [mcp.command, ...mcp.args] };
  return { kind: 'member', purpose: 'mcp', file, path: ['mcp', 'shadow'], value, allowsComments: true };
}

/** Hides a project's files that hold this machine's paths from `git add`, in this clone only. */
export function keptOutOfGit(project: string | undefined, ...files: string[]): BlockChange[] {
  const gitFolder = project && findCheckout(project).gitFolder;
  if (!gitFolder) return [];
  const file = join(gitFolder, 'info', 'exclude');
  return files.map((name) => ({ kind: 'block', purpose: 'git ignore', file, lines: [`/${name}`] }));
}

/** The first of those files that Git tracks already, and so cannot be told to ignore. */
export function trackedAmong(changes: Change[], project: string): string | undefined {
  const names = changes.flatMap((change) =>
    change.kind === 'block' && change.purpose === 'git ignore'
      ? change.lines.map((line) => line.slice(1))
      : [],
  );
  return names.length > 0 ? tryGit(project, ['ls-files', '--', ...names])?.split('\n')[0] : undefined;
}
