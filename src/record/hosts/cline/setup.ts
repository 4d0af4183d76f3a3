import { join, resolve } from 'node:path';
import { keptOutOfGit, mcpServer } from '../../setup/common-changes.ts';
import type { Change, HostSetup, Machine } from '../../setup/contract.ts';
import { dataFolder } from './messages.ts';

const PROJECT_HOOKS = '.clinerules/hooks';
const EVENTS = [
  'TaskStart',
  'TaskResume',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'TaskComplete',
  'TaskCancel',
];

/** The one folder of hooks that both the extension and the CLI read is in here. */
const documents = ({ userHome }: Machine): string => join(userHome, 'Documents', 'Cline');
const data = ({ env, userHome }: Machine): string => dataFolder(env, userHome);

export const cline: HostSetup = {
  name: 'cline',
  title: 'Cline',
  traces: (machine) => [documents(machine), data(machine)],
  changes(machine, project) {
    const { launchers, platform, env } = machine;
    const isWindows = platform === 'win32';
    const names = EVENTS.map((event) => (isWindows ? `${event}.ps1` : event));
    const notice = '# Written by shadow attach; shadow detach removes it.';
    // Without a byte-order mark, Windows PowerShell misreads a path that is not ASCII.
    const text = isWindows
      ? `\uFEFF${notice}\r\n${launchers.hookCommand('cline')}\r\n`
      : `#!/bin/sh\n${notice}\n${launchers.hookCommand('cline')}\n`;
    const folder = project ? join(project, PROJECT_HOOKS) : join(documents(machine), 'Hooks');
    const hook = (name: string): Change => ({
      kind: 'file',
      purpose: 'hooks',
      file: join(folder, name),
      text,
      isExecutable: true,
    });
    const servers = resolve(
      env.CLINE_MCP_SETTINGS_PATH || join(data(machine), 'settings', 'cline_mcp_settings.json'),
    );
    return [
      ...names.map(hook),
      ...(project
        ? keptOutOfGit(project, ...names.map((name) => `${PROJECT_HOOKS}/${name}`))
        : [mcpServer(machine, servers)]),
    ];
  },
  advice: (_, project) => [
    "Check that hooks are turned on in Cline's settings.",
    ...(project
      ? ['Cline has no MCP settings for one project: attach it without --project to add the server.']
      : []),
  ],
};
