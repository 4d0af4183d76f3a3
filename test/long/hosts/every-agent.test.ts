// Four real hosts and an instrumented program record into one ledger.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeCode, runClaudeCode } from '../../hosts/support/claude-code.ts';
import { codex, reviewCodexHooks, runCodex } from '../../hosts/support/codex.ts';
import { DENIED, userWith } from '../../hosts/support/end-to-end.ts';
import { geminiCli, runGeminiCli } from '../../hosts/support/gemini-cli.ts';
import { opencode, runOpenCode } from '../../hosts/support/opencode.ts';
import { INSTALL_HOSTS } from '../../hosts/support/sandbox.ts';
import { MASTER, startServer } from '../../http/support.ts';
import { runAiSdkProgram } from '../../otel/support/ai-sdk-program.ts';
import { describeWith } from '../../support/needs.ts';

const AGENTS = {
  'claude-code': {
    run: runClaudeCode,
    read: (file_path) => ({ tool: 'Read', input: { file_path } }),
    write: (file_path, content) => ({ tool: 'Write', input: { file_path, content } }),
    shell: (command) => ({ tool: 'Bash', input: { command } }),
  },
  codex: {
    run: runCodex,
    write: (path, content) => ({
      tool: 'apply_patch',
      input: `*** Begin Patch\n*** Add File: ${path}\n${content.replace(/^(?=.)/gm, '+')}*** End Patch\n`,
    }),
    shell: (cmd) => ({ tool: 'exec_command', input: { cmd } }),
  },
  'gemini-cli': {
    run: runGeminiCli,
    write: (file_path, content) => ({ tool: 'write_file', input: { file_path, content } }),
    shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  },
  opencode: {
    run: runOpenCode,
    read: (filePath) => ({ tool: 'read', input: { filePath } }),
    write: (filePath, content) => ({ tool: 'write', input: { filePath, content } }),
    shell: (command) => ({ tool: 'bash', input: { command, description: 'Pause' } }),
  },
};

describeWith(claudeCode && codex && geminiCli && opencode, INSTALL_HOSTS, 'every agent', () => {
  test('lands in one ledger that verifies, is guarded, and is named by why', async () => {
    const user = userWith();
    user.json('attach', ...Object.keys(AGENTS));
    reviewCodexHooks(user.folder);
    const promptOf = (host) => `Write the ${host} greeting.`;
    for (const [host, { run, read, write, shell }] of Object.entries(AGENTS)) {
      const [file, byHand] = [join(user.project, `${host}.js`), `// A person wrote this line for ${host}.\n`];
      writeFileSync(file, byHand);
      const steps = [
        ...(read ? [read(file)] : []),
        write(file, `${byHand}export const greeting = 'hello from ${host}';\n`),
        shell(DENIED),
        'Done.',
      ];
      const { exitCode, requests } = await run({
        ...user.place,
        prompt: promptOf(host),
        script: { [promptOf(host)]: steps },
      });
      expect([exitCode, JSON.stringify(requests).includes("Shadow's guard")], host).toEqual([0, true]);
    }
    const server = await startServer(user);
    const program = await runAiSdkProgram(server.url, MASTER).finally(() => server.stop());

    expect(existsSync(join(user.project, 'ran'))).toBe(false);
    expect(user.json('verify').ok).toBe(true);
    const sessions = user.json('sessions');
    expect(sessions).toHaveLength(5);
    expect(sessions[0]).toMatchObject(program);
    for (const host of Object.keys(AGENTS)) {
      expect(user.runIn(user.project, 'why', `${host}.js:1`).stderr, host).toContain('not recorded');
      expect(JSON.parse(user.runIn(user.project, 'why', `${host}.js:2`, '--json').stdout)).toMatchObject({
        session: sessions.find((session) => session.host === host).id,
        prompt: promptOf(host),
        model: expect.any(String),
        verified: true,
      });
    }
  }, 300_000);
});
