// Runs the built `shadow browse`, and drives its page in real Chromium.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import axe from 'axe-core';
import type { Browser } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { CLI, newUser } from '../support/shadow.ts';
import { launchBrowser } from '../web/support.ts';

export async function startDashboard(user = newUser(), args = ['--port', '0']) {
  const options = { env: user.env, cwd: user.folder };
  const child = spawn(process.execPath, [CLI, 'browse', '--no-open', '--json', ...args], options);
  const closed = once(child, 'close');
  const [printed] = await Promise.race([once(child.stdout, 'data'), closed]);
  const { url, link } = JSON.parse(printed);
  const post = (path, headers, input = {}) =>
    fetch(`${url}/dashboard/${path}`, { method: 'POST', headers, body: JSON.stringify(input) });
  const redeem = (given) => post('sign-in', { 'Shadow-Code': given.split('=')[1] });
  const newLink = () => user.json('browse', '--no-open', '--port', new URL(url).port).link;
  let session: string;

  return {
    user,
    url,
    link,
    post,
    redeem,
    newLink,
    /** Calls a route as a signed-in page would. */
    async ask(path, input) {
      session ??= (await (await redeem(newLink())).json()).session;
      return post(path, { 'Shadow-Session': session }, input);
    },
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      return (await closed)[0];
    },
  };
}

/** Waits until the view has drawn all that it asked for. */
export async function settled(page) {
  await page.locator('main h1').waitFor();
  await page.waitForFunction(() => !document.querySelector('[aria-busy=true]'));
}

async function signInWith(page, token) {
  await page.getByLabel('Token').fill(token);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.getByRole('button', { name: 'Skip to the content' }).waitFor({ state: 'attached' });
}

/** `address` is what follows `#/`. */
export async function visit(page, address) {
  await page.evaluate(async (hash) => {
    const before = location.hash;
    location.hash = hash;
    if (location.hash !== before)
      await new Promise((resolve) => addEventListener('hashchange', resolve, { once: true }));
    // A view is drawn by the next frame, and its effects start their requests just after one.
    for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
  }, `#/${address}`);
  await settled(page);
}

export async function seriousFindings(page) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
}

/** With SHADOW_TEST_SCREENSHOTS, it also keeps a picture of each. */
export async function expectDrawn(page, addresses, name) {
  const folder = process.env.SHADOW_TEST_SCREENSHOTS;
  for (const address of addresses) {
    await visit(page, address);
    const path = folder && join(folder, `${name}-${address.replace(/\W+/g, '-') || 'home'}.png`);
    if (path) await page.screenshot({ path, fullPage: true });
    const found = {
      alerts: await page.locator('main [role=alert]').allInnerTexts(),
      planted: await page.locator('[data-planted]').count(),
      overflow: await page.evaluate(() => Math.max(0, document.documentElement.scrollWidth - innerWidth)),
      findings: await seriousFindings(page),
    };
    expect.soft(found, `#/${address}`).toEqual({ alerts: [], planted: 0, overflow: 0, findings: [] });
  }
}

/** Gives a suite one browser, and fails each test whose page logged an error or asked another origin. */
export function useDashboard() {
  let browser: Browser;
  let pages = [];
  const servers = [];
  const suite = {
    /** A test that expects the console to show a refused request empties this. */
    problems: [],
    async start(user, args) {
      servers.push(await startDashboard(user, args));
      return servers.at(-1);
    },
    /** A signed-in page. `options` are Playwright's, such as `viewport` and `colorScheme`. */
    async open(server, address = '', { link = server.newLink(), token = undefined, ...options } = {}) {
      const page = await (await browser.newContext(options)).newPage();
      pages.push(page);
      page.setDefaultTimeout(20_000);
      page.on('pageerror', (error) => suite.problems.push(error.message));
      page.on('console', (message) => message.type() === 'error' && suite.problems.push(message.text()));
      page.on('request', (request) => {
        if (new URL(request.url()).origin !== server.url) suite.problems.push(request.url());
      });
      await page.goto(link);
      if (token) await signInWith(page, token);
      await settled(page);
      if (address) await visit(page, address);
      return page;
    },
  };
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterEach(async () => {
    const problems = suite.problems.splice(0);
    await Promise.all(pages.map((page) => page.context().close()));
    pages = [];
    suite.problems.length = 0;
    expect(problems).toEqual([]);
  });
  afterAll(() => Promise.all([browser?.close(), ...servers.map((server) => server.stop())]));
  return suite;
}
