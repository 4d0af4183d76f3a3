import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import { readText } from '../../../files.ts';
import { asObject, stringsIn } from '../../../json.ts';
import { failed } from '../../setup/check.ts';
import { commandHooks, keptOutOfGit, mcpServer } from '../../setup/common-changes.ts';
import type { Check, HostSetup, Machine } from '../../setup/contract.ts';

const SETTINGS = '.gemini/settings.json';

/** In milliseconds. The host waits for every hook, so those around each model call are left unwired. */
const LIMIT = { timeout: 5000 };
const EVENTS = {
  SessionStart: LIMIT,
  BeforeAgent: LIMIT,
  BeforeTool: LIMIT,
  AfterTool: LIMIT,
  AfterAgent: LIMIT,
  SessionEnd: LIMIT,
};

const home = ({ env, userHome }: Machine): string => resolve(env.GEMINI_CLI_HOME || userHome);

export const geminiCli: HostSetup = {
  name: 'gemini-cli',
  title: 'Gemini CLI',
  traces: (machine) => [join(home(machine), '.gemini')],
  changes(machine, project) {
    const target = { file: join(project ?? home(machine), SETTINGS), allowsComments: true };

    return [
      ...commandHooks(target, machine.launchers.hookCommand('gemini-cli'), EVENTS),
      { ...mcpServer(machine, target.file), ...target },
      ...keptOutOfGit(project, SETTINGS),
    ];
  },
  transcripts: (machine) => join(home(machine), '.gemini', 'tmp'),
  advice: (_, project) => [
    'Restart any Gemini CLI session that is open.',
    ...(project
      ? ['Trust this folder in Gemini CLI, or it ignores these settings; --skip-trust is not enough.']
      : []),
  ],
  checks: (machine, project) =>
    [home(machine), ...(project ? [project] : [])].flatMap((folder) =>
      turnedOff(machine, join(folder, SETTINGS)),
    ),
};

function turnedOff({ launchers }: Machine, file: string): Check[] {
  const { enabled, disabled } = asObject(asObject(existsSync(file) && parse(readText(file))).hooksConfig);
  if (enabled !== false && !stringsIn(disabled).some((command) => launchers.isHookCalledBy(command)))
    return [];
  const detail = `hooksConfig in ${file} turns Shadow's hooks off`;
  return [
    { name: 'Gemini CLI hooks', ...failed(detail, 'type /hooks enable-all in Gemini CLI, or edit the file') },
  ];
}
