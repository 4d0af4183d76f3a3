import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codex, reviewCodexHooks, runCodex } from '../../hosts/support/codex.ts';
import { DENIED, expectRecorded, FAILING, userWith } from '../../hosts/support/end-to-end.ts';
import { INSTALL_HOSTS } from '../../hosts/support/sandbox.ts';
import { describeWith } from '../../support/needs.ts';

const [CONFIG, HOOKS] = ['.codex/config.toml', '.codex/hooks.json'];
const shell = (cmd) => ({ tool: 'exec_command', input: { cmd } });
const patch = (lines) => `*** Begin Patch\n${lines}\n*** End Patch\n`;

function attached(files) {
  const user = userWith(files);
  user.json('attach', 'codex');
  return { ...user, trust: reviewCodexHooks(user.folder) };
}

describeWith(codex, INSTALL_HOSTS, 'the real Codex', () => {
  test('is recorded and guarded through a subagent and a resume, and detach restores every byte', async () => {
    const files = {
      [CONFIG]: '# Mine\nmodel_reasoning_effort = "low"\n',
      [HOOKS]: '{ "hooks": { "PreToolUse": [{ "hooks": [{ "type": "command", "command": "true" }] }] } }\n',
    };
    const user = attached(files);
    const script = {
      'Add a tax rate.': [
        ['Adding it.', { tool: 'apply_patch', input: patch('*** Add File: tax.js\n+const rate = 0;') }],
        { tool: 'spawn_agent', namespace: 'multi_agent_v1', input: { message: 'Run the tests.' } },
        shell(DENIED),
        shell('until [ -e tested ]; do sleep 0.1; done; sleep 2'),
        'Added.',
      ],
      'Run the tests.': [shell(`touch tested; ${FAILING}`), 'One fails.'],
      'Raise it.': [
        shell(
          `apply_patch <<'EOF'\n${patch('*** Update File: tax.js\n-const rate = 0;\n+const rate = 0.2;')}EOF`,
        ),
        'Raised.',
      ],
    };
    const runs = [
      await runCodex({ ...user.place, script, prompt: 'Add a tax rate.' }),
      await runCodex({ ...user.place, script, prompt: 'Raise it.', resume: true }),
    ];
    const timeline = expectRecorded(user, {
      host: 'codex',
      runs,
      transcripts: '.codex/sessions',
      toolCalls: 6,
    });
    const path = join(user.project, 'tax.js');
    expect(timeline.flatMap(({ data }) => data.edits ?? [])).toEqual([
      { path, old: null, new: 'const rate = 0;\n' },
      { path, old: 'const rate = 0;\n', new: user.read('shop/tax.js') },
    ]);

    user.json('detach', 'codex');
    expect([user.read(CONFIG), user.read(HOOKS)]).toEqual([files[CONFIG] + user.trust, files[HOOKS]]);
  }, 120_000);

  test("lists Shadow's tools and calls one", async () => {
    const user = attached();
    const search = { tool: 'tool_search', input: { query: 'shadow list sessions' } };
    const list = { tool: 'list_sessions', namespace: 'mcp__shadow', input: {} };
    const script = { 'What was done?': [search, list, 'One session.'] };
    const { requests } = await runCodex({ ...user.place, script, prompt: 'What was done?' });
    const [session] = user.json('sessions');
    expect(JSON.stringify(requests[1].input.at(-1).tools)).toContain('list_sessions');
    expect(JSON.stringify(requests[2].input.at(-1).output)).toContain(session.id.slice(0, 8));
    expect([session.toolCalls, session.failedToolCalls]).toEqual([2, 0]);
  }, 60_000);

  test('skips hooks that nobody reviewed, as doctor says', async () => {
    const user = userWith();
    user.json('attach', 'codex');
    await runCodex({ ...user.place, script: { 'Touch.': [shell('touch made'), 'Done.'] }, prompt: 'Touch.' });
    expect([existsSync(join(user.project, 'made')), user.json('sessions')]).toEqual([true, []]);
    expect(user.run('doctor').stdout).toContain('unreviewed');
  }, 60_000);

  test('leaves its prompt, call and tokens when it is interrupted in a tool', async () => {
    const user = attached();
    const { tokens } = await runCodex({
      ...user.place,
      script: { 'Be slow.': [shell('sleep 0.5; touch started; sleep 2'), 'Finished.'] },
      prompt: 'Be slow.',
      kill: { onceExists: join(user.project, 'started'), signal: 'SIGINT' },
    });
    expect(user.json('sessions')).toMatchObject([
      { prompts: 1, toolCalls: 1, failedToolCalls: 0, tokens: { output: tokens.output } },
    ]);
  }, 60_000);

  test('is guarded when attached to one project', async () => {
    const user = userWith({ [CONFIG]: '' });
    writeFileSync(
      join(user.folder, CONFIG),
      `[projects.${JSON.stringify(user.project)}]\ntrust_level = "trusted"\n`,
    );
    user.runIn(user.project, 'attach', 'codex', '--project');
    reviewCodexHooks(user.folder, join(user.project, HOOKS));
    await runCodex({ ...user.place, script: { 'Pause.': [shell(DENIED), 'Denied.'] }, prompt: 'Pause.' });
    expect(existsSync(join(user.project, 'ran'))).toBe(false);
    expect(user.json('sessions')).toMatchObject([{ toolCalls: 1, failedToolCalls: 0 }]);
  }, 60_000);
});
