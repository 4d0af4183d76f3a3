// Starts the user's browser with a profile of its own. It ends with this process, even one that is killed.
import type { Browser } from 'playwright-core';
import { messageOf, ShadowError } from '../../error.ts';
import { findBrowser } from './find.ts';
import { claimProfile, remove, removeLeftovers, temporaryFolder } from './leftovers.ts';

export interface BrowserOptions {
  /** The browser's program. By default SHADOW_BROWSER, or else the installed Chrome or Chromium. */
  browser?: string;
  headed?: boolean;
  /** Lets other programs on this machine drive it, through this debugging port. */
  port?: number;
}

/** Chromium reads only the last such list, so this one repeats what matters of Playwright's. */
const FEATURES_OFF = [
  // Each window would draw these in processes of their own, which costs a third of a short run.
  'WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup WebUIReloadButton InitialWebUI',
  'PreloadTopChromeWebUI SpareRendererForSitePerProcess RenderDocument',
  // The browser's own requests.
  'AutofillServerCommunication AimEnabled LensOverlay MediaRouter NetworkTimeServiceQuerying',
  'OptimizationHints PreconnectToSearch Translate',
  // What Playwright cannot drive.
  'AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable HttpsUpgrades PaintHolding ThirdPartyStoragePartitioning',
].flatMap((names) => names.split(' '));

const SWITCHES = [
  `--disable-features=${FEATURES_OFF}`,
  // The browser can look up no name, so neither its own services nor a DNS prefetch leave the machine.
  // Pages reach the network through their context's proxy, which looks names up itself.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--proxy-server=direct://',
  // WebRTC's UDP would otherwise go round the proxy. The headless shell reads only the second spelling.
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
];

export async function launchBrowser(options: BrowserOptions = {}): Promise<Browser> {
  const executablePath = findBrowser(options.browser);
  removeLeftovers();
  // Downloads arrive here.
  const folder = temporaryFolder();
  const browser = await start(executablePath, folder, options).catch((error) => {
    remove(folder);
    throw error;
  });
  const close = browser.close.bind(browser);
  // The folder outlasts the profile that it claims, which Playwright removes as the browser closes.
  browser.close = (): Promise<void> => close().finally(() => remove(folder));
  // Playwright makes the profile's folder, and does not say where.
  const { commandLine } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getInfo');
  claimProfile(folder, commandLine);
  return browser;
}

async function start(
  executablePath: string,
  artifactsDir: string,
  { headed, port }: BrowserOptions,
): Promise<Browser> {
  const { chromium } = await import('playwright-core');
  try {
    return await chromium.launch({
      executablePath,
      artifactsDir,
      headless: !headed,
      args: port ? [...SWITCHES, `--remote-debugging-port=${port}`] : SWITCHES,
      // Signals are the command's to handle. The browser ends by itself when its pipe closes.
      ...{ handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false },
      // Chromium refuses to start as root with its sandbox on.
      chromiumSandbox: process.getuid?.() !== 0,
    });
  } catch (cause) {
    const said = messageOf(cause);
    const [reason, hint] = /X ?server|\$DISPLAY/i.test(said)
      ? ['there is no display', 'run this on a desktop, or headless']
      : /sandbox(ing)? failed|No usable sandbox/i.test(said)
        ? [
            'its sandbox is not available',
            'allow unprivileged user namespaces, or install its sandbox helper',
          ]
        : [firstLine(cause), 'check that it is Chrome or Chromium, and that it starts by itself'];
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

/** Playwright's message, without the name of its call and its log. */
export const firstLine = (error: unknown): string => messageOf(error).replace(/^[\w.]+: |\n.*/gs, '');
