// Takes a request through the checks to its route, and turns whatever comes of it into an answer.
import type { IncomingMessage } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import { type Context as Exchange, Hono, type MiddlewareHandler } from 'hono';
import { messageOf, ShadowError } from '../error.ts';
import type { Context } from '../operations/context.ts';
import { bindOperations, type OperationName } from '../operations/index.ts';
import { checkSender, hostnameOf } from './access.ts';
import { Bodies, discardRest, mediaTypeOf } from './body.ts';
import { failureOf, Refused } from './failure.ts';
import { jsonOf, membersOf, queryOf } from './input.ts';
import { describe, typesOf } from './openapi.ts';
import { otlpFailure } from './otlp.ts';
import type { Described, Route } from './route.ts';

export type Env = { Bindings: HttpBindings };

/** What differs between a machine's server and a team's. */
export interface Service {
  routes: Route[];
  /** The dashboard. */
  pages: Hono<Env>;
  /** Names that the Host header may give, beside loopback's and the address that was reached. */
  hosts: string[];
  /** Refuses the request, or gives the context in which it runs. */
  admit(incoming: IncomingMessage, access: Route['access']): Promise<Context>;
  /** Runs a request's work, for a store that may need it run again. */
  attempt?(work: () => unknown): Promise<unknown>;
  /** Gives an operation's JSON, for a store whose reads would stop the process. */
  readApart?(name: OperationName, input: unknown, signal: AbortSignal): Promise<string>;
  /** Sees every request first, and its answer last. */
  observe?: MiddlewareHandler<Env>;
  /** Of the bodies that are worked on together. */
  bytesAtOnce?: number;
  /** Told the cause of each answer from 500 up. */
  warn?(text: string): void;
}

const JSON_TYPE = 'application/json';
const MAX_TEXT = 64 * 1024;

export async function createApp(service: Service): Promise<Hono<Env>> {
  const { attempt = async (work) => work(), readApart, observe } = service;
  const routes = await Promise.all(service.routes.map(describe));
  const allowedHosts = service.hosts.flatMap((name) => hostnameOf(name) ?? []);
  const [app, bodies] = [new Hono<Env>(), new Bodies(service.bytesAtOnce)];

  async function answer(route: Described, { req, env }: Exchange<Env>): Promise<Response> {
    const { incoming } = env;
    const context = await service.admit(incoming, route.access);
    const shadow = bindOperations(context);
    const parameters = { ...queryOf(route, req.url), ...req.param() };
    const apart = async (name: OperationName, input: object): Promise<unknown> =>
      readApart ? JSON.parse(await readApart(name, input, req.raw.signal)) : shadow[name](input as never);
    const run = async (body?: unknown): Promise<Response> => {
      const input = { ...membersOf(route, body), ...parameters };
      const call = {
        input,
        body,
        header: (name: string) => req.header(name),
        shadow,
        apart,
        context,
        routes,
      };
      const result = await attempt(() =>
        route.handle ? route.handle(call) : route.operation && shadow[route.operation](input as never),
      );
      return result instanceof Response ? result : Response.json(result);
    };
    if (readApart && route.method === 'GET' && route.operation && !route.handle) {
      return new Response(await readApart(route.operation, parameters, req.raw.signal), {
        headers: { 'Content-Type': JSON_TYPE },
      });
    }
    if (route.method === 'GET') return run();
    if (route.takesText) return bodies.read(env, (bytes) => bytes, run, MAX_TEXT);

    const [type, types] = [mediaTypeOf(incoming), typesOf(route)];
    if (!types.includes(type)) {
      throw new Refused(
        415,
        'UNSUPPORTED_TYPE',
        `the Content-Type is not ${types.join(' or ')}`,
        'set that header',
      );
    }
    return bodies.read(env, (bytes) => (type === JSON_TYPE ? jsonOf(route, bytes) : bytes), run);
  }

  if (observe) app.use(observe);
  app.use(({ env }, next) => {
    env.outgoing.setHeader('Cache-Control', 'no-store').setHeader('X-Content-Type-Options', 'nosniff');
    checkSender(env.incoming, allowedHosts);
    return next();
  });
  app.route('/', service.pages);
  for (const route of routes)
    app.on(route.method, patternOf(route.path), (exchange) => answer(route, exchange));
  for (const path of new Set(routes.map((route) => route.path))) {
    const Allow = [
      ...routes.filter((route) => route.path === path).map(({ method }) => method),
      'OPTIONS',
    ].join(', ');
    app.all(patternOf(path), ({ req }) => {
      if (req.method === 'OPTIONS') return new Response(null, { headers: { Allow } });
      throw new Refused(405, 'METHOD_NOT_ALLOWED', `${path} does not take ${req.method}`, `use ${Allow}`, {
        Allow,
      });
    });
  }
  app.all('*', () => {
    throw new Refused(404, 'NOT_FOUND', 'there is no such route', 'see /api/openapi.json');
  });
  app.onError(async (error, { req, env }) => {
    await discardRest(env.incoming);
    const { status, headers, body } = failureOf(error);
    const isKnown = error instanceof ShadowError || error instanceof Refused;
    if (status >= 500) service.warn?.(isKnown ? messageOf(error) : String(error.stack));
    return routes.some(({ isOtlp, path }) => isOtlp && path === req.path)
      ? otlpFailure(mediaTypeOf(env.incoming), `${body.error}; ${body.remediation}`, status, headers)
      : Response.json(body, { status, headers });
  });
  return app;
}

function patternOf(path: string): string {
  return path.replace(/\{(\w+)\}/g, ':$1');
}
