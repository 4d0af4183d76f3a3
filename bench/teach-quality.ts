// Teaches one flow on TodoMVC's vanillajs, and runs it on every other implementation in the --todomvc folders.
// A run is loud if it escalates, and silently wrong if it ends as done with the wrong list.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, dirname, join, normalize } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { getMimeType } from 'hono/utils/mime';
import type { Browser, Page } from 'playwright-core';
import { redact } from '../src/redact/index.ts';
import type { Agent } from '../src/teach/agent/agent.ts';
import { synthesize } from '../src/teach/agent/synthesize.ts';
import { openContext } from '../src/teach/browser/context.ts';
import { withBrowser } from '../src/teach/browser/launch.ts';
import { perform } from '../src/teach/perform/perform.ts';
import { recordWith } from '../src/teach/record/live.ts';
import { seal } from '../src/teach/record/seal.ts';
import type { Bench, Row } from './measure.ts';

const EXTRA = 'call the bank';
const ENTRIES = ['dist/index.html', 'public/index.html', 'index.html'];

type Verdict = 'passed' | 'loud' | 'silent';

export async function run({ todomvc: folders = [] }: Bench): Promise<Row[]> {
  const home = folders.find((folder) => basename(folder) === 'vanillajs');
  if (!home) return [{ work: 'taught flow on other TodoMVCs', ours: 'needs --todomvc' }];
  const options = { browser: process.env.SHADOW_TEST_BROWSER };
  const agent = await serving(home, async (url) => {
    const take = await recordWith(options, true, (page) => demonstrate(page, url));
    return synthesize(seal(url, take, redact).recording, { instruction: 'Keep a list' }).agent;
  });
  const others = folders.filter((folder) => folder !== home);
  const rows: Row[] = [];
  for (const extra of [[], [EXTRA]]) {
    const tally = { passed: 0, loud: 0, silent: 0 };
    await withBrowser(options, async (browser) => {
      for (const folder of others)
        tally[await serving(folder, (url) => judge(browser, agent, url, extra, folder))]++;
    });
    rows.push({
      work: `taught flow on ${others.length} other TodoMVCs, ${extra.length > 0 ? 'one extra row' : 'empty'}`,
      ours: `${tally.passed} passed, ${tally.loud} loud, ${tally.silent} silently wrong`,
      target: '90% passed, none silent',
      met: tally.silent === 0 && tally.passed >= 0.9 * others.length,
    });
  }
  return rows;
}

async function demonstrate(page: Page, url: string): Promise<void> {
  await page.goto(url);
  const add = (text: string) => async (): Promise<void> => {
    await page.click('#new-todo');
    await page.keyboard.type(`${text}\n`);
  };
  for (const act of [
    ...['buy milk', 'walk dog', 'pay rent'].map(add),
    () => page.click('li:nth-child(2) .toggle'),
    () => page.dblclick('li:nth-child(3) label'),
    () => page.fill('.editing .edit', 'pay rent today'),
    () => page.keyboard.press('Enter'),
    ...['text=Active', '#clear-completed', '#filters >> text=All'].map(
      (control) => () => page.click(control),
    ),
  ]) {
    await act();
    await sleep(200);
  }
}

async function judge(
  browser: Browser,
  agent: Agent,
  url: string,
  extra: string[],
  name: string,
): Promise<Verdict> {
  const { context } = await openContext(browser, (host, port) => `${host}:${port}` === new URL(url).host);
  try {
    // Some keep their list only in memory, so the extra row is entered in the run's own tab, before its first step.
    const seeding = extra.flatMap((value): Agent['steps'] => [
      { action: 'type', target: agent.steps[0]?.target, value },
      { action: 'press', key: 'Enter', effect: { shows: [value] } },
    ]);
    const result = await perform(context, { ...agent, steps: [...seeding, ...agent.steps] }, { url });
    if (result.status === 'escalated') {
      console.error(`${name}: loud at ${result.description}: ${result.reason}`);
      return 'loud';
    }
    await sleep(500);
    const list = (await listIn(context.pages()[0] as Page)).sort().join(', ');
    if (list === [...extra, 'buy milk', 'pay rent today'].sort().join(', ')) return 'passed';
    console.error(`${name}: silently wrong, with ${list}`);
    return 'silent';
  } finally {
    await context.close();
  }
}

/** By the classes that every implementation shares, which Shadow never reads. */
async function listIn(page: Page): Promise<string[]> {
  const items = await page.locator('li:has(.toggle)').filter({ visible: true }).all();
  return Promise.all(
    items.map(async (item) => {
      const text = await item.locator('label:not([for]),.todo-item-text').first().innerText();
      return `${text.trim()}${(await item.locator('.toggle').isChecked()) ? ' (done)' : ''}`;
    }),
  );
}

async function serving<Result>(folder: string, work: (url: string) => Promise<Result>): Promise<Result> {
  const entry = ENTRIES.find((path) => existsSync(join(folder, path)));
  if (!entry) throw new Error(`${folder} has no index.html`);
  const server = createServer(({ url = '' }, response) => {
    const path = join(dirname(folder), normalize(url.replace(/\?.*/, '').replace(/\/$/, '/index.html')));
    readFile(path).then(
      (body) => response.writeHead(200, { 'content-type': getMimeType(path) ?? 'text/plain' }).end(body),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${basename(folder)}/${entry.replace('index.html', '')}`;
  return work(url).finally(() => server.close().closeAllConnections());
}
