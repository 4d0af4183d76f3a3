import { join } from 'node:path';
import { keptOutOfGit, mcpServer } from '../../setup/common-changes.ts';
import type { Change, HostSetup, Machine } from '../../setup/contract.ts';

const PROJECT_HOOKS = '.windsurf/hooks.json';
const TOOLS = ['read_code', 'write_code', 'run_command', 'mcp_tool_use'];
const EVENTS = [
  'pre_user_prompt',
  ...TOOLS.flatMap((tool) => [`pre_${tool}`, `post_${tool}`]),
  'post_cascade_response',
];

const folder = ({ userHome }: Machine): string => join(userHome, '.codeium', 'windsurf');

export const windsurf: HostSetup = {
  name: 'windsurf',
  title: 'Windsurf',
  traces: (machine) => [folder(machine)],
  changes(machine, project) {
    const { launchers, platform } = machine;
    // A denial is exit code 2, which PowerShell would otherwise turn into 1.
    const command = launchers.hookCommand('windsurf') + (platform === 'win32' ? '; exit $LASTEXITCODE' : '');
    const file = project ? join(project, PROJECT_HOOKS) : join(folder(machine), 'hooks.json');
    const hook = (event: string): Change => ({
      kind: 'entry',
      purpose: 'hooks',
      file,
      path: ['hooks', event],
      value: { command },
    });
    return [
      ...EVENTS.map(hook),
      ...(project
        ? keptOutOfGit(project, PROJECT_HOOKS)
        : [mcpServer(machine, join(folder(machine), 'mcp_config.json'))]),
    ];
  },
  advice: (_, project) => [
    'Restart Windsurf.',
    ...(project
      ? ['Windsurf has no MCP settings for one project: attach it without --project to add the server.']
      : []),
  ],
};
