// PostgreSQL and two replicas on loopback for the team suite, and what they use of the machine. It needs Linux.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { randomHex } from '../src/ledger/capture.ts';
import { newPrivateKey } from '../src/ledger/keys/signer.ts';
import type { Server } from '../src/team/sync/enrolment.ts';
import { startPostgres } from '../test/support/postgres.ts';

/** As docs/team.md advises. Nothing here weakens durability. */
const SETTINGS = { shared_buffers: '1GB', max_wal_size: '8GB' };

export interface Cluster {
  /** With an admin's token. */
  replicas: Server[];
  /** The one number that the query gives. */
  measure(query: string): Promise<number>;
  /** CPU time so far, in microseconds. */
  cpu(): { replicas: number; postgres: number };
  /** Of the larger replica. */
  peakMegabytes(): number;
  stop(): Promise<void>;
}

export async function startCluster(dist: string): Promise<Cluster> {
  const postgres = await startPostgres(SETTINGS);
  const token = randomHex();
  const env = {
    ...process.env,
    SHADOW_DATABASE_URL: postgres.url,
    SHADOW_SIGNING_KEY: newPrivateKey(),
    SHADOW_TOKEN: token,
  };
  const args = [join(dist, 'cli.cjs'), 'serve', '--port', '0'];
  const children = [1, 2].map(() =>
    spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'ignore'] }),
  );
  const end = (): void => {
    for (const child of children) child.kill('SIGKILL');
  };
  process.once('exit', end);
  const replicas = await Promise.all(
    children.map(async ({ stdout }) => {
      const [said] = await Promise.race([once(stdout, 'data'), once(stdout, 'end')]);
      if (!said) throw new Error('a replica did not start');
      return { url: String(said).trim(), token };
    }),
  );
  const client = new pg.Client(postgres.url);
  await client.connect();
  const pids = children.map(({ pid }) => pid);
  return {
    replicas,
    measure: async (query) => Number(Object.values((await client.query(query)).rows[0])[0]),
    cpu() {
      const pid = postgres.pid();
      return {
        replicas: cpuOf(pids),
        postgres: cpuOf([pid, ...proc(pid, `task/${pid}/children`).trim().split(' ')]),
      };
    },
    peakMegabytes: () =>
      Math.max(...pids.map((pid) => Number(/VmHWM:\s*(\d+)/.exec(proc(pid, 'status'))?.[1]) / 1024)),
    async stop() {
      end();
      await client.end();
      await postgres.remove();
    },
  };
}

/** With that of their children that have ended. proc(5) counts in hundredths of a second. */
function cpuOf(pids: unknown[]): number {
  const ticks = pids.flatMap((pid) => proc(pid, 'stat').replace(/.*\) /, '').split(' ').slice(11, 15));
  return 10_000 * ticks.reduce((sum, count) => sum + Number(count), 0);
}

function proc(pid: unknown, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    // It has just ended.
    return '';
  }
}
