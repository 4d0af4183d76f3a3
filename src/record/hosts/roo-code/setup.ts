// Roo Code gets only the MCP server. The user's settings are in VS Code's storage for the extension.
import { join } from 'node:path';
import { appData, keptOutOfGit, mcpServer } from '../../setup/common-changes.ts';
import type { HostSetup, Machine } from '../../setup/contract.ts';

const PROJECT_SETTINGS = '.roo/mcp.json';

const folder = (machine: Machine): string =>
  join(appData(machine), 'Code', 'User', 'globalStorage', 'rooveterinaryinc.roo-cline');

export const rooCode: HostSetup = {
  name: 'roo-code',
  title: 'Roo Code',
  traces: (machine) => [folder(machine)],
  changes(machine, project) {
    const file = project
      ? join(project, PROJECT_SETTINGS)
      : join(folder(machine), 'settings', 'mcp_settings.json');
    return [mcpServer(machine, file), ...keptOutOfGit(project, PROJECT_SETTINGS)];
  },
};
