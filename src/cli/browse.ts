import { spawn } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { ShadowError } from '../error.ts';
import { unreadable } from '../files.ts';
import { findRunning, linkTo } from '../http/dashboard/running.ts';
import type { RunningServer } from '../http/server.ts';
import { isLoopback } from '../loopback.ts';
import type { Handler } from './command.ts';
import { type Address, nextSignal, start } from './serve.ts';
import { warn } from './terminal.ts';

const DEFAULT_PORT = '7191';
const OPENERS: Record<string, string[]> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

interface Options extends Address {
  root?: string;
  open: boolean;
}

export const browse: Handler<Options> = async ({ options, context }) => {
  const { env } = process;
  const { port = env.SHADOW_BROWSER_PORT || undefined, allowHost, root, json } = options;
  const { host = env.SHADOW_BROWSER_HOST || undefined } = options;
  if (host !== undefined && !isLoopback(host)) {
    const hint = 'leave out --host; from another machine, forward the port with `ssh -L`';
    throw new ShadowError('USAGE', `the dashboard listens only on loopback, and "${host}" is not`, hint);
  }
  if (root !== undefined) enter(root);

  const running = await findRunning(context.home, (found) => {
    const url = new URL(found.url);
    const isThere = (port ?? url.port) === url.port && url.hostname.includes(host ?? '');
    return isThere && allowHost === undefined && (root === undefined || found.root === process.cwd());
  });
  const stopped = running ? undefined : nextSignal();
  const server = running
    ? undefined
    : await startOnAnyPort({ port, host: host?.replace(/[[\]]/g, ''), allowHost });
  const listing = running ?? (server as RunningServer).listing;
  const link = linkTo(listing);

  process.stdout.write(`${json ? JSON.stringify({ url: listing.url, link, reused: !server }) : link}\n`);
  if (!json && !env.SHADOW_BROWSER_QUIET) {
    const state = server ? 'Press Ctrl+C to stop the dashboard.' : 'The dashboard was running already.';
    process.stderr.write(`That link signs in one browser, within ten minutes. ${state}\n`);
  }
  if (options.open) openInBrowser(link);
  await stopped;
  await server?.close();
  return { data: undefined, text: () => '' };
};

function enter(root: string): void {
  try {
    process.chdir(realpathSync(root));
  } catch (cause) {
    throw unreadable(root, cause);
  }
}

/** A port that the user did not choose is no reason to fail. */
async function startOnAnyPort(address: Address): Promise<RunningServer> {
  const options = { isForPerson: true, isExample: Boolean(process.env.SHADOW_EXAMPLE) };
  try {
    return await start({ ...address, port: address.port ?? DEFAULT_PORT }, options);
  } catch (error) {
    if (address.port !== undefined || (error as ShadowError).code !== 'LISTEN_FAILED') throw error;
    return start({ ...address, port: '0' }, options);
  }
}

function openInBrowser(link: string): void {
  const [program = 'xdg-open', ...args] = OPENERS[process.platform] ?? [];
  spawn(program, [...args, link], { stdio: 'ignore', detached: true })
    .on('error', () => warn('No browser could be started. Open the link yourself.'))
    .unref();
}
