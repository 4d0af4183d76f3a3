import { join, resolve } from 'node:path';
import { parseObject } from '../../../json.ts';
import { failed } from '../../setup/check.ts';
import { commandHooks, keptOutOfGit, mcpServer } from '../../setup/common-changes.ts';
import type { Check, HostSetup, Machine } from '../../setup/contract.ts';
import { readSettings } from '../../setup/settings-file.ts';

const LOCAL_SETTINGS = '.claude/settings.local.json';

/**
 * Timeouts are in seconds. The host waits only for a briefing, the guard's answer and SessionEnd. On exit it
 * kills the other hooks, so SessionEnd must record what they missed, before a container that ends with the host is
 * gone.
 */
const EVENTS = {
  SessionStart: { timeout: 5 },
  SubagentStart: { timeout: 5 },
  UserPromptSubmit: { async: true },
  PreToolUse: { timeout: 5 },
  PostToolUse: { async: true },
  PostToolUseFailure: { async: true },
  SubagentStop: { async: true },
  PreCompact: { async: true },
  Stop: { async: true },
  SessionEnd: { timeout: 5 },
};

const folder = ({ env, userHome }: Machine): string =>
  resolve(env.CLAUDE_CONFIG_DIR || join(userHome, '.claude'));
const stateFile = ({ env, userHome }: Machine): string =>
  resolve(env.CLAUDE_CONFIG_DIR || userHome, '.claude.json');
const settingsFile = (machine: Machine, project?: string): string =>
  project ? join(project, LOCAL_SETTINGS) : join(folder(machine), 'settings.json');
const switchIn = (file: string): unknown => parseObject(readSettings(file)?.trim() ?? '')?.disableAllHooks;

export const claudeCode: HostSetup = {
  name: 'claude-code',
  title: 'Claude Code',
  traces: (machine) => [folder(machine), stateFile(machine)],
  mergesScopes: true,
  changes(machine, project) {
    const file = settingsFile(machine, project);
    // The project's own .mcp.json is meant to be committed, so a project's server goes in the user's file too.
    const scope = project
      ? ['projects', machine.platform === 'win32' ? project.replaceAll('\\', '/') : project]
      : [];
    return [
      ...commandHooks({ file }, machine.launchers.hookCommand('claude-code', 'sh'), EVENTS),
      {
        ...mcpServer(machine, stateFile(machine), { type: 'stdio' }),
        path: [...scope, 'mcpServers', 'shadow'],
      },
      ...keptOutOfGit(project, LOCAL_SETTINGS),
    ];
  },
  transcripts: (machine) => join(folder(machine), 'projects'),
  advice: (machine, project) => [
    ...(switchIn(settingsFile(machine, project)) === true
      ? ['Nothing is recorded until you remove disableAllHooks from those settings.']
      : []),
    'Restart any Claude Code session that is open.',
  ],
  checks: (machine, project = process.cwd()) => hooksSwitch(machine, project),
};

/** The most local file that has the setting decides. */
function hooksSwitch(machine: Machine, project: string): Check[] {
  const files = [
    settingsFile(machine, project),
    join(project, '.claude/settings.json'),
    settingsFile(machine),
  ];
  const decisive = files.find((file) => switchIn(file) !== undefined);
  if (!decisive || switchIn(decisive) !== true) return [];
  return [
    { name: 'claude-code hooks', ...failed(`${decisive} sets disableAllHooks`, 'remove that setting') },
  ];
}
