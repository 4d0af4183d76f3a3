// The server over this machine's ledger.
import { listTokens } from '../ledger/tokens.ts';
import { Context } from '../operations/context.ts';
import { checkToken, hostnameOf } from './access.ts';
import { runApartAsJson } from './apart.ts';
import { createApp } from './app.ts';
import { dashboardRoutes } from './dashboard/index.ts';
import { announce, type Listing } from './dashboard/running.ts';
import { SignIns } from './dashboard/sign-in.ts';
import { EXPOSED, listen, type Place } from './listener.ts';
import { patiently } from './patience.ts';
import { ROUTES } from './routes.ts';
import { Upkeep } from './upkeep.ts';

export interface Door extends Place {
  /** Names that the Host header may give, beside loopback's and the address that was reached. */
  allowedHosts: string[];
  /** A token with every scope. */
  token?: string;
}

export interface ServerOptions extends Door {
  warn(text: string): void;
  /** It is started for its dashboard, which needs no token. */
  isForPerson?: boolean;
  isExample?: boolean;
}

export interface RunningServer {
  url: string;
  listing: Listing;
  close(): Promise<void>;
}

const START_PATIENCE_MS = 10_000;

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { token, warn, isExample } = options;
  const context = new Context({ warn, patience: 0 });
  const tokens = await patiently(context, async () => listTokens(await context.ledger()), START_PATIENCE_MS);
  const [signIns, stopping] = [new SignIns(), new AbortController()];
  const app = await createApp({
    routes: ROUTES,
    pages: dashboardRoutes(context, { signIns, stopping: stopping.signal, isExample }),
    hosts: [options.host, ...options.allowedHosts],
    admit: async (incoming, access) =>
      context.calledBy(await patiently(context, () => checkToken(incoming, access, context, token))),
    attempt: (work) => patiently(context, work),
    readApart: (name, input, signal) => runApartAsJson({ home: context.home, name, input }, signal),
    warn,
  });

  const upkeep = new Upkeep(await context.open(), warn);
  const listener = await listen(app, options, ({ method, url }, { statusCode }) => {
    if (method === 'POST' && !url?.startsWith('/dashboard/') && statusCode === 200) upkeep.postpone();
  });

  if (!options.isForPerson && !token && tokens.every(({ revokedAt }) => revokedAt)) {
    warn('There is no token yet, so requests are refused. Run `shadow token create`: it works at once.');
  }
  if (listener.isExposed) warn(`${EXPOSED} Put a proxy with TLS in front of it.`);
  const local = { '0.0.0.0': '127.0.0.1', '::': '::1' }[listener.address] ?? listener.address;
  const listing = {
    url: `http://${hostnameOf(local)}:${listener.port}`,
    secret: signIns.secret,
    root: process.cwd(),
  };
  const withdraw = announce(context.home, listing);
  return {
    url: listener.url,
    listing,
    async close() {
      withdraw();
      stopping.abort();
      await listener.close();
      upkeep.stop();
      await context.close();
    },
  };
}
