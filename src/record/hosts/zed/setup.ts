// Zed has no hooks, so it gets only the MCP server.
import { join } from 'node:path';
import { appData, keptOutOfGit, mcpServer } from '../../setup/common-changes.ts';
import type { HostSetup, Machine } from '../../setup/contract.ts';

const PROJECT_SETTINGS = '.zed/settings.json';

function folder(machine: Machine): string {
  if (machine.platform === 'darwin') return join(machine.userHome, '.config', 'zed');
  return join(appData(machine), machine.platform === 'win32' ? 'Zed' : 'zed');
}

export const zed: HostSetup = {
  name: 'zed',
  title: 'Zed',
  traces: (machine) => [folder(machine)],
  changes(machine, project) {
    const file = project ? join(project, PROJECT_SETTINGS) : join(folder(machine), 'settings.json');
    return [
      { ...mcpServer(machine, file), path: ['context_servers', 'shadow'], allowsComments: true },
      ...keptOutOfGit(project, PROJECT_SETTINGS),
    ];
  },
};
