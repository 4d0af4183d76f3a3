// What every suite shares: running Node in a fresh process, and comparing contenders fairly.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

/** What a suite is given. */
export interface Bench {
  /** An empty folder, which is also HOME, and is removed after the suite. */
  home: string;
  /** The built package. */
  dist: string;
  /** A checkout of the reference implementation, if `--peer` named one. */
  peer: string | undefined;
  /** A folder of retrieval sets, if `--data` named one. */
  data: string | undefined;
  /** The folders that `--todomvc` named. */
  todomvc?: string[];
  /** How many events the team's database is filled with, if `--events` said. */
  events?: number;
}

/** One line of the table. */
export interface Row {
  work: string;
  ours: string;
  peer?: string;
  ratio?: string;
  target?: string;
  met?: boolean;
}

export interface Suite {
  run(bench: Bench): Row[] | Promise<Row[]>;
}

export interface RunOptions {
  input?: string;
  cwd?: string;
  /** Added to the environment. */
  env?: Record<string, string>;
  /** The exit code that is expected, if not 0. */
  status?: number;
}

/** Runs `node ...args` to its end. Throws unless it exits as expected, so that a failure is never timed. */
export function runNode(
  args: string[],
  options: RunOptions = {},
): { ms: number; stdout: string; stderr: string } {
  const env = { ...process.env, ...options.env };
  const started = performance.now();
  const child = spawnSync(process.execPath, args, { ...options, env, encoding: 'utf8', maxBuffer: 2 ** 28 });
  const ms = performance.now() - started;
  if (child.status !== (options.status ?? 0)) {
    throw new Error(`node ${args.join(' ')} failed: ${child.error ?? child.stderr + child.stdout}`);
  }
  return { ms, stdout: child.stdout, stderr: child.stderr };
}

/** The wall time of `node -e 0`: the least that any command can cost. Use it as a contender. */
export function bareNodeMs(): number {
  return runNode(['-e', '0']).ms;
}

/** The peak resident memory of `node ...args`, in a run of its own because the probe takes time. */
export function peakMegabytes(args: string[], options?: RunOptions): number {
  const { stderr } = runNode(['--require', join(import.meta.dirname, 'peak-memory.cjs'), ...args], options);
  return Number(/peak memory: (\d+) kB\n$/.exec(stderr)?.[1]) / 1024;
}

/** The median of each contender. They take turns, so that a busy moment weighs on all alike. */
export function medians<Name extends string>(
  rounds: number,
  contenders: Record<Name, (() => number) | undefined>,
): Record<Name, number | undefined> {
  const runs = Object.entries<(() => number) | undefined>(contenders).flatMap(([name, measure]) =>
    measure ? [{ name, measure, samples: [] as number[] }] : [],
  );
  for (let round = 0; round < rounds; round++) {
    for (const { measure, samples } of round % 2 ? runs.toReversed() : runs) samples.push(measure());
  }
  return Object.fromEntries(runs.map(({ name, samples }) => [name, median(samples)])) as Record<Name, number>;
}

export function median(samples: number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] as number) + (sorted[Math.ceil(middle)] as number)) / 2;
}

export function format(value: number, unit: string): string {
  return `${Math.round(value).toLocaleString('en')} ${unit}`;
}

/** A row for a cost, where less is better. The target is to beat the peer by `factor`. */
export function versus(
  work: string,
  unit: string,
  { ours = Number.NaN, peer }: { ours?: number; peer?: number },
  factor?: number,
): Row {
  const row = { work, ours: format(ours, unit), target: factor ? `${factor}x` : undefined };
  if (peer === undefined) return row;
  const met = factor ? peer / ours >= factor : undefined;
  return { ...row, peer: format(peer, unit), ratio: `${(peer / ours).toFixed(2)}x`, met };
}
