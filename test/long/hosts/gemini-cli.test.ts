import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DENIED, expectRecorded, FAILING, userWith } from '../../hosts/support/end-to-end.ts';
import { geminiCli, runGeminiCli } from '../../hosts/support/gemini-cli.ts';
import { INSTALL_HOSTS } from '../../hosts/support/sandbox.ts';
import { describeWith } from '../../support/needs.ts';

const SETTINGS = '.gemini/settings.json';
const shell = (command) => ({ tool: 'run_shell_command', input: { command } });

describeWith(geminiCli, INSTALL_HOSTS, 'the real Gemini CLI', () => {
  test('is recorded and guarded through a subagent and a resume, and detach restores every byte', async () => {
    const settings = `{
\t// Mine
\t"security": { "auth": { "selectedType": "gemini-api-key" } },
\t"privacy": { "usageStatisticsEnabled": false }
}\n`;
    const user = userWith({ [SETTINGS]: settings });
    user.json('attach', 'gemini-cli');
    const raise = { file_path: 'tax.js', instruction: 'Raise it', old_string: '= 0;', new_string: '= 0.2;' };
    const script = {
      'Add a tax rate.': [
        ['Adding it.', { tool: 'write_file', input: { file_path: 'tax.js', content: 'const rate = 0;\n' } }],
        [shell('ls'), shell('ls')],
        { tool: 'invoke_agent', input: { agent_name: 'generalist', prompt: 'Run the tests.' } },
        shell(DENIED),
        'Added.',
      ],
      'Run the tests.': [
        shell('ls'),
        shell(FAILING),
        { tool: 'complete_task', input: { result: { response: 'One fails.' } } },
      ],
      'Raise it.': [
        { tool: 'replace', input: raise },
        { tool: 'mcp_shadow_list_sessions', input: {} },
        'Raised.',
      ],
    };
    const runs = [
      await runGeminiCli({ ...user.place, script, prompt: 'Add a tax rate.' }),
      await runGeminiCli({ ...user.place, script, prompt: 'Raise it.', resume: true }),
    ];
    const timeline = expectRecorded(user, {
      host: 'gemini-cli',
      runs,
      transcripts: '.gemini/tmp',
      toolCalls: 10,
    });
    const path = join(user.project, 'tax.js');
    expect(timeline.flatMap(({ data }) => data.edits ?? [])).toEqual([
      { path, old: null, new: 'const rate = 0;\n' },
      { path, old: '= 0;', new: '= 0.2;' },
    ]);
    const { tools, contents } = runs[1].requests.at(-1);
    expect(JSON.stringify(tools)).toContain('mcp_shadow_list_sessions');
    expect(JSON.stringify(contents.at(-1))).toContain(user.json('sessions')[0].id.slice(0, 8));

    user.json('detach', 'gemini-cli');
    expect(user.read(SETTINGS)).toBe(settings);
  }, 120_000);

  test('is guarded when attached to one trusted project', async () => {
    const user = userWith({ [SETTINGS]: '{}' });
    const trusted = JSON.stringify({ [user.project]: 'TRUST_FOLDER' });
    writeFileSync(join(user.folder, '.gemini/trustedFolders.json'), trusted);
    user.runIn(user.project, 'attach', 'gemini-cli', '--project');
    await runGeminiCli({ ...user.place, script: { 'Pause.': [shell(DENIED), 'Denied.'] }, prompt: 'Pause.' });
    expect(existsSync(join(user.project, 'ran'))).toBe(false);
    expect(user.json('sessions')).toMatchObject([{ toolCalls: 1, failedToolCalls: 0 }]);
  }, 60_000);
});
