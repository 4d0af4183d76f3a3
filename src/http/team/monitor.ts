// What operators see of a replica: a log in JSON lines on stderr, and Prometheus metrics.
// Neither holds a URL, a header or a body, which is where secrets and recorded text travel.
import type { IncomingMessage } from 'node:http';
import type { MiddlewareHandler } from 'hono';
import { routePath } from 'hono/route';
import { destination, type Logger, pino, stdTimeFunctions } from 'pino';
import { collectDefaultMetrics, Histogram, Registry } from 'prom-client';
import { ShadowError } from '../../error.ts';
import { redactText } from '../../redact/index.ts';
import type { Holder } from '../../team/tokens.ts';
import type { Env } from '../app.ts';
import { failureOf } from '../failure.ts';
import { PROBES } from './probes.ts';

const SECONDS = [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10];

export class Monitor {
  readonly log: Logger;
  readonly registry = new Registry();
  readonly #requests = new Histogram({
    name: 'shadow_http_request_duration_seconds',
    help: 'Requests that were answered, and how long each took.',
    labelNames: ['method', 'route', 'status'],
    buckets: SECONDS,
    registers: [this.registry],
  });

  constructor(level: string) {
    const formatters = { level: (label: string) => ({ level: label }) };
    this.log = pino({ level, formatters, timestamp: stdTimeFunctions.isoTime }, destination(2));
    collectDefaultMetrics({ register: this.registry });
  }

  readonly warn = (text: string): void => this.log.warn(redactText(text));

  observer(holders: WeakMap<IncomingMessage, Holder>): MiddlewareHandler<Env> {
    return async (exchange, next) => {
      const start = performance.now();
      await next();
      const { req, res, env, error } = exchange;
      const labels = { method: req.method, route: routePath(exchange), status: res.status };
      const ms = performance.now() - start;
      this.#requests.observe(labels, ms / 1000);
      const quiet = PROBES.includes(labels.route) ? 'debug' : 'info';
      this.log[res.status >= 500 ? 'error' : error ? 'warn' : quiet](
        {
          ...labels,
          ms: Math.round(ms),
          token: holders.get(env.incoming)?.id,
          address: env.incoming.socket.remoteAddress,
          code: error && failureOf(error).body.code,
          // The cause of a 4xx may quote what was sent.
          cause: error && res.status >= 500 ? causeOf(error) : undefined,
        },
        'request',
      );
    };
  }
}

function causeOf(error: Error): string {
  return redactText(error instanceof ShadowError ? error.message : String(error.stack));
}
