import type { Agent } from '../agent/agent.ts';
import type { Allows } from '../browser/proxy.ts';

/** With `url`, its host takes the place of the taught one, so that a trial cannot reach the real site. */
export function egressOf(agent: Agent, url?: string): Allows {
  const hosts = new Set(agent.invariants.egress.map((host) => host.toLowerCase()));
  if (url) {
    hosts.delete(new URL(agent.url).host);
    hosts.add(new URL(url).host);
  }
  return (host, port) => hosts.has(`${host}:${port}`) || ((port === 80 || port === 443) && hosts.has(host));
}
