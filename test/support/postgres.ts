// A throwaway PostgreSQL on loopback, from the installed binaries. It does not import vitest: scripts use it too.
import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { freePort } from './port.ts';

const DEBIAN = '/usr/lib/postgresql';
const installed = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];

/** The folder of `initdb` and `postgres`, if there is one. */
export const postgresBin = [
  process.env.SHADOW_TEST_POSTGRES,
  ...installed.map((version) => join(DEBIAN, version, 'bin')),
  ...(process.env.PATH ?? '').split(delimiter),
].find((folder) => folder && existsSync(join(folder, 'initdb')));

export const POSTGRES_REMEDY =
  'install PostgreSQL 14 or later, or set SHADOW_TEST_POSTGRES to the folder of initdb';

/** PostgreSQL refuses to run as root, so root runs it as nobody, in a folder that nobody can reach. */
const NOBODY = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

/** `settings` are those of postgresql.conf. Call `remove` when done. */
export async function startPostgres(settings: Record<string, string | number> = {}) {
  if (!postgresBin) throw new Error(POSTGRES_REMEDY);
  const bin = postgresBin;
  const folder = mkdtempSync(join(NOBODY ? '/tmp' : tmpdir(), 'shadow-postgres-'));
  const [data, passwordFile] = [join(folder, 'data'), join(folder, 'password')];
  const password = randomBytes(16).toString('hex');
  writeFileSync(passwordFile, password);
  if (NOBODY) for (const path of [folder, passwordFile]) chownSync(path, NOBODY.uid, NOBODY.gid);
  const as = { ...NOBODY, cwd: folder, env: { LC_ALL: 'C' } };
  const init = [
    '-D',
    data,
    '-U',
    'shadow',
    '--pwfile',
    passwordFile,
    '-A',
    'scram-sha-256',
    '-E',
    'UTF8',
    '--no-sync',
  ];
  execFileSync(join(bin, 'initdb'), init, { ...as, stdio: 'pipe' });

  const port = await freePort();
  const all = { port, listen_addresses: '127.0.0.1', unix_socket_directories: '', ...settings };
  const flags = Object.entries(all).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
  const urlOf = (name: string) => `postgres://shadow:${password}@127.0.0.1:${port}/${name}`;
  let server: ReturnType<typeof spawn> | undefined;
  let databases = 0;
  const isRunning = () => server?.exitCode === null && server.signalCode === null;

  async function run(statement: string) {
    const client = new pg.Client(urlOf('postgres'));
    await client.connect();
    await client.query(statement).finally(() => client.end());
  }

  async function start() {
    let said = '';
    server = spawn(join(bin, 'postgres'), ['-D', data, ...flags], {
      ...as,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    server.stderr?.on('data', (text) => {
      said = (said + text).slice(-2000);
    });
    const answers = () =>
      run('SELECT').then(
        () => true,
        () => false,
      );
    while (!(await answers())) {
      if (!isRunning()) throw new Error(`PostgreSQL did not start: ${said}`);
      await sleep(50);
    }
  }

  /** `immediate` is a crash: nothing is flushed, and the next start recovers from the write-ahead log. */
  async function stop(mode: 'fast' | 'immediate' = 'fast') {
    if (!server || !isRunning()) return;
    server.kill(mode === 'fast' ? 'SIGINT' : 'SIGQUIT');
    await once(server, 'exit');
  }

  function abandon() {
    server?.kill('SIGQUIT');
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }

  process.once('exit', abandon);
  await start();
  return {
    url: urlOf('postgres'),
    port,
    /** The cluster's files. */
    data,
    pid: () => server?.pid,
    start,
    stop,
    /** The URL of a new, empty database. */
    async createDatabase() {
      const name = `team${++databases}`;
      await run(`CREATE DATABASE ${name}`);
      return urlOf(name);
    },
    async remove() {
      await stop('immediate');
      process.off('exit', abandon);
      abandon();
    },
  };
}

export type Postgres = Awaited<ReturnType<typeof startPostgres>>;
