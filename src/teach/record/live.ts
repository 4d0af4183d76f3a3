// Opens a browser in which a task is demonstrated, and records until told to stop.
import { once } from 'node:events';
import type { Page } from 'playwright-core';
import { messageOf, ShadowError } from '../../error.ts';
import { ANYWHERE, openContext } from '../browser/context.ts';
import { type BrowserOptions, withBrowser } from '../browser/launch.ts';
import { type Captured, captureResponses } from '../gate/capture.ts';
import { Recorder, type Seen } from './recorder.ts';

/** Secrets are still in it, so it stays in memory until `seal` has taken them out. */
export type Take = Seen & { captured: Captured[]; outcome?: string };

export interface LiveOptions extends BrowserOptions {
  seconds?: number;
  signal?: AbortSignal;
  /** Told once the first page is open. */
  onReady?(): void;
}

/** `drive` is given the first tab, and the recording ends when it returns. */
export function recordWith(
  options: BrowserOptions,
  isDriven: boolean,
  drive: (page: Page, recorder: Recorder) => Promise<void>,
): Promise<Take> {
  return withBrowser(options, async (browser) => {
    const { context } = await openContext(browser, ANYWHERE, options.headed ? { viewport: null } : {});
    const captured = await captureResponses(browser);
    const recorder = new Recorder(context, isDriven);
    await drive(await recorder.begin(), recorder);
    return { ...(await recorder.finish()), captured };
  });
}

export function recordLive(url: string, options: LiveOptions): Promise<Take> {
  const { seconds, signal, port } = options;
  return recordWith(options, port !== undefined, async (page, recorder) => {
    const context = page.context();
    const ended = new Promise<unknown>((end) => {
      const watch = (tab: Page): Page => tab.on('close', () => context.pages().length === 0 && end(0));
      watch(page);
      context.on('page', watch).on('close', end);
      recorder.on('done', () => end(0));
      if (signal) (signal.aborted ? Promise.resolve() : once(signal, 'abort')).then(end);
      if (seconds) setTimeout(end, seconds * 1000).unref();
    });
    await open(page, url);
    options.onReady?.();
    await ended;
  });
}

export async function open(page: Page, url: string): Promise<void> {
  const failure = await page.goto(url, { waitUntil: 'commit' }).then(
    (response) => (response?.status() === 502 ? 'the site did not answer' : undefined),
    (error) => /net::\w+|Timeout/.exec(messageOf(error))?.[0] ?? 'the browser closed',
  );
  if (failure)
    throw new ShadowError(
      'NOT_FOUND',
      `${new URL(url).origin} did not open: ${failure}`,
      'check the address, and that the site is up',
    );
}
