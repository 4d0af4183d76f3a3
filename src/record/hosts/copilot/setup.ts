import { join, resolve } from 'node:path';
import { keptOutOfGit, mcpServer } from '../../setup/common-changes.ts';
import type { Change, HostSetup, Machine } from '../../setup/contract.ts';

const PROJECT_HOOKS = '.github/hooks/shadow.json';

/** With these spellings a payload is the one that Claude Code's hooks get, so an event is known by either. */
// biome-ignore format: a plain list
const EVENTS = [
  'SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'SubagentStart',
  'SubagentStop', 'PreCompact', 'Stop', 'SessionEnd',
];

const folder = ({ env, userHome }: Machine): string =>
  resolve(env.COPILOT_HOME || join(userHome, '.copilot'));

export const copilot: HostSetup = {
  name: 'copilot',
  title: 'Copilot',
  traces: (machine) => [folder(machine)],
  changes(machine, project) {
    const { shell } = machine.launchers;
    const command = machine.launchers.hookCommand('copilot');
    const hook = (event: string): Change => ({
      kind: 'entry',
      purpose: 'hooks',
      file: project ? join(project, PROJECT_HOOKS) : join(folder(machine), 'hooks', 'shadow.json'),
      path: ['hooks', event],
      value: { type: 'command', [shell === 'sh' ? 'bash' : shell]: command, timeoutSec: 5 },
      requires: { version: 1 },
    });
    const server = mcpServer(machine, join(folder(machine), 'mcp-config.json'), {
      type: 'local',
      tools: ['*'],
    });
    return [...EVENTS.map(hook), ...(project ? keptOutOfGit(project, PROJECT_HOOKS) : [server])];
  },
  advice: (_, project) => [
    'Restart any Copilot session that is open.',
    ...(project
      ? [
          "Copilot's MCP file for a project is meant to be committed: attach it without --project to add the server.",
        ]
      : []),
  ],
};
