// Where a run may go, and where it may submit.
import type { BrowserContext } from 'playwright-core';
import type { Agent } from '../agent/agent.ts';
import type { Allows } from '../browser/proxy.ts';
import { isRead } from '../perform/happenings.ts';
import { readAddress } from './address.ts';

const isElsewhere = (agent: Agent, url: string): boolean =>
  readAddress(url).site !== readAddress(agent.url).site;

/** With `url`, its host takes the place of the taught one, so that a trial cannot reach the real site. */
export function egressOf(agent: Agent, url = agent.url): Allows {
  const hosts = new Set(agent.invariants.egress.map((host) => host.toLowerCase()));
  if (isElsewhere(agent, url)) hosts.delete(new URL(agent.url).host);
  if (url !== agent.url) hosts.add(new URL(url).host);
  return (host, port) => hosts.has(`${host}:${port}`) || ((port === 80 || port === 443) && hosts.has(host));
}

/** A copy of the site may take scripts from the real one's other hosts, and sign in there, but it submits to none. */
export async function keepWritesAt(
  context: BrowserContext,
  agent: Agent,
  url: string,
  refused: Set<string>,
): Promise<void> {
  const others = agent.invariants.egress.filter(
    (host) => ![agent.url, url].some((own) => new URL(own).host === host),
  );
  if (!isElsewhere(agent, url) || others.length === 0) return;
  await context.route(
    ({ host }) => others.includes(host),
    (route) => {
      if (isRead(route.request().method())) return route.continue();
      refused.add(`${route.request().method()} ${new URL(route.request().url()).host}`);
      return route.abort();
    },
  );
}
