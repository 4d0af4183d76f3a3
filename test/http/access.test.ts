import { Validator } from '@seriousme/openapi-schema-validator';
import { afterAll, expect, test } from 'vitest';
import { ROUTES } from '../../src/http/routes.ts';
import { redactText } from '../../src/redact/index.ts';
import { newUser } from '../support/shadow.ts';
import { bearer, startServer, whole } from './support.ts';

const server = await startServer(newUser(), { args: ['--allow-host', 'Ledger.Example'] });
const { user, get, post, send } = server;
afterAll(() => server.stop());

test('it listens on loopback, and only liveness and the public key need no token', async () => {
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  const open = [];
  for (const { method, path } of ROUTES) {
    const { status } = await send(method, path.replace('{id}', 'any'), undefined, {
      authorization: undefined,
    });
    if (status !== 401) open.push([path, status]);
  }
  expect(open).toEqual([
    ['/api/health', 200],
    ['/api/attestation-info', 200],
  ]);
  expect((await get('/api/sessions', bearer('guess'))).headers['www-authenticate']).toContain(
    'invalid_token',
  );
  const { pem, fingerprint } = user.json('keys', 'show');
  expect((await get('/api/attestation-info')).json).toMatchObject({
    public_key_pem: pem,
    key_id: fingerprint,
  });
});

test('a token works within its scope from when it is made until it is revoked, and only its hash is kept', async () => {
  const writer = user.run('token', 'create', 'exporter').stdout.trim();
  const reader = user.json('token', 'create', '--scope', 'read');
  expect((await post('/api/evidence/events', whole(), bearer(writer))).status).toBe(200);
  expect((await get('/api/sessions', bearer(writer))).json.code).toBe('SCOPE_MISSING');
  expect((await post('/api/evidence/events', whole(), bearer(reader.token))).status).toBe(403);
  expect((await get('/api/sessions', bearer(reader.token))).json).toHaveLength(1);

  expect(user.json('token', 'revoke', reader.id.slice(0, 8)).changed).toBe(true);
  expect((await get('/api/sessions', bearer(reader.token))).status).toBe(401);
  expect(user.json('token', 'list')).toMatchObject([
    { name: 'exporter', scopes: ['write'], revokedAt: null },
    { id: reader.id, revokedAt: expect.any(String) },
  ]);
  expect(user.stored()).not.toContain(writer.slice(5));
  expect(redactText(`use ${writer} here`)).not.toContain(writer.slice(5));
  expect((await get('/api/sessions/shadow%2Ftokens')).status).toBe(404);
  expect((await get('/api/sessions/shadow%2Ftokens/bundle')).status).toBe(404);
  expect((await get('/api/verify')).json.ok).toBe(true);
});

test('verify notices a revocation that was undone in the database, and reindex puts it back', () => {
  const other = newUser();
  other.json('token', 'revoke', other.json('token', 'create').token);
  other.tamper('UPDATE tokens SET revoked_at = NULL');
  expect(JSON.parse(other.run('verify', '--json').stdout).reason).toBe('index_mismatch');
  other.json('reindex');
  expect(other.json('token', 'list')[0].revokedAt).not.toBeNull();
});

test('a SHADOW_TOKEN that could be guessed is taken only by a server that no other machine reaches', async () => {
  const random = '9f3b71c05e8a42d6b0174ce9a35f82d1';
  const start = (token, ...args) =>
    startServer(newUser(), { token, args }).then((started) => started.stop(), String);
  const outcomes = await Promise.all([
    start('short', '--host', '0.0.0.0'),
    start('short', '--host', '0.0.0.0', '--database', 'postgres://127.0.0.1:1/none'),
    start(random.slice(1), '--allow-host', 'ledger.example'),
    start('0123456789abcdef'.repeat(4), '--allow-host', 'ledger.example'),
    start(random, '--allow-host', 'ledger.example'),
    start('short'),
  ]);
  expect(outcomes).toEqual([...Array(4).fill(expect.stringContaining('could be guessed')), 0, 0]);
});

test('with no token yet, it says how to make one, and an empty SHADOW_TOKEN opens nothing', async () => {
  const bare = await startServer(newUser(), { token: '' });
  expect((await bare.get('/api/sessions', { authorization: 'Bearer ' })).status).toBe(401);
  await bare.stop();
  expect(bare.stderr()).toContain('shadow token create');
});

test.each([
  [{ host: 'localhost:1' }, 200],
  [{ host: 'ledger.example' }, 200],
  [{ host: 'rebound.example' }, 403],
  [{ host: 'localhost.rebound.example' }, 403],
  [{ origin: server.url }, 200],
  [{ origin: 'http://127.0.0.1:1' }, 403],
  [{ origin: 'https://elsewhere.example' }, 403],
  [{ origin: 'null' }, 403],
])('a request with %o gets %i', async (headers, status) => {
  expect((await get('/api/health', headers)).status).toBe(status);
});

test('no route takes a path on the server', async () => {
  for (const query of ['/api/verify?since=a', '/api/verify?publicKey=a', '/api/sessions?projectDir=a']) {
    expect((await get(query)).status).toBe(400);
  }
  expect((await get('/api/sessions?limit=1')).status).toBe(200);
  expect((await get('/api/sessions?limit=few')).json.error).toContain('limit');
});

test('the OpenAPI document is valid, and has every route', async () => {
  const { json: document } = await get('/api/openapi.json');
  expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true });
  expect(Object.keys(document.paths)).toEqual([...new Set(ROUTES.map(({ path }) => path))]);
  const { schema } = document.paths['/api/evidence/events'].post.requestBody.content['application/json'];
  expect(schema.properties.events.maxItems).toBe(5000);
});

test('a port that is taken, or is no port, is named as the cause', () => {
  expect(user.run('serve', '--port', new URL(server.url).port).stderr).toContain(
    'another program uses that port',
  );
  expect(user.run('serve', '--port', 'http').status).toBe(2);
});
