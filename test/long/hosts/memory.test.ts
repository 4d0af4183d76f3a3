// Real hosts, against a scripted model.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeCode, runClaudeCode } from '../../hosts/support/claude-code.ts';
import { codex, reviewCodexHooks, runCodex } from '../../hosts/support/codex.ts';
import { userWith } from '../../hosts/support/end-to-end.ts';
import { geminiCli, runGeminiCli } from '../../hosts/support/gemini-cli.ts';
import { opencode, runOpenCode } from '../../hosts/support/opencode.ts';
import { INSTALL_HOSTS } from '../../hosts/support/sandbox.ts';
import { CART, git } from '../../memory/support.ts';
import { describeWith } from '../../support/needs.ts';

const LESSON = 'Quokka prices are kept in whole cents';
const SLOW = 240_000;

function shop(hosts, files?) {
  const user = userWith(files);
  writeFileSync(join(user.project, 'cart.js'), CART);
  git(user.project, 'add', '.');
  git(user.project, 'commit', '-qm', 'Start');
  user.json('attach', ...hosts);
  return {
    ...user,
    recalled: () => JSON.parse(user.runIn(user.project, 'recall', 'quokka', '--json').stdout)[0],
  };
}

/** The first request that holds this prompt, and not its parent's. */
const firstWith = ({ requests }, prompt, parent = '\0') =>
  requests
    .filter(({ tools }) => tools?.length)
    .map((request) => JSON.stringify(request))
    .find((text) => text.includes(prompt) && !text.includes(parent));

describeWith(claudeCode && codex, INSTALL_HOSTS, 'Claude Code and Codex', () => {
  test(
    'a lesson saved in one reaches the other in a second worktree, and turns stale there',
    async () => {
      const user = shop(['claude-code', 'codex']);
      reviewCodexHooks(user.folder);
      const tool = 'mcp__shadow__remember';
      const learnt = await runClaudeCode({
        ...user.place,
        prompt: 'Learn it.',
        allowedTools: [tool, 'Agent'],
        script: {
          'Learn it.': [
            { tool, input: { content: LESSON, sources: ['cart.js:2-3'] } },
            {
              tool: 'Agent',
              input: { description: 'Look', prompt: 'Look around.', subagent_type: 'general-purpose' },
            },
            'Saved.',
          ],
          'Look around.': ['Looked.'],
        },
      });
      expect(firstWith(learnt, 'Look around.', 'Learn it.')).toContain(LESSON);
      const [{ id: session }] = user.json('sessions');

      const project = join(user.folder, 'second');
      git(user.project, 'worktree', 'add', '-q', project);
      const script = {
        'Price it.': [
          { tool: 'spawn_agent', namespace: 'multi_agent_v1', input: { message: 'Count the files.' } },
          { tool: 'exec_command', input: { cmd: 'until [ -e counted ]; do sleep 0.1; done' } },
          'Priced.',
        ],
        'Count the files.': [{ tool: 'exec_command', input: { cmd: 'touch counted' } }, 'Counted.'],
      };
      const fresh = await runCodex({ home: user.folder, project, script, prompt: 'Price it.' });
      expect(JSON.stringify(fresh.requests[0])).toMatch(
        new RegExp(`Learn it.*${LESSON} \\(claude-code, [\\d-]+; see cart.js:2-3`),
      );
      expect(firstWith(fresh, 'Count the files.', 'Price it.')).toContain(LESSON);

      writeFileSync(join(project, 'cart.js'), CART.replace('price2', 'cost'));
      const stale = await runCodex({ home: user.folder, project, script: {}, prompt: 'Again.' });
      expect(JSON.stringify(stale.requests[0])).toContain('STALE: cart.js:2-3 has changed');
      expect(user.recalled()).toMatchObject({ stale: false, session });

      // Only the call that saved it: no briefing was recorded as text.
      expect(user.json('forget', user.recalled().id, '--yes').copies).toBe(1);
      expect(/quokka/i.test(user.stored())).toBe(false);
    },
    SLOW,
  );
});

describeWith(claudeCode, INSTALL_HOSTS, 'Claude Code', () => {
  test(
    'is not told of itself when it is resumed',
    async () => {
      const user = shop(['claude-code']);
      user.runIn(user.project, 'remember', LESSON);
      await runClaudeCode({ ...user.place, script: {}, prompt: 'Price it.' });
      const resumed = await runClaudeCode({ ...user.place, script: {}, prompt: 'Go on.', resume: true });
      expect(firstWith(resumed, 'Go on.')).toContain(LESSON);
      expect(firstWith(resumed, 'Go on.')).not.toContain('last session stopped');
    },
    SLOW,
  );
});

describeWith(geminiCli, INSTALL_HOSTS, 'Gemini CLI', () => {
  test(
    'is briefed, and keeps its first prompt through a resume',
    async () => {
      const settings = {
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
      };
      const user = shop(['gemini-cli'], { '.gemini/settings.json': JSON.stringify(settings) });
      user.runIn(user.project, 'remember', `${LESSON} <b>`);
      expect(
        firstWith(await runGeminiCli({ ...user.place, script: {}, prompt: 'Price it.' }), 'Price it.'),
      ).toContain(LESSON);
      const resumed = await runGeminiCli({ ...user.place, script: {}, prompt: 'Go on.', resume: true });
      expect(firstWith(resumed, 'Go on.')).toMatch(new RegExp(`Price it.*${LESSON}`));
      expect(user.json('forget', user.recalled().id, '--yes').copies).toBe(0);
    },
    SLOW,
  );
});

describeWith(opencode, INSTALL_HOSTS, 'OpenCode', () => {
  test(
    'is briefed, and so is its subagent',
    async () => {
      const user = shop(['opencode']);
      user.runIn(user.project, 'remember', LESSON);
      const task = {
        tool: 'task',
        input: { description: 'Look', prompt: 'Look around.', subagent_type: 'general' },
      };
      const run = await runOpenCode({
        ...user.place,
        script: { 'Price it.': [task, 'Priced.'] },
        prompt: 'Price it.',
      });
      expect(firstWith(run, 'Price it.')).toContain(LESSON);
      expect(firstWith(run, 'Look around.', 'Price it.')).toContain(LESSON);
      expect(user.json('forget', user.recalled().id, '--yes').copies).toBe(0);
    },
    SLOW,
  );
});
