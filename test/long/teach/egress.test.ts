import { execFileSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openContext } from '../../../src/teach/browser/context.ts';
import { findBrowser } from '../../../src/teach/browser/find.ts';
import { launchBrowser } from '../../../src/teach/browser/launch.ts';
import { egressOf } from '../../../src/teach/run/confinement.ts';
import { describeWithBrowser } from '../../web/support.ts';

const worker = (kind, code) => `<script>new ${kind}('/script?${encodeURIComponent(code)}')</script>`;
const serviceWorker = (code) =>
  `<script>navigator.serviceWorker.register('/script?${encodeURIComponent(code)}')</script>`;
const prefetch = (url) => `<script type="speculationrules">{"prefetch":[{"urls":["${url}"]}]}</script>`;
const socket = (url) => `new WebSocket("${url.replace('http', 'ws')}")`;
const redirected = (page) => (url) => page(`/redirect?${encodeURIComponent(url)}`);

const DIRECT = {
  navigation: (url) => `<script>location = '${url}'</script>`,
  fetch: (url) => `<script>fetch('${url}')</script>`,
  frame: (url) => `<iframe src="${url}"></iframe>`,
  popup: (url) => `<script>open('${url}')</script>`,
  prefetch,
};
const CHANNELS = {
  ...DIRECT,
  ...Object.fromEntries(
    Object.entries(DIRECT).map(([name, page]) => [`redirected ${name}`, redirected(page)]),
  ),
  image: (url) => `<img src="${url}">`,
  beacon: (url) => `<script>navigator.sendBeacon('${url}')</script>`,
  form: (url) => `<form method=post action="${url}"></form><script>document.forms[0].submit()</script>`,
  'worker fetch': (url) => worker('Worker', `fetch("${url}")`),
  'shared worker fetch': (url) => worker('SharedWorker', `fetch("${url}")`),
  'service worker fetch': (url) => serviceWorker(`fetch("${url}")`),
  WebSocket: (url) => `<script>${socket(url)}</script>`,
  'worker WebSocket': (url) => worker('Worker', socket(url)),
  'service worker WebSocket': (url) => serviceWorker(socket(url)),
  HTTPS: (url) => `<img src="${url.replace('http', 'https')}">`,
};

const listening = async (server) => (await once(server.listen(0, '127.0.0.1'), 'listening')) && server;
const hostOf = (server) => `127.0.0.1:${server.address().port}`;

describeWithBrowser('egress', () => {
  const executablePath = process.env.SHADOW_TEST_BROWSER;
  let browser: Browser;
  let site: Server;
  beforeAll(async () => {
    browser = await launchBrowser({ browser: executablePath });
    site = await listening(
      createServer(({ url }, response) => {
        const [path, query = ''] = url.split('?');
        const given = decodeURIComponent(query);
        if (path === '/redirect') return response.writeHead(302, { location: given }).end();
        response
          .writeHead(200, { 'content-type': path === '/script' ? 'text/javascript' : 'text/html' })
          .end(given);
      }),
    );
  });
  afterAll(() => Promise.all([browser?.close(), site?.close()]));

  const show = async (context, html) =>
    (await context.newPage()).goto(`http://${hostOf(site)}/?${encodeURIComponent(html)}`, {
      waitUntil: 'commit',
    });
  const allowing = (...servers) =>
    egressOf({ url: 'http://site.test/', invariants: { egress: servers.map(hostOf) } });

  // Each channel is first shown to work, so that its silence afterwards is the proxy's doing.
  test.each(Object.keys(CHANNELS))('%s reaches a second server only if that is allowed', async (name) => {
    const [listed, unlisted] = [await listening(createServer()), await listening(createServer())];
    let strays = 0;
    unlisted.on('connection', () => strays++);
    const { context, refused } = await openContext(browser, allowing(site, listed));
    await Promise.all([
      once(listed, 'connection'),
      show(context, CHANNELS[name](`http://${hostOf(listed)}/`)),
    ]);
    await show(context, `${CHANNELS[name](`http://${hostOf(unlisted)}/`)}`);
    await expect.poll(() => [...refused], { timeout: 20_000 }).toEqual([hostOf(unlisted)]);
    await context.close();
    expect(strays).toBe(0);
    for (const server of [listed, unlisted]) server.close();
  });

  test('an allowed HTTPS site is reached through a tunnel, by its name', async () => {
    const request =
      'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout -';
    const pem = execFileSync('openssl', request.split(' '), { stdio: 'pipe' });
    const secure = await listening(
      createSecureServer({ key: pem, cert: pem }, (_, response) => response.end('x'.repeat(1e6))),
    );
    const { context } = await openContext(browser, (host) => host === 'localhost', {
      ignoreHTTPSErrors: true,
    });
    const response = await (await context.newPage()).goto(`https://localhost:${secure.address().port}/`, {
      waitUntil: 'commit',
    });
    expect(await response.text()).toHaveLength(1e6);
    await context.close();
    secure.close();
  });

  test('WebRTC sends no packet, though it does from a plain browser', async () => {
    async function packetsFrom(context, ms) {
      const stun = createSocket('udp4').bind(0, '127.0.0.1');
      await once(stun, 'listening');
      await context.grantPermissions(['camera', 'microphone']);
      const arrived = once(stun, 'message').then(() => true);
      await show(
        context,
        `<script>const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:${hostOf(stun)}' }] });
        peer.createDataChannel('x'); peer.setLocalDescription()</script>`,
      );
      const result = await Promise.race([arrived, new Promise((resolve) => setTimeout(resolve, ms, false))]);
      stun.close();
      return result;
    }
    const plain = await chromium.launch({ executablePath });
    expect(await packetsFrom(await plain.newContext(), 20_000).finally(() => plain.close())).toBe(true);
    expect(await packetsFrom((await openContext(browser, allowing(site))).context, 2000)).toBe(false);
  });

  test('a form with a password, and a blank page, cause no request of the browser’s own', async () => {
    const { context, refused } = await openContext(browser, allowing(site));
    await show(
      context,
      '<form method=post><input name=email><input name=p type=password><button>Go</button></form>',
    );
    const [page] = context.pages();
    await page.fill('[name=email]', 'ann@example.com');
    await page.fill('[name=p]', 'made-up-1');
    await page.click('button');
    await page.waitForTimeout(1000);
    await page.goto('about:blank');
    expect([...refused]).toEqual([]);
  });
});

test('a test site takes the place of the taught one, and a host without a port stands for the web’s two', () => {
  const agent = { url: 'https://shop.example/a', invariants: { egress: ['shop.example', 'CDN.example'] } };
  const asked = [
    ['shop.example', 443],
    ['shop.example', 22],
    ['cdn.example', 80],
    ['a.shop.example', 443],
    ['localhost', 81],
  ];
  const verdicts = (url) => asked.map(([host, port]) => egressOf(agent, url)(host, port));
  expect(verdicts()).toEqual([true, false, true, false, false]);
  expect(verdicts('http://localhost:81/')).toEqual([false, false, true, false, true]);
});

test('a missing browser is named, with the remedy', () => {
  expect(() => findBrowser()).toThrow(/neither Chrome nor Chromium/);
  expect(() => findBrowser('/no/chrome')).toThrow(
    expect.objectContaining({ code: 'PROGRAM_MISSING', hint: expect.stringContaining('SHADOW_BROWSER') }),
  );
});
