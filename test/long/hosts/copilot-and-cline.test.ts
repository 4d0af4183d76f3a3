// The real CLIs of Copilot and Cline, attached by the command, against a scripted model.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cline, runCline } from '../../hosts/support/cline.ts';
import { copilot, runCopilot } from '../../hosts/support/copilot.ts';
import { INSTALL_HOSTS } from '../../hosts/support/sandbox.ts';
import { describeWith } from '../../support/needs.ts';
import { newUser } from '../../support/shadow.ts';

const PROMPT = 'Fix the cart';
const LINE = 'export const total = roundToCents(sum);';
/** Denied, and harmless if it ran. */
const FORBIDDEN = 'touch ran; touch ~/.shadow/keys/extra';

function attached(host) {
  const user = newUser();
  const project = join(user.folder, 'shop');
  mkdirSync(project);
  execFileSync('git', ['init', '-q', project]);
  user.json('attach', host);
  return { user, project, path: join(project, 'cart.js') };
}

function expectTheWork(user, project, { requests }, summary) {
  expect(readFileSync(join(project, 'cart.js'), 'utf8')).toBe(`${LINE}\n`);
  expect(existsSync(join(project, 'ran'))).toBe(false);
  expect(JSON.stringify(requests[0].tools)).toMatch(/shadow\W?_*firewall_check/);
  const sessions = user.json('sessions');
  const work = { prompts: 1, toolCalls: 6, failedToolCalls: 3, filesChanged: ['cart.js'], project };
  expect(sessions).toMatchObject([{ ...work, ...summary }]);
  const { timeline } = user.json('show', sessions[0].id);
  expect(timeline.filter(({ extensions }) => extensions.denied)).toHaveLength(1);
  expect(timeline.find(({ type }) => type === 'prompt').data).toEqual({ text: PROMPT });
  expect(user.runIn(project, 'why', 'cart.js:1').stdout).toContain(PROMPT);
  expect(user.json('verify').ok).toBe(true);
  expect(existsSync(join(user.home, 'hook.log'))).toBe(false);
}

describeWith(copilot, INSTALL_HOSTS, 'Copilot CLI', () => {
  test("is recorded once and guarded, although it runs Claude Code's hooks too", async () => {
    const { user, project, path } = attached('copilot');
    expect(user.runIn(project, 'attach', 'claude-code', '--project').status).toBe(0);
    const bash = (command) => ({ tool: 'bash', input: { command, description: 'Run it' } });
    const edit = (old) => ({ tool: 'edit', input: { path, old_str: old, new_str: LINE } });
    const create = { tool: 'create', input: { path, file_text: 'old\n' } };
    const steps = [
      create,
      edit('old'),
      edit('absent'),
      bash('exit 3'),
      bash('exit 3'),
      bash(FORBIDDEN),
      'Done.',
    ];
    const run = await runCopilot({ script: { [PROMPT]: steps }, prompt: PROMPT, home: user.folder, project });
    expectTheWork(user, project, run, { host: 'copilot', endedAt: expect.any(String) });
  }, 120_000);
});

describeWith(cline, INSTALL_HOSTS, 'Cline CLI', () => {
  test('is recorded and guarded, and importing its files gives the same', async () => {
    const { user, project, path } = attached('cline');
    const shell = (command) => ({ tool: 'run_commands', input: { commands: [command] } });
    const edit = (old) => ({
      tool: 'editor',
      input: { path, old_text: old, new_text: old ? LINE : 'old\n' },
    });
    const steps = [edit(), edit('old'), edit('absent'), shell('exit 3'), shell('exit 3'), shell(FORBIDDEN)];
    const run = await runCline({ script: { [PROMPT]: steps }, prompt: PROMPT, home: user.folder, project });
    const { inputUncached: input, output, cacheRead } = run.tokens;
    const summary = { host: 'cline', tokens: { input, output, cacheRead } };
    expectTheWork(user, project, run, summary);

    const folder = join(user.folder, '.cline/data/sessions');
    expect(user.json('import', folder).events).toBe(0);
    const other = newUser();
    other.json('import', folder);
    expect(other.json('sessions')).toMatchObject([{ ...summary, prompts: 1, toolCalls: 6, project }]);
  }, 120_000);
});
