// Starts the user's browser with a profile of its own. It ends with this process, even one that is killed.
import type { Browser } from 'playwright-core';
import { messageOf, ShadowError } from '../../error.ts';
import { findBrowser } from './find.ts';

export interface BrowserOptions {
  /** The browser's program. By default SHADOW_BROWSER, or else the installed Chrome or Chromium. */
  browser?: string;
  headed?: boolean;
}

const SWITCHES = [
  // The browser can look up no name, so neither its own services nor a DNS prefetch leave the machine.
  // Pages reach the network through their context's proxy, which looks names up itself.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--proxy-server=direct://',
  // Autofill would describe each form to Google through that proxy.
  '--autofill-server-url=data:,',
  // WebRTC's UDP would otherwise go round the proxy.
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
];

export async function launchBrowser({ browser, headed }: BrowserOptions = {}): Promise<Browser> {
  const executablePath = findBrowser(browser);
  const { chromium } = await import('playwright-core');
  try {
    return await chromium.launch({
      executablePath,
      headless: !headed,
      args: SWITCHES,
      // Chromium refuses to start as root with its sandbox on.
      chromiumSandbox: process.getuid?.() !== 0,
    });
  } catch (cause) {
    const said = messageOf(cause);
    const [reason, hint] = /X ?server|\$DISPLAY/i.test(said)
      ? ['there is no display', 'run this on a desktop, or without --headed']
      : /sandbox(ing)? failed|No usable sandbox/i.test(said)
        ? [
            'its sandbox is not available',
            'allow unprivileged user namespaces, or install its sandbox helper',
          ]
        : [said.split('\n')[0], 'check that it is Chrome or Chromium, and that it starts by itself'];
    throw new ShadowError('SETUP_FAILED', `${executablePath} did not start: ${reason}`, hint, { cause });
  }
}

export async function withBrowser<Result>(
  options: BrowserOptions,
  work: (browser: Browser) => Promise<Result>,
): Promise<Result> {
  const browser = await launchBrowser(options);
  try {
    return await work(browser);
  } finally {
    await browser.close();
  }
}
