// Runs the example of every command under strace, which refuses each attempt to connect and writes it down.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, expect, test } from 'vitest';
import { COMMANDS } from '../../src/cli/commands.ts';
import { listen } from '../anchors/authority.ts';
import { claudeSession } from '../support/claude-lines.ts';
import { describeWith } from '../support/needs.ts';
import { CLI, HOOK, newUser } from '../support/shadow.ts';

const TRACE = ['-f', '-qq', '--seccomp-bpf', '-e', 'trace=connect,sendto,sendmsg,sendmmsg,execve'];
const REFUSE = ['-e', 'inject=connect:error=ENETUNREACH'];

describeWith(spawnSync('strace', ['echo']).status === 0, 'install strace', 'no connection unasked', () => {
  const prepared = newUser();
  const session = claudeSession('3b0861a9', { cwd: prepared.folder });

  // What the examples name, so that they get as far as their work.
  beforeAll(() => {
    spawnSync('git', ['init'], { cwd: prepared.folder });
    prepared.json('import', session.save(prepared.folder, [session.prompt('Fix the rounding in cart.js.')]));
    prepared.json('export', session.id, '-o', 'session.json');
    prepared.json('keys', 'delegate', 'ci');
    prepared.json('backup', 'monday.db');
    writeFileSync(join(prepared.folder, 'signer.pem'), prepared.json('keys', 'show').pem);
    writeFileSync(join(prepared.folder, 'hook.json'), JSON.stringify(session.bash('c1')));
  });

  /** The calls that named an Internet address. A server is stopped once it has said where it listens. */
  async function attemptsOf(line) {
    const user = newUser();
    cpSync(prepared.folder, user.folder, { recursive: true });
    const log = join(user.folder, 'calls');
    const script = `shadow() { node "${CLI}" "$@"; }; ${line}`;
    const options = { env: user.env, cwd: user.folder, detached: true, stdio: ['ignore', 'pipe', 'pipe'] };
    const child = spawn('strace', [...TRACE, ...REFUSE, '-o', log, 'bash', '--norc', '-c', script], options);
    child.stdout.on('data', (said) => /^http:\S+\n$/.test(said) && process.kill(-child.pid, 'SIGTERM'));
    const [stderr] = await Promise.all([text(child.stderr), once(child, 'close')]);
    expect(stderr, 'a stack trace').not.toMatch(/^ {4}at /m);
    const calls = readFileSync(log, 'utf8').split('\n');
    expect(calls.filter((call) => /execve\(.*node/.test(call))).not.toEqual([]);
    return calls.filter((call) => call.includes('AF_INET'));
  }

  test.each(Object.values(COMMANDS).flat())('$usage', async ({ example, options = {} }) => {
    // An address or a model is a request to connect, so it is taken out.
    const unasked = example
      .replace(/ (--\S+ )?https?:\S+| --model \S+/g, '')
      .replace(/--port \d+/, '--port 0');
    expect(await attemptsOf('-y, --yes' in options ? `${unasked} --yes` : unasked)).toEqual([]);
  });

  test('the hook', async () => {
    expect(await attemptsOf(`node "${HOOK}" claude-code < hook.json`)).toEqual([]);
  });

  test('a connection that was asked for is seen', async () => {
    const { url } = await listen(() => [500]);
    expect(await attemptsOf(`shadow anchor --tsa ${url}`)).not.toEqual([]);
  });
});
