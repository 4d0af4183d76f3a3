// Runs a program with a time limit, and leaves nothing of it running, even if Shadow is killed.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import spawnProgram from 'cross-spawn';

/** The end of the output that is kept, in bytes. */
const MAX_OUTPUT = 256 * 1024;

export interface Run {
  ending: 'passed' | 'failed' | 'timeout' | 'missing';
  /** `exit 1`, a signal's name, or why it could not start. */
  detail: string;
  output: string;
}

/**
 * A process of its own, which ends the tree when its input closes: when Shadow says so, or dies. What left the
 * process group still has the marker in its environment, which Linux shows.
 */
const REAPER = `
  const { readdirSync, readFileSync } = require('node:fs');
  const [, pid, marker] = process.argv;
  const unlessGone = (act) => { try { return act(); } catch { return undefined; } };
  process.stdin.resume().on('close', () => {
    if (process.platform === 'win32') require('node:child_process').spawnSync('taskkill', ['/pid', pid, '/t', '/f']);
    else unlessGone(() => process.kill(-pid, 'SIGKILL'));
    for (const id of process.platform === 'linux' ? readdirSync('/proc').filter(Number) : []) {
      unlessGone(() => readFileSync('/proc/' + id + '/environ').includes(marker) && process.kill(+id, 'SIGKILL'));
    }
  });`;

/** A list is run as it is, and a string by the shell. `limit` is in milliseconds. */
export async function runToEnd(
  command: string[] | string,
  cwd: string,
  env: NodeJS.ProcessEnv,
  limit: number,
): Promise<Run> {
  const marker = `SHADOW_PROOF_${randomBytes(12).toString('hex')}`;
  const [program = '', ...args] = [command].flat();
  // On Windows, Node alone does not start a program that is a batch file, as npm is.
  const child = spawnProgram(program, args, {
    cwd,
    env: { ...env, PWD: cwd, [marker]: '1' },
    shell: typeof command === 'string',
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: process.platform !== 'win32',
  });
  if (child.pid === undefined) return notStarted((await once(child, 'error'))[0], program, cwd);
  const reaper = spawn(process.execPath, ['-e', REAPER, String(child.pid), marker], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    env: { PATH: process.env.PATH },
  });
  const reaped = once(reaper, 'exit');
  const closed = new Promise((done) => child.once('close', done));
  const tail = new Tail();
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', tail.add);

  let isLate = false;
  const timer = setTimeout(() => {
    isLate = true;
    reaper.stdin.end();
  }, limit);
  // On Windows, a missing program is known only once its shell has ended.
  const [code, signal, error] = await once(child, 'exit').catch((cause) => [null, null, cause]);
  clearTimeout(timer);
  reaper.stdin.end();
  await reaped;
  // A process that got away may hold the pipes open for ever.
  await Promise.race([closed, sleep(2000, undefined, { ref: false })]);
  for (const stream of [child.stdout, child.stderr]) stream?.destroy();
  if (error) return notStarted(error, program, cwd);
  return {
    ending: isLate ? 'timeout' : code === 0 ? 'passed' : 'failed',
    detail: signal ?? `exit ${code}`,
    output: tail.text(),
  };
}

function notStarted({ code }: NodeJS.ErrnoException, program: string, cwd: string): Run {
  const isThere = program.includes('/') && existsSync(resolve(cwd, program));
  const details: Record<string, string> = {
    ENOENT: isThere ? 'has a #! line whose program was not found, or which ends in CRLF' : 'was not found',
    EACCES: 'is not marked as executable',
  };
  return { ending: 'missing', detail: details[code ?? ''] ?? `cannot be run (${code})`, output: '' };
}

class Tail {
  #chunks: Buffer[] = [];
  #kept = 0;
  #total = 0;

  readonly add = (chunk: Buffer): void => {
    this.#chunks.push(chunk);
    this.#kept += chunk.length;
    this.#total += chunk.length;
    if (this.#kept < 4 * MAX_OUTPUT) return;
    this.#chunks = [Buffer.concat(this.#chunks).subarray(-MAX_OUTPUT)];
    this.#kept = MAX_OUTPUT;
  };

  text(): string {
    const text = Buffer.concat(this.#chunks).subarray(-MAX_OUTPUT).toString();
    if (this.#total <= MAX_OUTPUT) return text;
    // The first word may be half of a secret, which redaction would not know.
    return `[the end of ${this.#total} bytes]\n${text.replace(/^\S{0,4096}/, '')}`;
  }
}
