// The only way out of a browser context. Unlike request interception, it also sees redirects, workers and WebSockets.
import { once } from 'node:events';
import { Agent, createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';

/** `host` is as in a URL: in lower case, and with an IPv6 address in brackets. */
export type Allows = (host: string, port: number) => boolean;

export interface EgressProxy {
  server: string;
  /** Each `host:port` that was asked for and not allowed. */
  refused: Set<string>;
  close(): void;
}

/** As long as an address that the browser accepts. */
const maxHeaderSize = 2 ** 21;

/** A failed side ends the other, and the browser then shows its own error. */
const ended = (): void => undefined;

export async function startProxy(allows: Allows): Promise<EgressProxy> {
  const refused = new Set<string>();
  const tunnels = new Set<Duplex>();
  const agent = new Agent();

  function admit(address: string): { host: string; port: number } | undefined {
    const url = URL.parse(address);
    if (url?.protocol !== 'http:') return undefined;
    const port = Number(url.port || 80);
    if (allows(url.hostname, port)) return { host: url.hostname.replace(/^\[|]$/g, ''), port };
    refused.add(`${url.hostname}:${port}`);
    return undefined;
  }

  function forward(asked: IncomingMessage, answer: ServerResponse): void {
    const address = asked.url as string;
    const target = admit(address);
    if (!target) return void answer.writeHead(403).end('Shadow does not let this agent reach that host.');
    const { 'proxy-connection': _, ...headers } = asked.headers;
    const path = address.slice(address.indexOf('/', 'http://'.length));
    const onward = request(
      { ...target, agent, path, method: asked.method, headers, maxHeaderSize },
      (response) => {
        answer.writeHead(response.statusCode as number, response.rawHeaders);
        pipeline(response, answer, ended);
      },
    );
    // A dropped connection would make the browser send the request again, a form's too.
    onward.on('error', (error) =>
      answer.headersSent ? answer.destroy() : answer.writeHead(502).end(error.message),
    );
    answer.on('close', () => onward.destroy());
    asked.pipe(onward);
  }

  function tunnel(asked: IncomingMessage, near: Duplex, head: Buffer): void {
    near.on('error', ended);
    const target = admit(`http://${asked.url}`);
    if (!target) return void near.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    const far = connect(target, () => {
      near.write('HTTP/1.1 200 OK\r\n\r\n');
      far.write(head);
    });
    tunnels.add(near);
    pipeline(near, far, near, () => tunnels.delete(near));
  }

  const server = createServer({ requestTimeout: 0, maxHeaderSize }, forward).on('connect', tunnel);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    server: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    refused,
    close() {
      server.close().closeAllConnections();
      agent.destroy();
      for (const near of tunnels) near.destroy();
    },
  };
}
