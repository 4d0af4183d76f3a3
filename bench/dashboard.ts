// The dashboard in real Chromium, on a million events, one session of 100,000 and 100,000 lessons.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Page } from 'playwright-core';
import { Context } from '../src/operations/context.ts';
import { prompt } from '../src/record/drafts.ts';
import { Intake } from '../src/record/intake.ts';
import { viewsFor } from '../web/dashboard/views.ts';
import { type Bench, format, median, type Row, runNode } from './measure.ts';
import { importLessons } from './memory.ts';
import { record } from './queries.ts';
import { writeTranscript } from './transcript.ts';

const LONG = 'long-session';

export async function run(bench: Bench): Promise<Row[]> {
  await record(bench.home);
  addLongSession(bench);
  importLessons(bench);
  return measure(bench);
}

export function addLongSession({ home, dist }: Bench): void {
  writeTranscript(join(home, 'long.jsonl'), { session: LONG, events: 100_000, bytes: 200 });
  runNode([join(dist, 'cli.cjs'), 'import', join(home, 'long.jsonl')]);
}

export function measure(bench: Bench): Promise<Row[]> {
  return inDashboard(bench, async (page, server) => {
    const rows = [under('First load, compressed', (await transferred(page)) / 1000, 200, 'kB')];
    for (const [title, ms] of await openEachView(page)) rows.push(under(`Open ${title}`, ms, 1000));
    rows.push(under('Open a session of 100,000 events', await open(page, `sessions/${LONG}`), 1000));
    rows.push(under('Scrub it, to a far step', await scrub(page), 100));
    await open(page, 'activity');
    rows.push(under("Show another process's write", await liveDelay(page, bench.home), 250));
    await open(page, '');
    return [...rows, ...(await idle(server))];
  });
}

/** How long each took, by its title. */
export async function openEachView(page: Page): Promise<Map<string, number>> {
  const times = new Map<string, number>();
  for (const { path, title } of viewsFor(false).toReversed()) times.set(title, await open(page, path));
  return times;
}

/** `work` is given a page that is signed in, and the server's process id. */
export async function inDashboard<Result>(
  { home, dist }: Bench,
  work: (page: Page, server: number | undefined) => Promise<Result>,
): Promise<Result> {
  const executablePath = process.env.SHADOW_TEST_BROWSER;
  if (!executablePath) throw new Error('measuring the dashboard needs Chromium on PATH');
  const server = spawn(
    process.execPath,
    [join(dist, 'cli.cjs'), 'browse', '--no-open', '--json', '--port', '0'],
    { cwd: home },
  );
  const browser = await chromium.launch({ executablePath });
  try {
    const { link } = JSON.parse(String((await once(server.stdout, 'data'))[0]));
    const page = await browser.newPage();
    page.setDefaultTimeout(300_000);
    await page.goto(link);
    await page.locator('.standing[data-running=false]').waitFor();
    return await work(page, server.pid);
  } finally {
    await browser.close();
    server.kill();
    await once(server, 'close');
  }
}

function under(work: string, value: number, target: number, unit = 'ms'): Row {
  return { work, ours: format(value, unit), target: format(target, unit), met: value < target };
}

function transferred(page: Page): Promise<number> {
  return page.evaluate(
    `performance.getEntries().reduce((sum, entry) => sum + (entry.encodedBodySize ?? 0), 0)`,
  );
}

/** Runs `action` in the page, and gives the milliseconds until nothing has been loading for three frames. */
function timed(page: Page, action: string): Promise<number> {
  return page.evaluate(`(async () => {
    const start = performance.now();
    ${action};
    let end;
    for (let calm = 0; calm < 3; ) {
      await new Promise(requestAnimationFrame);
      calm = document.querySelector('[aria-busy=true]') ? 0 : calm + 1;
      if (calm === 1) end = performance.now();
    }
    return end - start;
  })()`);
}

function open(page: Page, address: string): Promise<number> {
  return timed(page, `location.hash = '#/${address}'`);
}

async function scrub(page: Page): Promise<number> {
  const samples: number[] = [];
  for (let i = 1; i <= 15; i++) {
    const move = `const slider = document.querySelector('[type=range]');
      slider.value = slider.max * ${i / 16};
      slider.dispatchEvent(new Event('input'))`;
    samples.push(await timed(page, move));
  }
  return median(samples);
}

async function liveDelay(page: Page, home: string): Promise<number> {
  const context = new Context({ home: join(home, '.shadow') });
  const intake = new Intake(await context.recorder());
  const samples: number[] = [];
  for (let i = 0; i < 15; i++) {
    const text = `written at ${Date.now()}`;
    const seen = page.evaluate<number>(`(async () => {
      while (!document.querySelector('.entry').textContent.includes('${text}')) await new Promise(requestAnimationFrame);
      return Date.now();
    })()`);
    await sleep(200 + 13 * i);
    intake.take(
      { host: 'codex', session: 'live', drafts: [prompt({ id: text }, text)] },
      new Date().toISOString(),
    );
    intake.commit(new Map());
    const written = Date.now();
    samples.push((await seen) - written);
  }
  await context.close();
  return median(samples);
}

/** Only Linux tells another process's time on the CPU this finely. */
async function idle(pid: number | undefined): Promise<Row[]> {
  const path = `/proc/${pid}/schedstat`;
  if (!existsSync(path)) return [];
  const used = (): number => Number.parseInt(readFileSync(path, 'utf8'), 10);
  await sleep(2000);
  const before = used();
  await sleep(30_000);
  const percent = (100 * (used() - before)) / 30e9;
  return [
    {
      work: 'Idle server, with Home open',
      ours: `${percent.toFixed(2)}% of a core`,
      target: '1%',
      met: percent < 1,
    },
  ];
}
