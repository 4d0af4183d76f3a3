import { join, resolve } from 'node:path';
import { asObject } from '../../../json.ts';
import { commandHooks, keptOutOfGit } from '../../setup/common-changes.ts';
import type { BlockChange, HostSetup, Machine } from '../../setup/contract.ts';
import { parseToml, REVIEW, reviewCheck } from './review.ts';

/**
 * Timeouts are in seconds, and Codex allows the last two no more than 3. It waits only for a briefing, the guard's
 * answer and the end of the session. Any change to an entry turns it off until the user reviews it again.
 */
const EVENTS = {
  SessionStart: { timeout: 5 },
  SubagentStart: { timeout: 5 },
  UserPromptSubmit: { async: true, timeout: 30 },
  PreToolUse: { timeout: 5 },
  PostToolUse: { async: true, timeout: 30 },
  SubagentStop: { async: true, timeout: 30 },
  PreCompact: { async: true, timeout: 30 },
  Stop: { async: true, timeout: 30 },
  Interrupt: { async: true, timeout: 3 },
  SessionEnd: { timeout: 3 },
};

/** Keys and subtables that the user or Codex adds to our table. Left behind, they would stop Codex starting. */
const IN_OUR_TABLE = String.raw`(?:[ \t]*#.*[\r\n]+)*[ \t]*(?:[^\s#[]|\[mcp_servers\.shadow\.)`;

const home = ({ env, userHome }: Machine): string => resolve(env.CODEX_HOME || join(userHome, '.codex'));
const folder = (machine: Machine, project?: string): string =>
  project ? join(project, '.codex') : home(machine);

export const codex: HostSetup = {
  name: 'codex',
  title: 'Codex',
  traces: (machine) => [home(machine)],
  changes(machine, project) {
    const command = machine.launchers.hookCommand('codex');
    return [
      ...commandHooks({ file: join(folder(machine, project), 'hooks.json') }, command, EVENTS),
      server(machine, join(folder(machine, project), 'config.toml')),
      ...keptOutOfGit(project, '.codex/hooks.json', '.codex/config.toml'),
    ];
  },
  transcripts: (machine) => join(home(machine), 'sessions'),
  advice: (_, project) => [
    `Codex skips hooks that you have not reviewed: ${REVIEW}${project ? ', and trust this project' : ''}.`,
  ],
  checks: (machine, project) => [
    reviewCheck(machine, join(folder(machine, project), 'hooks.json'), join(home(machine), 'config.toml')),
  ],
};

function server({ launchers: { mcp } }: Machine, file: string): BlockChange {
  return {
    kind: 'block',
    purpose: 'mcp',
    file,
    lines: [
      '[mcp_servers.shadow]',
      `command = ${JSON.stringify(mcp.command)}`,
      `args = ${JSON.stringify(mcp.args)}`,
    ],
    continuation: IN_OUR_TABLE,
    parse: parseToml,
    isTaken: (text) => 'shadow' in asObject(parseToml(text).mcp_servers),
  };
}
