// A team as an operator sets it up: a database, a signing key, and replicas of the built server on loopback.
import { generateKeyPairSync } from 'node:crypto';
import pg from 'pg';
import { afterAll, beforeAll } from 'vitest';
import { bearer, startServer } from '../http/support.ts';
import { describeWith } from '../support/needs.ts';
import { POSTGRES_REMEDY, type Postgres, postgresBin, startPostgres } from '../support/postgres.ts';
import { newUser } from '../support/shadow.ts';

export const newKey = () =>
  generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });

/** Each replica is as `startServer` gives it, and takes `MASTER` as an admin's token. */
export async function startTeam(postgres: Postgres, { count = 2, args = [] } = {}) {
  const database = await postgres.createDatabase();
  const operator = newUser();
  Object.assign(operator.env, { SHADOW_DATABASE_URL: database, SHADOW_SIGNING_KEY: newKey() });
  const started = [];

  /** `more` may hold `--port`, to take the place of one that was stopped. */
  async function startReplica(more = []) {
    const replica = await startServer(operator, { args: [...args, ...more] });
    started.push(replica);
    return replica;
  }

  const replicas = await Promise.all(Array.from({ length: count }, () => startReplica()));
  return {
    postgres,
    database,
    /** A user whose commands work on the team's database, with its key. */
    operator,
    replicas,
    startReplica,
    /** Takes `{name, roles, projects, expires}`. Gives the `token` and its `id`, and `headers` that bear it. */
    async token(terms = {}) {
      const live = started.findLast((replica) => replica.isRunning());
      const { status, json } = await live.post('/api/tokens', terms);
      if (status !== 200) throw new Error(JSON.stringify(json));
      return { ...json, headers: bearer(json.token) };
    },
    stop: () => Promise.all(started.map((replica) => replica.stop('SIGKILL'))),
  };
}

/** Reads or changes the database behind the server's back. */
export async function query({ database }, text, ...values) {
  const client = new pg.Client(database);
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

/** A suite with a team of its own. `team` is filled in before its first test. */
export function describeTeam(name, body, options = {}) {
  describeWith(postgresBin, POSTGRES_REMEDY, name, () => {
    const team = {} as Awaited<ReturnType<typeof startTeam>>;
    let postgres: Postgres;
    beforeAll(async () => {
      postgres = await startPostgres();
      Object.assign(team, await startTeam(postgres, options));
    }, 120_000);
    afterAll(async () => {
      await team.stop?.();
      await postgres?.remove();
    }, 60_000);
    body(team);
  });
}
