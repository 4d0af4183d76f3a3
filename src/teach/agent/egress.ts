// The hosts that an agent may reach: those that the person went to, and their own sites' other hosts.
import { getDomain } from 'tldts';
import { asString } from '../../json.ts';
import type { Recording } from '../record/recording.ts';

/** By the Public Suffix List, so that neither `co.uk` nor `github.io` is a site. An address is its own. */
function siteOf(host: string): string {
  return getDomain(host, { allowPrivateDomains: true }) ?? host;
}

export function hostsOf({ site, events }: Recording): { allowed: string[]; others: string[] } {
  const [visited, answered] = [new Set<string>(), new Set<string>()];
  const note = (hosts: Set<string>, url = ''): void => {
    const host = URL.parse(url)?.host;
    if (host) hosts.add(host);
  };
  note(visited, site);
  for (const { type, payload } of events) {
    const url = asString(payload.url);
    if (/\.(user\.navigate|page\.loaded)$/.test(type) || payload.visited) note(visited, url);
    else if (type.endsWith('.network.response')) note(answered, url);
  }
  const sites = new Set([...visited].map(siteOf));
  const hosts = [...new Set([...visited, ...answered])].sort();
  const isOwn = (host: string): boolean => sites.has(siteOf(host));
  return { allowed: hosts.filter(isOwn), others: hosts.filter((host) => !isOwn(host)) };
}
