import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { get } from 'node:https';
import { join } from 'node:path';
import { Validator } from '@seriousme/openapi-schema-validator';
import { expect, test } from 'vitest';
import { RateLimit } from '../../src/http/team/rate-limit.ts';
import { bearer, MASTER, said, whole } from '../http/support.ts';
import { newUser, ROOT } from '../support/shadow.ts';
import { describeTeam, newKey, query } from './support.ts';

describeTeam('a team of two replicas', (team) => {
  test('a token works on every replica until it is revoked or expires, and only its hash is kept', async () => {
    const { operator, replicas } = team;
    const made = operator.json('token', 'create', 'ci', '--role', 'Read', '--project', 'shop, bank');
    const brief = await team.token({ expires: '1h' });
    const statuses = ({ token }) =>
      Promise.all(replicas.map(async (replica) => (await replica.get('/api/token', bearer(token))).status));
    expect(made).toMatchObject({ roles: ['read'], projects: ['bank', 'shop'] });
    expect(Math.round((Date.parse(made.expiresAt) - Date.now()) / 86_400_000)).toBe(90);
    expect([await statuses(made), await statuses(brief)].flat()).toEqual([200, 200, 200, 200]);
    expect(operator.run('token', 'list').stdout).toContain('bank,shop');
    expect(JSON.stringify(await query(team, 'SELECT * FROM tokens'))).not.toContain(made.token);

    expect(operator.json('token', 'revoke', made.token)).toMatchObject({ id: made.id, changed: true });
    await query(team, `UPDATE tokens SET expires_at = now() WHERE id = '${brief.id}'`);
    expect([await statuses(made), await statuses(brief)].flat()).toEqual([401, 401, 401, 401]);
    expect((await replicas[0].post('/api/tokens/revoke', { id: made.id.slice(0, 8) })).json.changed).toBe(
      false,
    );
  });

  test('terms that would give more than was meant make no token', async () => {
    for (const terms of [
      { project: 'shop' },
      { projects: [] },
      { projects: null },
      { projects: ['shop'], roles: ['admin'] },
      { expires: '2020-01-01' },
      { database: team.database },
    ]) {
      expect((await team.replicas[0].post('/api/tokens', terms)).status, JSON.stringify(terms)).toBe(400);
    }
    for (const terms of [
      ['--project', 'shop'],
      ['--database', ''],
    ]) {
      expect(newUser().run('token', 'create', ...terms).status).toBe(2);
    }
  });

  test('each route asks for the role that the OpenAPI document and the manual give it', async () => {
    const [replica] = team.replicas;
    const { json: document } = await replica.get('/api/openapi.json');
    expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true });
    const [read, write] = await Promise.all(['read', 'write'].map((role) => team.token({ roles: [role] })));
    const manual = ['team', 'server', 'sync', 'memory']
      .map((page) => readFileSync(join(ROOT, `docs/${page}.md`)))
      .join('');
    for (const [path, methods] of Object.entries(document.paths)) {
      expect(manual.includes(path), path).toBe(true);
      for (const [method, { security }] of Object.entries(methods)) {
        const ask = (headers) => replica.send(method, path, method === 'post' ? {} : undefined, headers);
        const isRefused = async ({ headers }) =>
          /insufficient/.test((await ask(headers)).headers['www-authenticate']);
        const role = security[0]?.token[0];
        expect((await ask({ authorization: undefined })).status === 401, path).toBe(security.length > 0);
        expect(await isRefused(read), path).toBe(['write', 'admin'].includes(role));
        expect(await isRefused(write), path).toBe(['read', 'admin'].includes(role));
        expect((await ask({})).status, path).toBeLessThan(500);
      }
    }
  });

  test('a replica with no key, another key or a bad URL says why it does not start, and never the password', () => {
    const { password } = new URL(team.database);
    for (const [change, cause] of [
      [{ SHADOW_SIGNING_KEY: '' }, 'openssl genpkey'],
      [{ SHADOW_SIGNING_KEY: newKey() }, 'the same signing key'],
      [{ SHADOW_DATABASE_URL: team.database.replace('@', 'x@') }, 'authentication failed'],
      [{ SHADOW_DATABASE_URL: team.database.replace(`:${password}`, '') }, 'user and password in the URL'],
      [{ SHADOW_DATABASE_URL: `${team.database}_missing` }, 'createdb'],
      [{ SHADOW_DATABASE_URL: `${team.database}?sslmode=verify-full` }, 'turn on TLS'],
      [{ SHADOW_DATABASE_URL: team.database.replace('@', '/x@') }, 'percent-encoded'],
      [{ SHADOW_DATABASE_URL: team.database.replace(/:\d+\//, ':port/') }, 'percent-encoded'],
    ]) {
      const user = newUser();
      Object.assign(user.env, team.operator.env, change);
      const { status, stdout, stderr } = user.run('serve', '--port', '0');
      expect([status > 0, stdout, stderr]).toEqual([true, '', expect.stringContaining(cause)]);
      expect(stderr).not.toContain(password);
    }
  });

  test('the log and the metrics count requests, and hold no secret and nothing that was sent', async () => {
    const replica = await team.startReplica();
    const { id, token, headers } = await team.token({ roles: ['read', 'write'], projects: ['aardvark'] });
    await replica.post('/api/evidence/events', whole('aardvark', [said('aardvark')]), headers);
    for (const path of ['/api/search?query=aardvark', '/api/sessions/aardvark-2', `/${token}`]) {
      await replica.get(path, headers);
    }
    const metrics = (await replica.get('/metrics', { authorization: undefined })).bytes.toString();
    expect(metrics).toContain('_count{method="GET",route="/api/sessions/:id",status="404"} 1');
    expect(metrics).toContain('shadow_database_up 1');
    expect(await replica.stop()).toBe(0);
    const lines = replica
      .stderr()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(lines).toContainEqual(expect.objectContaining({ route: '/api/search', status: 200, token: id }));
    for (const secret of ['aardvark', token, MASTER, new URL(team.database).password]) {
      expect(replica.stderr() + metrics).not.toContain(secret);
    }
  });

  test('it speaks TLS, and a token over its rate holds up no other', async () => {
    const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(team.operator.folder, name));
    const request = 'req -x509 -newkey ed25519 -nodes -subj /CN=team -addext subjectAltName=IP:127.0.0.1';
    execFileSync('openssl', [...request.split(' '), '-out', cert, '-keyout', key], { stdio: 'pipe' });
    const [busy, quiet] = [await team.token(), await team.token()];
    const replica = await team.startReplica(['--tls-cert', cert, '--tls-key', key, '--rate-limit', '1']);
    const ask = ({ headers }) =>
      new Promise((resolve, reject) => {
        const options = { ca: readFileSync(cert), headers, agent: false };
        get(`${replica.url}/api/token`, options, (answer) => resolve(answer.resume())).on('error', reject);
      });
    const answers = await Promise.all(Array.from({ length: 40 }, () => ask(busy)));
    expect(answers.find(({ statusCode }) => statusCode === 429).headers['retry-after']).toBe('1');
    expect((await ask(quiet)).statusCode).toBe(200);
    await replica.stop();
  });

  test('requests without a valid token are limited by address, and hold up no token or probe', async () => {
    const replica = await team.startReplica(['--rate-limit', '1']);
    const refused = await replica.get('/api/sessions', bearer('unknown'));
    expect(refused.json.remediation).toContain('shadow token create --database');
    for (const ask of [
      () => replica.get('/api/sessions', bearer('unknown')),
      () => replica.get('/api/sessions', { authorization: undefined }),
      () => replica.post('/dashboard/about', {}),
      () => replica.post('/api/witness/add-checkpoint', 'old 0'),
    ]) {
      const answers = await Promise.all(Array.from({ length: 20 }, ask));
      expect(answers.map(({ status }) => status)).toContain(429);
    }
    for (const path of ['/api/sessions', '/api/ready']) expect((await replica.get(path)).status).toBe(200);
    await replica.stop();
  });

  test('a replica that is told to stop answers the request that it has begun', async () => {
    const replica = await team.startReplica();
    const { outgoing, answer } = replica.open('POST', '/api/evidence/events', { expect: '100-continue' });
    await new Promise((resolve) => outgoing.on('continue', resolve));
    const stopped = replica.stop();
    await expect.poll(replica.stderr).toContain('stopping');
    outgoing.end(JSON.stringify(whole('last')));
    expect([(await answer).status, await stopped]).toEqual([200, 0]);
  });

  test('retention erases old payloads and no others, records that, and all still verifies', async () => {
    const [replica] = team.replicas;
    const events = [said('ancient', { ts_utc: '2020-01-01T00:00:00Z' }), said('recent')];
    await replica.post('/api/evidence/events', whole('aging', events), { 'shadow-project': 'shop' });
    const keeper = await team.startReplica(['--retain', '90d']);
    await expect.poll(keeper.stderr).toContain('"payloads":1');
    const shown = (await replica.get('/api/sessions/aging/bundle')).bytes.toString();
    expect([shown.includes('ancient'), shown.includes('recent')]).toEqual([false, true]);
    expect(await query(team, "SELECT FROM events WHERE type = 'team.erase'")).toHaveLength(1);
    expect((await replica.get('/api/verify')).json.ok).toBe(true);
    expect(await keeper.stop()).toBe(0);
  });

  test("a replica writes nothing on its own machine's disk", () => {
    expect(existsSync(team.operator.home)).toBe(false);
  });
});

test('a rate allows a burst of ten seconds, and then its pace', () => {
  const limit = new RateLimit(4, 'with this token');
  for (let i = 0; i < 40; i++) limit.take('one', 100);
  expect(() => limit.take('one', 100)).toThrow('4 requests a second');
  limit.take('one', 100.25);
  expect(() => limit.take('one', 100.25)).toThrow();
});
