// Gives a demonstration to the built command, through the browser's debugging port.
import { chromium } from 'playwright-core';
import { expect, vi } from 'vitest';
import { freePort } from '../support/port.ts';

export async function firstTab(port, url) {
  const connect = () => chromium.connectOverCDP(`http://127.0.0.1:${port}`);
  const browser = await vi.waitFor(connect, { timeout: 30_000, interval: 200 });
  const find = () =>
    browser
      .contexts()
      .flatMap((context) => context.pages())
      .find((page) => page.url().startsWith(url));
  return { browser, page: await vi.waitUntil(find, { timeout: 30_000 }) };
}

export async function startRecording(user, url) {
  const port = String(await freePort());
  const recording = user.start(
    'record',
    '--url',
    url,
    '--headless',
    '--port',
    port,
    '--seconds',
    '90',
    '--json',
  );
  return { ...recording, ...(await firstTab(port, url)) };
}

/** Waits until the recorder's bar asks for a click. Only the debugger sees into its closed shadow root. */
export async function askedToPoint(page) {
  const session = await page.context().newCDPSession(page);
  const shown = async () =>
    JSON.stringify(await session.send('DOM.getDocument', { depth: -1, pierce: true }));
  await expect.poll(shown, { timeout: 30_000 }).toContain('(Esc cancels)');
}
