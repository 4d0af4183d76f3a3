// The whole job, as a new user does it: install, attach to the real Claude Code, work, export, verify.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { claudeCode, runClaudeCode } from '../hosts/support/claude-code.ts';
import { INSTALL_HOSTS } from '../hosts/support/sandbox.ts';
import { describeWith, scratch } from '../support/needs.ts';
import { git, INSTALL_MS, run, SOURCES } from '../support/package.ts';
import { newUser, ROOT } from '../support/shadow.ts';
import { describeWithBrowser, verifyInBrowser } from '../web/support.ts';

const SECRET = ['ghp', 'aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1eF3hJ5'].join('_');
const SETTINGS =
  '{\r\n\t"hooks": {"SessionStart": [{"matcher": "compact", "hooks": [{"type": "command", "command": "echo mine"}]}]}\r\n}';

for (const [source, specOf] of Object.entries(SOURCES)) {
  describeWith(claudeCode, INSTALL_HOSTS, `installed from ${source}`, () => {
    const app = scratch();
    const installed = join(app, 'node_modules/shadow-ledger');
    const user = newUser({
      cli: join(app, 'node_modules/.bin/shadow'),
      folder: join(scratch(), 'a spaced name'),
    });
    const at = (...parts) => join(user.folder, ...parts);
    const project = at('shop');
    let tokens = 0;

    beforeAll(async () => {
      writeFileSync(join(app, 'package.json'), '{"type":"module"}');
      await run(app, 'npm', 'install', '--no-audit', '--no-fund', await specOf());
      for (const folder of [project, at('.claude')]) mkdirSync(folder, { recursive: true });
      writeFileSync(at('.claude/settings.json'), SETTINGS);
      await git(project, 'init');
      user.json('attach', 'claude-code');

      const script = {
        'Add a tax rate.': [
          {
            tool: 'Write',
            input: { file_path: join(project, 'tax.js'), content: 'export const RATE = 0.2;\n' },
          },
          { tool: 'Bash', input: { command: `echo ${SECRET}; exit 3` } },
          { tool: 'Bash', input: { command: 'touch ran && shadow pause' } },
          'Added the rate.',
        ],
        'Thank you.': ['You are welcome.'],
      };
      // Hooks must outlive the package that attached them, as when an npx cache is cleared.
      renameSync(join(app, 'node_modules'), join(app, 'aside'));
      for (const [turn, prompt] of Object.keys(script).entries()) {
        tokens += (await runClaudeCode({ home: user.folder, project, script, prompt, resume: turn > 0 }))
          .tokens.output;
      }
      renameSync(join(app, 'aside'), join(app, 'node_modules'));

      user.json('export', user.json('sessions')[0].id, '-o', 'session.json');
      writeFileSync(at('signer.pem'), user.run('keys', 'show', '--pem').stdout);
    }, INSTALL_MS);

    test('the session is recorded once, without its secret, and the denied command did not run', () => {
      expect(user.json('sessions')).toMatchObject([
        {
          project,
          prompts: 2,
          toolCalls: 3,
          failedToolCalls: 1,
          filesChanged: ['tax.js'],
          tokens: { output: tokens },
        },
      ]);
      expect(user.json('import', at('.claude/projects')).events).toBe(0);
      expect([existsSync(join(project, 'ran')), user.stored().includes(SECRET)]).toEqual([false, false]);
      expect(user.run('doctor').status).toBe(0);
    });

    test(
      'its export verifies in the command, and in a typed program',
      async () => {
        const report = user.json('verify', 'session.json', '--public-key', 'signer.pem');
        expect(report).toMatchObject({ ok: true, complete: true });
        const program = `
        import { readFileSync } from 'node:fs';
        import { verifyBundle } from 'shadow-ledger';
        const [bundle, publicKey] = process.argv.slice(2).map((path) => readFileSync(path, 'utf8'));
        const ok: boolean = verifyBundle(JSON.parse(bundle), { publicKey }).ok;
        console.log(ok);`;
        writeFileSync(join(app, 'check.ts'), program);
        const tsc = [join(ROOT, 'node_modules/typescript/bin/tsc'), '--strict', '--module', 'nodenext'];
        await run(
          app,
          'node',
          ...tsc,
          '--typeRoots',
          join(ROOT, 'node_modules/@types'),
          '--types',
          'node',
          'check.ts',
        );
        expect(await run(app, 'node', 'check.js', at('session.json'), at('signer.pem'))).toBe('true\n');
      },
      INSTALL_MS,
    );

    describeWithBrowser('in verify.html', () => {
      test('it verifies too', async () => {
        const page = await verifyInBrowser(
          join(installed, 'dist/verify.html'),
          at('session.json'),
          at('signer.pem'),
        );
        expect(page).toMatchObject({ verdict: 'verified', text: expect.stringContaining('Added the rate.') });
      });
    });

    test('detach restores every byte of the settings', () => {
      user.json('detach', 'claude-code');
      expect(readFileSync(at('.claude/settings.json'), 'utf8')).toBe(SETTINGS);
    });
  });
}
