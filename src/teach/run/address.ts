// What an address says of its site.

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1]|0\.0\.0\.0)$/;
const TEST_HOST = /(?:^|[.-])(?:test(?:ing)?|stag(?:e|ing)|dev|qa|uat|sandbox|preview)\d*[.-]|\.test$/;

export interface Address {
  /** Its host and port, without what makes no other site of it: `https`, `www.` or another name for loopback. */
  site: string;
  /** The same, with the page. */
  page: string;
  /** It is on this machine, or its host has a word such as `staging`. */
  isTestSite: boolean;
}

export function readAddress(url: string): Address {
  const { hostname, port, pathname, searchParams, hash } = new URL(url);
  const host = hostname.replace(/^www\.|\.$/g, '').replace(LOOPBACK, 'localhost');
  const path = pathname.replace(/\/+(?:index\.\w+)?$/, '');
  searchParams.sort();
  return {
    site: `${host}:${port}`,
    page: `${host}:${port}${path}?${searchParams}${hash.replace(/^#\/?$/, '')}`,
    isTestSite: host === 'localhost' || TEST_HOST.test(host),
  };
}
