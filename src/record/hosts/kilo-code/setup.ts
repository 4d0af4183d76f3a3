// Kilo Code gets only the MCP server. Its settings have OpenCode's shape.
import { join } from 'node:path';
import { keptOutOfGit, localMcpServer, xdgConfig } from '../../setup/common-changes.ts';
import type { HostSetup, Machine } from '../../setup/contract.ts';

const SETTINGS = 'kilo.jsonc';

const folder = (machine: Machine): string => join(xdgConfig(machine), 'kilo');

export const kiloCode: HostSetup = {
  name: 'kilo-code',
  title: 'Kilo Code',
  traces: (machine) => [folder(machine)],
  changes: (machine, project) => [
    localMcpServer(machine, join(project ? join(project, '.kilo') : folder(machine), SETTINGS)),
    ...keptOutOfGit(project, `.kilo/${SETTINGS}`),
  ],
};
