// Memory with 100,000 lessons in one project.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Shadow } from '../src/index.ts';
import {
  type Bench,
  bareNodeMs,
  format,
  median,
  medians,
  peakMegabytes,
  type Row,
  runNode,
} from './measure.ts';

const LESSONS = 100_000;
const VOCABULARY = 30_000;
const [WRITE_MS, RECALL_MS, TIMES_NODE, MEGABYTES] = [5, 25, 4, 150];

let seed = 1;

/** Words are as unevenly common as in prose (Zipf's law), so a query holds some that half the lessons have. */
export function words(count: number): string {
  return Array.from({ length: count }, () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return `word${Math.floor(VOCABULARY ** (seed / 2_147_483_647)).toString(36)}`;
  }).join(' ');
}

/** Into a new project. Returns how long that took. */
export function importLessons({ home, dist }: Bench, count = LESSONS, project = 'shop'): number {
  makeProject(join(home, project));
  writeFileSync(join(home, 'global.json'), JSON.stringify(storeOf(join(home, project), count)));
  return runNode([join(dist, 'cli.cjs'), 'import', join(home, 'global.json')]).ms;
}

export async function run(bench: Bench): Promise<Row[]> {
  const { home, dist } = bench;
  const [cli, cwd] = [join(dist, 'cli.cjs'), join(home, 'shop')];
  const imported = importLessons(bench);

  const shadow: Shadow = await (await import(pathToFileURL(join(dist, 'index.js')).href)).openShadow();
  const write = await timed(() =>
    shadow.remember({ content: words(40), projectDir: cwd, sources: ['cart.js'] }),
  );
  const recall = await timed(() => shadow.recall({ query: words(7), projectDir: cwd, limit: 10 }));
  await shadow.close();

  const command = (): string[] => [cli, 'recall', words(7), '--json'];
  const hook = [join(dist, 'hook.cjs'), 'claude-code'];
  const start = (): { input: string } => ({
    input: JSON.stringify({ session_id: randomUUID(), hook_event_name: 'SessionStart', cwd }),
  });
  if (!runNode(hook, start()).stdout.includes('word')) throw new Error('the hook gave no briefing');
  const ms = medians(15, {
    bare: bareNodeMs,
    command: () => runNode(command(), { cwd }).ms,
    hook: () => runNode(hook, start()).ms,
  });
  const times = (value?: number): number => Number(value) / Number(ms.bare);
  return [
    { work: 'import 100,000 lessons', ours: format(imported, 'ms') },
    within('remember, in process', write, WRITE_MS, ' ms'),
    within('recall, in process', recall, RECALL_MS, ' ms'),
    within('shadow recall', times(ms.command), TIMES_NODE, 'x node'),
    within('start-of-session hook', times(ms.hook), TIMES_NODE, 'x node'),
    within('shadow recall, memory', peakMegabytes(command(), { cwd }), MEGABYTES, ' MB'),
    within('start-of-session hook, memory', peakMegabytes(hook, start()), MEGABYTES, ' MB'),
  ];
}

function makeProject(folder: string): void {
  mkdirSync(folder);
  writeFileSync(join(folder, 'cart.js'), words(2000));
  const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com'];
  execFileSync('git', ['init', '--quiet'], { cwd: folder });
  execFileSync('git', [...identity, 'commit', '--quiet', '--allow-empty', '-m', 'Start'], { cwd: folder });
}

function storeOf(rootDir: string, length: number): object {
  const entries = Array.from({ length }, (_, n) => ({
    id: randomUUID(),
    projectId: 'shop',
    agentTool: 'codex',
    category: n % 10 ? 'pattern' : 'warning',
    content: words(40),
    importance: (n % 100) / 100,
    createdAt: new Date(Date.now() - (length - n) * 60_000).toISOString(),
    metadata: { sources: ['cart.js'] },
  }));
  return { schemaVersion: 1, entries, projects: [{ id: 'shop', rootDir }] };
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const samples: number[] = [];
  for (let round = 0; round < 101; round++) {
    const started = performance.now();
    await work();
    samples.push(performance.now() - started);
  }
  return median(samples);
}

function within(work: string, value: number, target: number, unit: string): Row {
  return { work, ours: value.toFixed(1) + unit, target: target + unit, met: value <= target };
}
