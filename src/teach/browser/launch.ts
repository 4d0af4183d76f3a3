// Starts the user's browser with a profile of its own. It ends with this process, even one that is killed.
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { messageOf, ShadowError } from '../../error.ts';
import { findBrowser } from './find.ts';
import { remove, removeLeftovers, temporaryFolder } from './leftovers.ts';

export interface BrowserOptions {
  /** The browser's program. By default SHADOW_BROWSER, or else the installed Chrome or Chromium. */
  browser?: string;
  headed?: boolean;
  /** Lets other programs on this machine drive it, through this debugging port. */
  port?: number;
}

const words = (...lines: string[]): string[] => lines.join(' ').split(' ');

const FEATURES_OFF = words(
  // Each window would draw these in processes of their own, which costs a third of a short run.
  'WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup WebUIReloadButton InitialWebUI',
  'PreloadTopChromeWebUI SpareRendererForSitePerProcess RenderDocument',
  // The browser's own requests.
  'AutofillServerCommunication AimEnabled LensOverlay MediaRouter NetworkTimeServiceQuerying',
  'OptimizationHints PreconnectToSearch Translate',
  // What Playwright cannot drive.
  'AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable HttpsUpgrades PaintHolding ThirdPartyStoragePartitioning',
);

/** Playwright's own list is not used, since with a profile of ours it would open a window at every start. */
const SWITCHES = [
  ...words(
    '--remote-debugging-pipe --no-startup-window --disable-field-trial-config --disable-dev-shm-usage',
    // Nothing is asked of a person or a key store, and Windows starts no second process without the pipe.
    '--no-first-run --no-default-browser-check --disable-search-engine-choice-screen --no-service-autorun',
    '--password-store=basic --use-mock-keychain --do-not-de-elevate --edge-skip-compat-layer-relaunch',
    // The browser does no work of its own.
    '--disable-background-networking --disable-component-update --disable-updater-scheduler --disable-sync',
    '--disable-extensions --disable-component-extensions-with-background-pages --disable-default-apps',
    '--disable-breakpad --metrics-recording-only --optimization-guide-performance-class=8',
    // A page runs and takes input though nobody looks at it, and Back loads it anew.
    '--disable-background-timer-throttling --disable-backgrounding-occluded-windows --disable-hang-monitor',
    '--disable-renderer-backgrounding --disable-ipc-flooding-protection --allow-pre-commit-input',
    '--disable-popup-blocking --disable-back-forward-cache --disable-prompt-on-repost',
    '--enable-features=CDPScreenshotNewSurface --enable-unsafe-swiftshader',
  ),
  `--disable-features=${FEATURES_OFF}`,
  // The browser can look up no name, so neither its own services nor a DNS prefetch leave the machine.
  // Pages reach the network through their context's proxy, which looks names up itself.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--proxy-server=direct://',
  // WebRTC's UDP would otherwise go round the proxy. The headless shell reads only the second spelling.
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
];

/** Pages are told that there is a mouse, as there was in the demonstration. */
const HEADLESS = words(
  '--headless --hide-scrollbars --mute-audio',
  '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
);

export async function launchBrowser(options: BrowserOptions = {}): Promise<Browser> {
  const executablePath = findBrowser(options.browser);
  removeLeftovers();
  // It holds the profile, and downloads arrive here.
  const folder = temporaryFolder();
  const browser = await start(executablePath, folder, options).catch((error) => {
    remove(folder);
    throw error;
  });
  const close = browser.close.bind(browser);
  browser.close = (): Promise<void> => close().finally(() => remove(folder));
  return browser;
}

async function start(
  executablePath: string,
  folder: string,
  { headed, port }: BrowserOptions,
): Promise<Browser> {
  const { chromium } = await import('playwright-core');
  const profile = join(folder, 'profile');
  try {
    const context = await chromium.launchPersistentContext(profile, {
      executablePath,
      artifactsDir: folder,
      headless: !headed,
      ignoreDefaultArgs: true,
      args: [
        ...SWITCHES,
        `--user-data-dir=${profile}`,
        ...(headed ? [] : HEADLESS),
        ...(port ? [`--remote-debugging-port=${port}`] : []),
        // Chromium refuses to start as root with its sandbox on.
        ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      ],
      // Signals are the command's to handle. The browser ends by itself when its pipe closes.
      ...{ handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false },
    });
    return context.browser() as Browser;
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
