import { join } from 'node:path';
import { keptOutOfGit, mcpServer } from '../../setup/common-changes.ts';
import type { Change, HostSetup } from '../../setup/contract.ts';

const HOOKS = '.cursor/hooks.json';
const MCP = '.cursor/mcp.json';

// biome-ignore format: a plain list
const EVENTS = [
  'sessionStart', 'beforeSubmitPrompt', 'preToolUse', 'postToolUse', 'postToolUseFailure', 'afterFileEdit',
  'afterAgentResponse', 'subagentStop', 'preCompact', 'stop', 'sessionEnd',
];

export const cursor: HostSetup = {
  name: 'cursor',
  title: 'Cursor',
  traces: ({ userHome }) => [join(userHome, '.cursor')],
  changes(machine, project) {
    const { launchers, platform, userHome } = machine;
    // Cursor does not say which shell it uses on Windows, and this form suits both.
    const command =
      platform === 'win32'
        ? `cmd /d /c ${launchers.hookCommand('cursor', 'cmd')}`
        : launchers.hookCommand('cursor');
    const hook = (event: string): Change => ({
      kind: 'entry',
      purpose: 'hooks',
      file: join(project ?? userHome, HOOKS),
      path: ['hooks', event],
      // In seconds.
      value: { command, timeout: 5 },
      requires: { version: 1 },
    });
    return [
      ...EVENTS.map(hook),
      mcpServer(machine, join(project ?? userHome, MCP), { type: 'stdio' }),
      ...keptOutOfGit(project, HOOKS, MCP),
    ];
  },
  advice: () => ['Restart Cursor.'],
};
