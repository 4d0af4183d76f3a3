// Follows docs/tutorial.md on the installed package, with the real hosts, and compares the output that it shows.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { Ids, stepsIn } from '../../e2e/transcript.ts';
import { claudeCode, runClaudeCode } from '../../hosts/support/claude-code.ts';
import { codex, reviewCodexHooks, runCodex } from '../../hosts/support/codex.ts';
import { INSTALL_HOSTS } from '../../hosts/support/sandbox.ts';
import { describeWith, scratch } from '../../support/needs.ts';
import { newUser, ROOT } from '../../support/shadow.ts';
import { describeWithBrowser, verifyInBrowser } from '../../web/support.ts';

const LESSON = 'Round tax to whole cents once, on the total';
const FIXED = 'export const total = (cents) => Math.round(cents * 1.2);';

/** Packs dist/ as it is built already, and installs it as `npm install --global` does. */
function install(prefix) {
  const copy = scratch();
  const { scripts, ...manifest } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  writeFileSync(join(copy, 'package.json'), JSON.stringify(manifest));
  cpSync(join(ROOT, 'dist'), join(copy, 'dist'), {
    recursive: true,
    filter: (path) => !path.includes('.cache'),
  });
  const npm = (...args) => execFileSync('npm', [...args, '--silent'], { cwd: copy, encoding: 'utf8' }).trim();
  npm('install', '--global', '--prefix', prefix, '--no-audit', npm('pack'));
}

describeWith(claudeCode && codex, INSTALL_HOSTS, 'the tutorial', () => {
  const [home, prefix, ids] = [scratch(), scratch(), new Ids()];
  const project = join(home, 'shop');
  const env = { PATH: join(prefix, 'bin') + delimiter + process.env.PATH };
  let toldToCodex = '';

  /** What the model does when the page starts a host with a prompt. */
  const HOSTS = {
    async claude(prompt) {
      const [file_path, isBusy] = [join(project, 'cart.mjs'), join(scratch(), 'busy')];
      const bash = (command) => ({ tool: 'Bash', input: { command } });
      const remember = 'mcp__shadow__remember';
      const steps = [
        bash('cat ../ticket.txt'),
        bash('shadow throw --next --by dev'),
        { tool: 'Read', input: { file_path } },
        { tool: 'Write', input: { file_path, content: `${FIXED}\n` } },
        { tool: remember, input: { content: LESSON, sources: ['cart.mjs:1'] } },
        bash('node check.mjs'),
      ];
      const { signal } = await runClaudeCode({
        ...{ home, project, prompt, script: { [prompt]: steps } },
        allowedTools: ['Bash', 'Read', 'Write', remember],
        // The check stalls, so that the host is killed while it runs.
        env: { ...env, PATH: stallingNode(isBusy) + delimiter + env.PATH },
        kill: { onceExists: isBusy },
      });
      expect(signal).toBe('SIGKILL');
    },
    async codex(prompt) {
      reviewCodexHooks(home);
      const steps = [
        { tool: 'exec_command', input: { cmd: 'git commit -qam "Add tax"' } },
        { tool: 'tool_search', input: { query: 'shadow board accept' } },
        { tool: 'board_accept', namespace: 'mcp__shadow', input: { by: 'dev', row: '~k3t1' } },
        'The row is proven.',
      ];
      const { exitCode, requests } = await runCodex({
        ...{ home, project, prompt, env, script: { [prompt]: steps } },
        // In place of the two approvals that a person gives.
        args: [
          '--add-dir',
          join(project, '.git'),
          '-c',
          'mcp_servers.shadow.default_tools_approval_mode="approve"',
        ],
      });
      expect(exitCode).toBe(0);
      toldToCodex = JSON.stringify(requests[0].input);
    },
  };

  /** The output of a command that must succeed, with the folders that the page names. */
  function run(command, cwd) {
    const options = { cwd, env: { ...env, HOME: home }, encoding: 'utf8' };
    const { status, stdout } = spawnSync('sh', ['-c', `exec 2>&1; ${command}`], options);
    expect(status, `${command}\n${stdout}`).toBe(0);
    return stdout.replaceAll(home, '/home/dev').replaceAll(prefix, '/usr/local');
  }

  beforeAll(async () => {
    install(prefix);
    writeFileSync(join(home, '.gitconfig'), '[user]\nname = Dev\nemail = dev@example.com\n');
    let cwd = home;
    for (const { file, text, command, shown } of stepsIn(
      readFileSync(join(ROOT, 'docs/tutorial.md'), 'utf8'),
    )) {
      const [, host, prompt] = /^(claude|codex) "(.*)"$/.exec(command) ?? [];
      if (file) writeFileSync(join(cwd, file), text);
      else if (host) await HOSTS[host](prompt);
      else if (command.startsWith('cd ')) cwd = join(cwd, command.slice(3));
      else ids.expectShown(run(ids.inCommand(command), cwd), shown);
    }
  }, 600_000);

  test('Codex was told of the claim, the edit and the lesson', () => {
    for (const fact of ['~k3t1 is held by dev', 'Changed: cart.mjs', LESSON])
      expect(toldToCodex).toContain(fact);
  });

  test('the erased text is nowhere in the export or in the home of Shadow', () => {
    const stored = newUser({ folder: home }).stored() + readFileSync(join(home, 'session.json'), 'utf8');
    expect([/account 58213/i.test(stored), stored.includes(LESSON)]).toEqual([false, true]);
  });

  describeWithBrowser('in a browser', () => {
    test('the export verifies under the key from before the rotation, without the erased text', async () => {
      const page = await verifyInBrowser(
        join(prefix, 'lib/node_modules/shadow-ledger/dist/verify.html'),
        join(home, 'session.json'),
        join(home, 'signer.pem'),
      );
      expect(page.verdict).toBe('verified');
      for (const fact of ['Verified, as a partial record', 'one rotation', FIXED, LESSON])
        expect(page.text).toContain(fact);
      expect(page.text).not.toMatch(/account 58213|claude-code unknown/i);
    });
  });
});

/** A folder whose `node` stalls on check.mjs, once it has made the file `sign`. */
function stallingNode(sign) {
  const folder = scratch();
  const script = `#!/bin/sh\n[ "$1" = check.mjs ] && touch '${sign}' && sleep 40\nexec '${process.execPath}' "$@"\n`;
  writeFileSync(join(folder, 'node'), script, { mode: 0o755 });
  return folder;
}
