// Lets a request in to a team's server: a valid token, within its rate, with the role and the project.
import type { IncomingMessage } from 'node:http';
import { sha256 } from '#crypto';
import { Context } from '../../operations/context.ts';
import type { Replica } from '../../operations/team/replica.ts';
import { projectName } from '../../operations/team/tokens.ts';
import { type Holder, holdersIn, MASTER, may } from '../../team/tokens.ts';
import { bearerOf, callerOf, invalidToken, isSame, lacking } from '../access.ts';
import { Refused } from '../failure.ts';
import type { Route } from '../route.ts';
import { inTime } from './deadline.ts';
import { RateLimit } from './rate-limit.ts';

export interface GateOptions {
  /** SHADOW_TOKEN, which is an admin's. */
  token?: string;
  /** Requests a second, for each token. */
  rateLimit: number;
  warn(text: string): void;
}

/** Well within the ten seconds after which an exporter gives up. */
const PATIENCE_MS = 5000;
const NOBODY: Holder = { id: 'anyone', name: null, roles: [], projects: [] };

const PROJECT = { 'Shadow-Project': "One of the token's projects, to write to or to read alone." };

/** With what the gate adds to it, for the OpenAPI document. */
export function gated(route: Route): Route {
  if (route.access === 'anyone') return route;
  const isByProject = route.access === 'read' || route.access === 'write';
  return { ...route, isRated: true, headers: { ...route.headers, ...(isByProject && PROJECT) } };
}

export class Gate {
  /** For the log: whose token each request bore. */
  readonly holders = new WeakMap<IncomingMessage, Holder>();
  readonly #holderOf: (hash: string) => Promise<Holder | undefined>;
  readonly #rate: RateLimit;

  constructor(
    private readonly replica: Replica,
    private readonly options: GateOptions,
  ) {
    this.#holderOf = holdersIn(replica.database);
    this.#rate = new RateLimit(options.rateLimit);
  }

  /** `hash` is by default that of the request's bearer token. */
  async admit(incoming: IncomingMessage, access: Route['access'], hash?: string): Promise<Context> {
    if (access === 'anyone') return this.#contextOf(NOBODY);
    const [given, master] = [hash ?? sha256(bearerOf(incoming)), this.options.token];
    const holder =
      master && isSame(given, sha256(master)) ? MASTER : await inTime(PATIENCE_MS, this.#holderOf(given));
    if (!holder) throw invalidToken('the token is unknown, expired or revoked');
    this.holders.set(incoming, holder);
    this.#rate.take(holder.id);
    if (access !== 'token' && !may(holder, access)) throw lacking('role', access);
    return this.#contextOf(holder, projectOf(incoming, holder));
  }

  #contextOf(holder: Holder, project?: string): Context {
    const team = { ...this.replica, holder, project };
    return new Context({ warn: this.options.warn, caller: callerOf(holder), team });
  }
}

function projectOf({ headers }: IncomingMessage, { projects }: Holder): string | undefined {
  if (headers['shadow-project'] === undefined) return undefined;
  const { data: named } = projectName.safeParse(headers['shadow-project']);
  if (named === undefined) {
    const hint = 'give 1 to 128 letters, digits or _ . : / @ -';
    throw new Refused(400, 'USAGE', "the Shadow-Project header is not a project's name", hint);
  }
  if (!projects || projects.includes(named)) return named;
  const hint = `it is for ${projects.join(', ')}`;
  throw new Refused(403, 'SCOPE_MISSING', 'the token is not for the project in Shadow-Project', hint);
}
