import { join, resolve } from 'node:path';
import { keptOutOfGit, localMcpServer, xdgConfig } from '../../setup/common-changes.ts';
import type { HostSetup, Machine } from '../../setup/contract.ts';
import { pluginText } from './plugin.ts';

const PLUGIN = 'plugins/shadow.js';
const SETTINGS = 'opencode.json';

// The host follows the XDG layout on every platform.
const configFolder = (machine: Machine): string => join(xdgConfig(machine), 'opencode');
const dataFolder = ({ env, userHome }: Machine): string =>
  resolve(env.XDG_DATA_HOME || join(userHome, '.local', 'share'), 'opencode');

export const opencode: HostSetup = {
  name: 'opencode',
  title: 'OpenCode',
  traces: (machine) => [configFolder(machine), dataFolder(machine)],
  changes(machine, project) {
    const folder = project ? join(project, '.opencode') : configFolder(machine);
    return [
      {
        kind: 'file',
        purpose: 'hooks',
        file: join(folder, PLUGIN),
        text: pluginText(machine.launchers.hook),
      },
      {
        ...localMcpServer(machine, join(folder, SETTINGS)),
        // The host would otherwise add this itself, and detach could not restore the file.
        requires: { $schema: 'https://opencode.ai/config.json' },
      },
      ...keptOutOfGit(project, `.opencode/${PLUGIN}`, `.opencode/${SETTINGS}`),
    ];
  },
  transcripts: (machine) => resolve(dataFolder(machine), machine.env.OPENCODE_DB || 'opencode.db'),
  // The host writes to its database whenever it starts, with or without a prompt.
  workedAt: async (path) => (await import('./database.ts')).lastMessageAt(path),
  advice: () => ['Restart any OpenCode session that is open.'],
};
