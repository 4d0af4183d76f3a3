// The dashboard on a team's server. Each request is let in as the token that signed the browser in would be.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Context as Exchange, Hono } from 'hono';
import { sha256 } from '#crypto';
import { fingerprint } from '../../evidence/public-key.ts';
import { escapeForReport } from '../../evidence/report.ts';
import { asObject, type JsonObject } from '../../json.ts';
import type { Sql } from '../../ledger/postgres/database.ts';
import type { Context } from '../../operations/context.ts';
import { reportFrame } from '../../operations/evidence/export.ts';
import { bindOperations, type OperationName } from '../../operations/index.ts';
import type { TeamAbout } from '../../operations/overview/server.ts';
import { teamBundle } from '../../operations/team/bundle.ts';
import { storeOf, teamOf } from '../../operations/team/replica.ts';
import { changesSince } from '../../overview/team/arrivals.ts';
import { signIn, signOut, tokenOf } from '../../team/sign-ins.ts';
import { VERSION } from '../../version.ts';
import type { Env } from '../app.ts';
import { Bodies, parseJson } from '../body.ts';
import { asset } from '../dashboard/assets.ts';
import { READS } from '../dashboard/offered.ts';
import { Refused } from '../failure.ts';
import type { Gate } from './gate.ts';
import { streamed } from './streamed.ts';

const SESSION = 'Shadow-Session';
/** A team's ledger never stands still, so this also paces the views that follow it. */
const LOOK_MS = 2000;

const FOR_READERS: readonly OperationName[] = [...READS, 'verifyTeamDecisions', 'machines'];
const FOR_ADMINS: readonly OperationName[] = ['listTeamTokens', 'createTeamToken', 'revokeTeamToken'];

export function teamDashboard(database: Sql, gate: Gate): Hono<Env> {
  const [app, bodies] = [new Hono<Env>(), new Bodies()];

  async function tokenBehind(session: string): Promise<string> {
    const token = await tokenOf(database, session);
    if (token) return token;
    const challenge = { 'WWW-Authenticate': SESSION };
    throw new Refused(401, 'UNAUTHORIZED', 'this browser is not signed in', 'sign in again', challenge);
  }

  type Handler = (input: JsonObject, context: Context, exchange: Exchange<Env>) => unknown;
  function signedIn(path: string, handle: Handler, role: 'read' | 'admin' = 'read'): void {
    app.post(`/dashboard/${path}`, async (exchange) => {
      const { req, env } = exchange;
      const context = await gate.admit(env.incoming, role, () => tokenBehind(req.header(SESSION) ?? ''));
      const input = await bodies.read(env, parseJson, asObject);
      const result = await handle(input, context, exchange);
      return result instanceof Response ? result : Response.json(result ?? null);
    });
  }

  app.get('/', ({ req }) =>
    asset('index.html', req.header('accept-encoding'), (page) => page.replace('<html', '<html data-team')),
  );
  app.get('/dashboard/:name', ({ req }) => asset(req.param('name'), req.header('accept-encoding')));
  app.post('/dashboard/sign-in', async ({ req, env, json }) => {
    const token = sha256(new URLSearchParams(`_=${req.header('Shadow-Code') ?? ''}`).get('_') ?? '');
    await gate.admit(env.incoming, 'read', () => token);
    return json({ session: await signIn(database, token) });
  });

  signedIn('sign-out', (_, __, { req }) => signOut(database, req.header(SESSION) ?? ''));
  signedIn('about', (_, context): TeamAbout => {
    const { signer, holder } = teamOf(context);
    return { version: VERSION, key: fingerprint(signer.publicKey), holder };
  });
  signedIn('changes', async ({ size }, context) => {
    const known = Number.isSafeInteger(size) ? Number(size) : undefined;
    if (known !== undefined) await sleep(LOOK_MS);
    return changesSince(storeOf(teamOf(context)).scope, known);
  });
  signedIn('export', async ({ id, payloads, html }, context) => {
    const bundle = await teamBundle(teamOf(context), { id, payloads });
    return streamed(html ? asReport(bundle) : bundle, 'application/octet-stream');
  });
  for (const name of [...FOR_READERS, ...FOR_ADMINS]) {
    // The operations on tokens take a database's URL, which is for the command alone.
    const run: Handler = ({ database: _, ...input }, context) =>
      bindOperations(context)[name](input as never);
    signedIn(`run/${name}`, run, FOR_ADMINS.includes(name) ? 'admin' : 'read');
  }
  return app;
}

async function* asReport(bundle: AsyncIterable<string>): AsyncGenerator<string> {
  const [before, after] = reportFrame();
  yield before;
  for await (const piece of bundle) yield escapeForReport(piece);
  yield after;
}
