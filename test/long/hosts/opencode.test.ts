// The real OpenCode, attached by the built command.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { opencode, runOpenCode } from '../../hosts/support/opencode.ts';
import { INSTALL_HOSTS } from '../../hosts/support/sandbox.ts';
import { describeWith, scratch } from '../../support/needs.ts';
import { newUser } from '../../support/shadow.ts';

const SETTINGS = '{\r\n\t// Mine.\r\n\t"autoupdate": false,\r\n}\r\n';
const bash = (command) => ({ tool: 'bash', input: { command } });
const script = {
  'Add a greeting.': [
    ['I will write it.', { tool: 'write', input: { filePath: 'greet.js', content: "greet('Hello');\n" } }],
    { tool: 'edit', input: { filePath: 'greet.js', oldString: 'Hello', newString: 'Good morning' } },
    bash('exit 3'),
    bash('touch ran && shadow pause'),
    { tool: 'task', input: { description: 'Look', prompt: 'List the files.', subagent_type: 'general' } },
    'Added.',
  ],
  'List the files.': [bash('ls'), 'There is greet.js.'],
  'What was done?': [{ tool: 'shadow_list_sessions', input: {} }, 'A greeting.'],
  'Try another way.': ['Tried.'],
  'Be slow.': [bash('touch started; sleep 1'), 'Finished.'],
};

function newPlace() {
  const [folder, project] = [join(scratch(), "ana o'silva"), scratch()];
  mkdirSync(folder);
  execFileSync('git', ['init', '-q', project]);
  const run = (options) => runOpenCode({ home: folder, project, script, ...options });
  return { user: newUser({ folder }), project, run };
}

function tokensOf(...runs) {
  const sum = (kind) => runs.reduce((total, { tokens }) => total + tokens[kind], 0);
  const [input, output, cacheRead, cacheWrite] = ['inputUncached', 'output', 'cacheRead', 'cacheWrite'].map(
    sum,
  );
  return { input, output, cacheRead, cacheWrite };
}

describeWith(opencode, INSTALL_HOSTS, 'OpenCode, attached for the user', () => {
  const { user, project, run } = newPlace();
  const config = join(user.folder, '.config', 'opencode');
  const database = join(user.folder, '.local', 'share', 'opencode', 'opencode.db');
  let [first, second, session] = [];

  beforeAll(async () => {
    mkdirSync(config, { recursive: true });
    writeFileSync(join(config, 'opencode.json'), SETTINGS);
    user.json('attach', 'opencode', '--yes');
    first = await run({ prompt: 'Add a greeting.' });
    second = await run({ prompt: 'What was done?', resume: true });
    [session] = user.json('sessions');
  }, 90_000);

  test('records a session with its subagent and its resume, and the tokens that were served', () => {
    expect([first.exitCode, second.exitCode]).toEqual([0, 0]);
    expect(user.json('sessions')).toMatchObject([
      {
        host: 'opencode',
        project,
        prompts: 2,
        toolCalls: 7,
        failedToolCalls: 1,
        filesChanged: ['greet.js'],
        tokens: tokensOf(first, second),
      },
    ]);
    expect(existsSync(join(user.home, 'hook.log'))).toBe(false);
  });

  test('a denied command does not run, and the model is told why', () => {
    expect(existsSync(join(project, 'ran'))).toBe(false);
    expect(JSON.stringify(first.requests.at(-1).messages)).toContain("Shadow's guard");
    const { timeline } = user.json('show', session.id);
    expect(timeline.filter(({ extensions }) => extensions.denied)).toHaveLength(1);
  });

  test('the model is offered our tools, and reads the record through one', () => {
    expect(first.requests[0].tools.map(({ name }) => name)).toContain('shadow_firewall_check');
    expect(JSON.stringify(second.requests.at(-1).messages.at(-1))).toContain(session.id);
  });

  test('why names the prompt and the model behind the edited line', () => {
    expect(user.json('why', `${join(project, 'greet.js')}:1`)).toMatchObject({
      session: session.id,
      prompt: 'Add a greeting.',
      model: 'claude-sonnet-4-5',
      tool: 'edit',
      verified: true,
    });
  });

  test('the export verifies', () => {
    user.json('export', session.id, '-o', 'session.json');
    expect(user.json('verify', 'session.json')).toMatchObject({ ok: true, complete: true });
  });

  test("importing the host's export or its database adds nothing", async () => {
    const exported = join(user.folder, 'exported.json');
    writeFileSync(exported, (await run({ args: ['export', session.id] })).stdout);
    for (const path of [exported, database]) {
      expect(user.json('import', path)).toMatchObject({ sessions: [session.id], events: 0 });
    }
  });

  test('a fork counts only its own work, by plugin and by import', async () => {
    const fork = await run({ prompt: 'Try another way.', resume: true, args: ['--fork'] });
    expect(user.json('sessions')).toMatchObject([
      { prompts: 1, toolCalls: 0, tokens: tokensOf(fork) },
      session,
    ]);
    const other = newUser();
    other.json('import', database);
    const countsOf = ({ id, prompts, toolCalls, tokens }) => ({ id, prompts, toolCalls, tokens });
    expect(other.json('sessions').map(countsOf)).toEqual(user.json('sessions').map(countsOf));
  });

  test('detach restores every byte', () => {
    user.json('detach', 'opencode');
    expect(readFileSync(join(config, 'opencode.json'), 'utf8')).toBe(SETTINGS);
    expect(existsSync(join(config, 'plugins'))).toBe(false);
  });
});

describeWith(opencode, INSTALL_HOSTS, 'OpenCode, attached for one project', () => {
  test('a session that is killed in a call is on record up to that call, and git sees no file of ours', async () => {
    const { user, project, run } = newPlace();
    expect(user.runIn(project, 'attach', 'opencode', '--project', '--yes').status).toBe(0);
    const { signal, requests } = await run({
      prompt: 'Be slow.',
      kill: { onceExists: join(project, 'started') },
    });
    expect(signal).toBe('SIGKILL');
    expect(requests[0].tools.map(({ name }) => name)).toContain('shadow_verify');
    expect(user.json('sessions')).toMatchObject([{ prompts: 1, toolCalls: 1, endedAt: null }]);
    expect(String(execFileSync('git', ['-C', project, 'status', '--short']))).toBe('?? started\n');
  });
});
