// Small sites, and one browser in which a task is shown on them and then performed.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { redact } from '../../src/redact/index.ts';
import { synthesize } from '../../src/teach/agent/synthesize.ts';
import { ANYWHERE, openContext } from '../../src/teach/browser/context.ts';
import { launchBrowser } from '../../src/teach/browser/launch.ts';
import { perform } from '../../src/teach/perform/perform.ts';
import { Recorder } from '../../src/teach/record/recorder.ts';
import { seal } from '../../src/teach/record/seal.ts';

/** `pages` are HTML or handlers, by path. A page's `did(what)` posts to the site, which keeps it in `done`. */
export async function openSite(pages) {
  const site = { pages: typeof pages === 'string' ? { '/': pages } : pages, done: [] };
  const server = createServer(async (request, response) => {
    const [path, body] = [request.url.split('?')[0], await text(request)];
    if (request.method === 'POST') site.done.push(body);
    const page = site.pages[path] ?? '';
    const html = typeof page === 'function' ? await page(request, response, body) : page;
    if (response.writableEnded) return;
    response.setHeader('content-type', 'text/html; charset=utf-8');
    response.end(
      `<!doctype html><script>did = (body) => fetch('/did', { method: 'POST', body })</script>${html}`,
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(site, { url: `http://127.0.0.1:${server.address().port}/` });
}

export function classroom() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser({ browser: process.env.SHADOW_TEST_BROWSER });
  });
  afterAll(() => browser.close());

  async function inContext(work) {
    const { context } = await openContext(browser, ANYWHERE);
    return work(context).finally(() => context.close());
  }

  return async function teach(pages, demonstrate, options = {}) {
    const site = await openSite(pages);
    const recording = await inContext(async (context) => {
      const recorder = new Recorder(context, true);
      const page = await recorder.begin();
      await page.goto(site.url);
      await demonstrate(page);
      return seal(site.url, { ...(await recorder.finish()), captured: [] }, redact).recording;
    });
    const { agent, warnings } = synthesize(recording, { instruction: 'Do it', ...options });
    const run = (given = {}) => {
      site.done.length = 0;
      return inContext((context) => perform(context, agent, given));
    };
    /** A run that is expected to stop does not wait long. */
    const fail = (given = {}) => run({ timeout: 1500, ...given });
    return { site, recording, agent, warnings, steps: JSON.parse(JSON.stringify(agent.steps)), run, fail };
  };
}
