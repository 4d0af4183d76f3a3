// A browser context with no cookies or storage, and no way out but its own proxy.
import type { Browser, BrowserContext, BrowserContextOptions } from 'playwright-core';
import { ShadowError } from '../../error.ts';
import { type Allows, startProxy } from './proxy.ts';

export interface Confined {
  context: BrowserContext;
  /** Each `host:port` that a page asked for and was refused. */
  refused: Set<string>;
}

/** For a demonstration, in which the person decides where to go. */
export const ANYWHERE: Allows = () => true;

/** Closing the context closes its proxy. */
export async function openContext(
  browser: Browser,
  allows: Allows,
  options: BrowserContextOptions = {},
): Promise<Confined> {
  const { server, refused, close } = await startProxy(allows);
  try {
    // Loopback would otherwise skip the proxy.
    const context = await browser.newContext({ ...options, proxy: { server, bypass: '<-loopback>' } });
    context.on('close', close);
    return { context, refused };
  } catch (error) {
    close();
    if (browser.isConnected()) throw error;
    throw new ShadowError('SETUP_FAILED', 'the browser was closed, or crashed', 'run the command again');
  }
}
