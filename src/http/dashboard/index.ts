// The dashboard's routes: its files, signing in, the live feed, and the operations that a person may run.
import type { HttpBindings } from '@hono/node-server';
import { type Context as Exchange, Hono } from 'hono';
import { asObject, type JsonObject } from '../../json.ts';
import { sizeOf } from '../../ledger/changes.ts';
import { PERSON } from '../../memory/caller.ts';
import type { Context } from '../../operations/context.ts';
import { bindOperations } from '../../operations/index.ts';
import type { About } from '../../operations/overview/server.ts';
import { VERSION } from '../../version.ts';
import { runApart } from '../apart.ts';
import { Bodies, parseJson } from '../body.ts';
import { Refused } from '../failure.ts';
import { patiently } from '../patience.ts';
import { asset } from './assets.ts';
import { download } from './download.ts';
import { awaitChanges } from './growth.ts';
import { OFFERED, SLOW } from './offered.ts';
import { type SignIns, vouch } from './sign-in.ts';
import { Watchman } from './watchman.ts';

type Env = { Bindings: HttpBindings };

export interface DashboardOptions {
  signIns: SignIns;
  /** Aborted when the server begins to stop. */
  stopping: AbortSignal;
  isExample?: boolean;
}

const SESSION = 'Shadow-Session';

export function dashboardRoutes(context: Context, options: DashboardOptions): Hono<Env> {
  const { signIns, stopping, isExample = false } = options;
  const { home } = context;
  const [app, bodies, watchman] = [new Hono<Env>(), new Bodies(), new Watchman(home, stopping)];
  const shadow = bindOperations(context.calledBy(PERSON));

  /** The session is checked before the body is read. */
  function forPerson(path: string, handle: (input: JsonObject, exchange: Exchange<Env>) => unknown): void {
    app.post(`/dashboard/${path}`, async (exchange) => {
      signIns.check(exchange.req.header(SESSION));
      const input = await bodies.read(exchange.env, parseJson, asObject);
      const result = await handle(input, exchange);
      return result instanceof Response ? result : Response.json(result ?? null);
    });
  }

  app.get('/', ({ req }) => asset('index.html', req.header('accept-encoding')));
  app.get('/dashboard/:name', ({ req }) => asset(req.param('name'), req.header('accept-encoding')));
  app.get('/dashboard/proof/:challenge', ({ req, text }) =>
    text(vouch(signIns.secret, 'challenge', req.param('challenge'))),
  );
  app.post('/dashboard/sign-in', ({ req, json }) =>
    json({ session: signIns.redeem(req.header('Shadow-Code') ?? '') }),
  );

  forPerson('sign-out', (_, { req }) => signIns.end(req.header(SESSION)));
  forPerson('about', (): About => ({ version: VERSION, home, root: process.cwd(), isExample }));
  forPerson('check', ({ now }) => watchman.ask(now === true));
  forPerson('export', (input) => download(home, input, stopping));
  forPerson('changes', async ({ size }, { env }) => {
    // This takes in the spool, so that what waits there is seen too.
    const ledger = await context.ledger();
    if (typeof size !== 'number') return { size: sizeOf(ledger), kinds: [] };
    return awaitChanges(ledger, size, () => stopping.aborted || env.outgoing.destroyed);
  });
  forPerson('run/:name', (input, { req }) => {
    const name = OFFERED.find((offered) => offered === req.param('name'));
    if (!name) {
      throw new Refused(404, 'NOT_FOUND', 'the dashboard offers no such operation', 'use the command');
    }
    if (SLOW.includes(name)) return runApart({ home, name, input }, stopping);
    return patiently<unknown>(context, () => shadow[name](input as never));
  });
  return app;
}
