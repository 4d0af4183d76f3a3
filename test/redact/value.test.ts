import { expect, test } from 'vitest';
import type { Json } from '../../src/json.ts';
import { redact } from '../../src/redact/index.ts';
import { random, TOKENS, withMarkers, withSecrets } from './cases.ts';

const KEY_LINES = [
  `+-----BEGIN ${'PRIVATE'} KEY-----`,
  `+«${random(64)}»`,
  `+-----END ${'PRIVATE'} KEY-----`,
];

test.each<[Json]>([
  [{ user: 'me', password: '«x»', nested: [{ apiKey: '«abc»', client_secret: '«abc»' }] }],
  [{ env: { GITHUB_TOKEN: '«abc»', STRIPE_KEY: `«${random(24)}»`, HOME: '/home/me' } }],
  [{ headers: { Authorization: '«Bearer abc»', 'set-cookie': ['«a=b»'], 'X-API-Key': '«abc»' } }],
  [{ headers: [['Cookie', '«a=b»'], { name: 'Authorization', value: '«Basic abc»' }] }],
  [{ rawHeaders: ['Vary', 'Cookie', 'Authorization', '«Basic abc»', 'X-API-Key', '«abc»', 'Host', 'a'] }],
  [{ cookies: [{ name: 'sid', value: '«abc»', domain: 'app.example' }] }],
  [{ secret: { name: 'db', data: '«abc»' } }],
  [{ password: '«one»\n«two»' }],
  [{ kty: 'OKP', x: 'public', d: '«private»' }],
  [{ element: 'Password field', text: '«hunter»' }],
  [{ command: 'API_KEY=«abc» npm test' }],
  [{ args: ['tool', '--password', '«two words»', '--token=«abc»', '--port', '80'] }],
  [{ args: ['/usr/bin/mysql', '-u', 'root', '-p«hunter»'] }],
  [{ args: ['curl', '-u', 'me:«hunter»', 'https://api.example'] }],
  [{ lines: KEY_LINES }],
  [{ lines: ['+- name: DB_PASSWORD', '+  value: «hunter»'] }],
  [{ [`«${TOKENS[2]}»`]: 1 }],
])('removes the secret from %j', (marked) => {
  const text = JSON.stringify(marked);
  const value = JSON.parse(withSecrets(text));
  expect(redact(value)).toEqual(JSON.parse(withMarkers(text)));
  expect(JSON.stringify(value)).toBe(withSecrets(text));
});

test.each<[Json]>([
  [{ iter: 5, kind: 'tool_call', args: { pattern: 'event-5' } }],
  [{ usage: { input_tokens: 1505, max_tokens: 200_000 }, tokens: { input: 1505 }, token: { count: 1505 } }],
  [{ pass: 1200, fail: 3, at: 1735689600000, id: 1234567890123456 }],
  [{ password: '', token: null, secret: true, apiKey: '$API_KEY' }],
  [{ properties: { password: { type: 'string', description: 'The password', minLength: 8 } } }],
  [{ required: ['password', 'email'], args: ['mkdir', '-p', 'a/b'] }],
  [{ key: 'Enter', publicKey: random(44), nextPageToken: random(30), author: 'Dev', shipping: 'air' }],
  [{ toolu_01aKeyUV7m2Qx9Rb4Lw8: { result: random(30) } }],
  [{ key: '123e4567-e89b-42d3-a456-426614174000', pwd: '/home/me' }],
])('returns %j itself', (value) => {
  expect(redact(value)).toBe(value);
});

test('removes secrets that are numbers', () => {
  expect(redact({ pin: 1234, cvv: 123, password: 123456, paid: [4111111111111111] })).toEqual({
    pin: '[REDACTED]',
    cvv: '[REDACTED]',
    password: '[REDACTED]',
    paid: ['[REDACTED]'],
  });
});

test('copies only what leads to a secret', () => {
  const clean = { a: [1] };
  expect((redact({ clean, password: 'x' }) as { clean: Json }).clean).toBe(clean);
});

test('loses no member when two names are both secrets', () => {
  const value = Object.fromEntries(TOKENS.slice(0, 2).map((token, i) => [token, i]));
  expect(redact(value)).toEqual({ '[REDACTED]': 0, '[REDACTED] (2)': 1 });
});

test('treats __proto__ as a member like any other', () => {
  const redacted = redact(JSON.parse('{"__proto__":{"password":"x"}}'));
  expect(JSON.stringify(redacted)).toBe('{"__proto__":{"password":"[REDACTED]"}}');
});

test("a Kubernetes Secret that is a tool's argument loses its values, and a ConfigMap keeps them", () => {
  const manifest = (kind, value) => ({ apiVersion: 'v1', kind, data: { DATABASE_URL: value, user: value } });
  expect(redact([manifest('Secret', 'YW5u'), manifest('ConfigMap', 'fast')])).toEqual([
    manifest('Secret', '[REDACTED]'),
    manifest('ConfigMap', 'fast'),
  ]);
});

test("a Map's entries are judged as an object's members are", () => {
  const members = {
    DB_PASSWORD: 'correcthorse',
    password: { utf8: 'hunter' },
    input_tokens: 1505,
    user: 'ann',
  };
  const redacted = redact(Object.entries(members));
  expect(JSON.stringify(redacted)).not.toMatch(/correcthorse|hunter/);
  expect(redacted).toEqual(Object.entries(redact(members)));
});
