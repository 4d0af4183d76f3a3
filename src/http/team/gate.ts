// Lets a request in to a team's server: a valid token, within its rate, with the role and the project.
import type { IncomingMessage } from 'node:http';
import { sha256 } from '#crypto';
import { Context } from '../../operations/context.ts';
import type { Replica } from '../../operations/team/replica.ts';
import { projectName } from '../../operations/team/tokens.ts';
import { type Bearer, type Holder, holdersIn, MASTER, may } from '../../team/tokens.ts';
import { bearerOf, callerOf, invalidToken, isSame, lacking } from '../access.ts';
import { Refused } from '../failure.ts';
import type { Route } from '../route.ts';
import { inTime } from './deadline.ts';
import { PROBES } from './probes.ts';
import { RateLimit } from './rate-limit.ts';

export interface GateOptions {
  /** SHADOW_TOKEN, which is an admin's. */
  token?: string;
  /** Requests a second, for each token. */
  rateLimit: number;
  warn(text: string): void;
}

/** Requests a second without a valid token, from one address. */
const STRANGER_RATE = 100;
const MAKE_TOKEN = 'shadow token create --database URL';
const NOBODY: Holder = { id: 'anyone', name: null, roles: [], projects: [] };

const PROJECT = { 'Shadow-Project': "One of the token's projects, to write to or to read alone." };

/** With what the gate adds to it, for the OpenAPI document. */
export function gated(route: Route): Route {
  if (route.access === 'anyone') return { ...route, isRated: !PROBES.includes(route.path) };
  const isByProject = route.access === 'read' || route.access === 'write';
  return { ...route, isRated: true, headers: { ...route.headers, ...(isByProject && PROJECT) } };
}

export class Gate {
  /** For the log: whose token each request bore. */
  readonly holders = new WeakMap<IncomingMessage, Holder>();
  readonly #holderOf: (hash: string) => Promise<Bearer | undefined>;
  readonly #rate: RateLimit;
  readonly #strangers: RateLimit;

  constructor(
    private readonly replica: Replica,
    private readonly options: GateOptions,
  ) {
    this.#holderOf = holdersIn(replica.database, replica.signer.publicKey);
    this.#rate = new RateLimit(options.rateLimit, 'with this token');
    const strangerRate = Math.min(options.rateLimit, STRANGER_RATE);
    this.#strangers = new RateLimit(strangerRate, 'from this address without a valid token');
  }

  /** Takes the request's bearer token, unless `hashOf` gives the hash of another. */
  async admit(
    incoming: IncomingMessage,
    access: Route['access'],
    hashOf: () => string | Promise<string> = () => sha256(bearerOf(incoming, MAKE_TOKEN)),
  ): Promise<Context> {
    if (access === 'anyone') {
      if (!PROBES.includes(incoming.url?.split('?')[0] ?? '')) this.#takeStranger(incoming);
      return this.#contextOf(NOBODY);
    }
    const holder = await inTime(this.#identify(hashOf)).catch((error) => {
      if (error instanceof Refused && error.status === 401) this.#takeStranger(incoming);
      throw error;
    });
    this.holders.set(incoming, holder);
    this.#rate.take(holder.id);
    if (access !== 'token' && !may(holder, access)) throw lacking('role', access, MAKE_TOKEN);
    return this.#contextOf(holder, projectOf(incoming, holder));
  }

  /** The database is asked even about SHADOW_TOKEN, so that no request waits long for one that is cut off. */
  async #identify(hashOf: () => string | Promise<string>): Promise<Holder> {
    const [hash, master] = [await hashOf(), this.options.token];
    const bearer = await this.#holderOf(hash);
    if (master && isSame(hash, sha256(master))) return MASTER;
    if (!bearer) throw invalidToken('the token is unknown, expired or revoked', MAKE_TOKEN);
    const { isHeld, ...holder } = bearer;
    if (!isHeld) return holder;
    const hint = 'try again once its operator has run `shadow token resume`';
    throw new Refused(
      503,
      'TOKEN_HELD',
      "the database was restored, and tokens wait for the operator's check",
      hint,
    );
  }

  /** Never a request with a valid token: behind a proxy, all have one address. */
  #takeStranger({ socket }: IncomingMessage): void {
    this.#strangers.take(socket.remoteAddress ?? '');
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
