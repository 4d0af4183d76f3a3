// One replica of a team's server. It keeps nothing that another needs, so any of them may end at any time.
import { messageOf, ShadowError } from '../../error.ts';
import { fingerprint } from '../../evidence/public-key.ts';
import { Tampering } from '../../ledger/tampering.ts';
import { openReplica, type Replica } from '../../operations/team/replica.ts';
import { keepIndexed } from '../../record/team/indexer.ts';
import { watchRevocations } from '../../team/revocations.ts';
import { VERSION } from '../../version.ts';
import { createApp } from '../app.ts';
import { EXPOSED, listen } from '../listener.ts';
import type { Door } from '../server.ts';
import { teamDashboard } from './dashboard.ts';
import { Gate, gated } from './gate.ts';
import { Monitor } from './monitor.ts';
import { probesOf } from './probes.ts';
import { retain } from './retention.ts';
import { TEAM_ROUTES } from './routes.ts';
import { syncRoutes } from './sync.ts';

export interface ReplicaOptions extends Door {
  /** Its URL. */
  database: string;
  /** Requests a second, for each token. */
  rateLimit: number;
  logLevel: string;
  /** The age at which payloads are erased, as in `90d`. */
  retain?: string;
}

export interface RunningReplica {
  url: string;
  close(): Promise<void>;
}

export async function startReplica(options: ReplicaOptions): Promise<RunningReplica> {
  const replica = await openReplica(options.database);
  try {
    return await serve(replica, options);
  } catch (error) {
    await replica.database.close();
    throw error;
  }
}

async function serve(replica: Replica, options: ReplicaOptions): Promise<RunningReplica> {
  const monitor = new Monitor(options.logLevel);
  const { log, warn } = monitor;
  const gate = new Gate(replica, { ...options, warn });
  const app = await createApp({
    routes: [...probesOf(replica, monitor.registry), ...syncRoutes(replica, monitor), ...TEAM_ROUTES].map(
      gated,
    ),
    pages: teamDashboard(replica.database, gate),
    hosts: [options.host, ...options.allowedHosts],
    admit: (incoming, access) => gate.admit(incoming, access),
    attempt: (work) => Promise.resolve().then(work).catch(forOperators),
    observe: monitor.observer(gate.holders),
    // Two full pushes, so that one is verified while the database stores the other.
    bytesAtOnce: 2 * 1024 * 1024,
  });
  const { url, isExposed, close } = await listen(app, options);
  log.info({ url, version: VERSION, key: fingerprint(replica.signer.publicKey) }, 'listening');
  if (isExposed) warn(`${EXPOSED} Give --tls-cert and --tls-key, or put a proxy with TLS in front of it.`);
  const stopping = new AbortController();
  const indexing = keepIndexed(replica.database, stopping.signal, (error) =>
    warn(`indexing for search: ${messageOf(error)}`),
  );
  const watching = watchRevocations(replica.database, stopping.signal, (token) =>
    log.info({ token }, 'revoked'),
  );
  const retaining = options.retain && retain(replica, options.retain, monitor, stopping.signal);
  return {
    url,
    async close() {
      log.info('stopping');
      stopping.abort();
      await close();
      await Promise.all([indexing, watching, retaining]);
      await replica.database.close();
    },
  };
}

/** A machine's remedy, `shadow restore`, is not a database's. */
function forOperators(error: unknown): never {
  if (!(error instanceof Tampering)) throw error;
  const hint =
    "have the server's operator keep a dump of the database as it is, ask GET /api/verify, and restore a backup";
  throw new ShadowError(error.code, error.message, hint, { cause: error });
}
