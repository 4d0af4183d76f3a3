// What a load balancer and Prometheus ask of one replica. Neither names a project, a token or a machine.
import { Gauge, type Registry } from 'prom-client';
import type { Replica } from '../../operations/team/replica.ts';
import { shared } from '../../team/in-groups.ts';
import type { Route } from '../route.ts';
import { inTime, unavailable } from './deadline.ts';

/** They come every few seconds, and are neither limited in rate nor logged as other requests are. */
export const PROBES = ['/api/health', '/api/ready', '/metrics'];
const PATIENCE_MS = 2000;

export function probesOf({ database, signer }: Replica, registry: Registry): Route[] {
  // Anyone may ask, so all who do share one connection.
  const ask = shared(() =>
    database.query(
      "SELECT FROM team WHERE key = $1 AND current_setting('transaction_read_only') = 'off'",
      signer.publicKey,
    ),
  );
  const isReady = (): Promise<boolean> =>
    inTime(ask(), PATIENCE_MS).then(
      (rows) => rows.length > 0,
      () => false,
    );

  new Gauge({
    name: 'shadow_database_up',
    help: 'Whether the database answers and takes writes.',
    registers: [registry],
    async collect() {
      this.set(Number(await isReady()));
    },
  });
  return [
    {
      method: 'GET',
      path: '/api/ready',
      access: 'anyone',
      summary: 'Say that the database answers and takes writes.',
      gives: '`{status}`. A replica that is not ready answers 503',
      async handle() {
        if (await isReady()) return { status: 'ready' };
        throw unavailable('the database does not answer, takes no writes, or has another key');
      },
    },
    {
      method: 'GET',
      path: '/metrics',
      access: 'anyone',
      summary: "Give this replica's metrics.",
      gives: "Prometheus's text format",
      handle: async () =>
        new Response(await registry.metrics(), { headers: { 'Content-Type': registry.contentType } }),
    },
  ];
}
