import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newProject, planOf, row } from '../../board/support.ts';
import { claudeCode, runClaudeCode } from '../../hosts/support/claude-code.ts';
import { codex, reviewCodexHooks, runCodex } from '../../hosts/support/codex.ts';
import { INSTALL_HOSTS } from '../../hosts/support/sandbox.ts';
import { describeWith, scratch } from '../../support/needs.ts';
import { CLI, newUser } from '../../support/shadow.ts';

const SHADOW = `node ${CLI}`;
const COMMIT = 'git add -A && git -c user.name=Dev -c user.email=dev@example.com commit -qm Work';
const bash = (command) => ({ tool: 'Bash', input: { command } });

describeWith(claudeCode && codex, INSTALL_HOSTS, 'two seats on real hosts', () => {
  test('work through one plan; one is killed mid-row, its successor finishes it, and every receipt verifies', async () => {
    const project = newProject(planOf(row('a001', 'cmd node tax.js'), row('a002', 'cmd ls refunds.txt')));
    const { user, root } = project;
    user.json('attach', 'claude-code', 'codex');
    reviewCodexHooks(user.folder);
    const [sandbox, midRow] = [{ home: user.folder, project: root }, join(scratch(), 'mid-row')];

    const write = {
      tool: 'Write',
      input: { file_path: join(root, 'tax.js'), content: 'console.log("tax is", 21 / 100);\n' },
    };
    const killed = await runClaudeCode({
      ...sandbox,
      prompt: 'Add tax.',
      script: {
        'Add tax.': [bash(`${SHADOW} throw --next --by dev`), write, bash(`touch ${midRow} && sleep 40`)],
      },
      kill: { onceExists: midRow },
    });
    expect(killed.signal).toBe('SIGKILL');

    const work = `${SHADOW} throw --next --by ops && touch refunds.txt && ${COMMIT.replace('-A', 'refunds.txt')} && ${SHADOW} accept a002 --by ops`;
    await runCodex({
      ...sandbox,
      prompt: 'Add refunds.',
      script: {
        'Add refunds.': [{ tool: 'exec_command', input: { cmd: work, yield_time_ms: 30_000 } }, 'Done.'],
      },
      args: ['--add-dir', user.home, '--add-dir', join(root, '.git')],
    });

    const tool = 'mcp__shadow__board_accept';
    const { requests } = await runClaudeCode({
      ...sandbox,
      prompt: 'Carry on.',
      script: { 'Carry on.': [bash(COMMIT), { tool, input: { by: 'dev', row: '~a001' } }, 'Done.'] },
      allowedTools: ['Bash', tool],
    });
    const told = JSON.stringify(requests.find(({ tools }) => tools?.length).messages);
    for (const fact of ['~a001', 'dev', 'tax.js', 'sleep 40', 'shadow accept']) expect(told).toContain(fact);

    const [successor, ops, dead] = user.json('sessions').map(({ id }) => id);
    const auditor = newUser();
    writeFileSync(join(auditor.folder, 'key.pem'), user.run('keys', 'show', '--pem').stdout);
    const verdicts = ['a001', 'a002'].map((id) =>
      auditor.json('verify', join(root, `PLAN.receipts/${id}.json`), '--public-key', 'key.pem'),
    );
    expect(verdicts).toMatchObject([
      { ok: true, receipt: { seat: 'dev', session: successor } },
      { ok: true, receipt: { seat: 'ops', session: ops } },
    ]);
    expect(JSON.parse(project.run('why', 'tax.js:1', '--json').stdout)).toMatchObject({
      session: dead,
      row: { id: '~a001', receipt: { commit: verdicts[0].receipt.commit } },
    });
  }, 180_000);
});
