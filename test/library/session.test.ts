import { createPrivateKey, createPublicKey, generateKeyPairSync } from 'node:crypto';
import { inspect } from 'node:util';
import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import {
  ACTORS,
  appendEvent,
  createSession,
  EVENT_TYPES,
  ShadowError,
  sealedBundle,
  sealPartialBundle,
  sealSession,
  TRUST_LEVELS,
  trustLevelRank,
  verifyBundle,
} from '../../src/index.ts';
import {
  arrayStore,
  dataOf,
  newKeys,
  privateKey,
  publicKey,
  say,
  start,
  thrownBy,
  variedBundle,
} from './support.ts';

const verifySaved = (bundle) => verifyBundle(JSON.parse(JSON.stringify(bundle)), { publicKey });

describe('createSession', () => {
  test('writes every header member, as null when not supplied', () => {
    expect(start({ attestCoreVersion: '9.9' }).header).toEqual({
      session_id: expect.stringMatching(/^[0-9a-f]{64}$/),
      session_started_at_utc: expect.stringMatching(/^\d{4}-.*\.\d{3}Z$/),
      session_ended_at_utc: null,
      agent: { name: 'test-agent', version: '1.0.0', identity_ref: null },
      models: [{ model_id: 'example:model', provider: null, sampling_params_hash: null }],
      environment_fingerprint: { os: 'linux', node_version: 'v20', hostname_hash: null },
      schema_versions: { bundle: 1, attest_core: '9.9+hardened.1' },
    });
  });

  test.each([
    [{ agent: undefined }, 'agent.name is required'],
    [{ agent: { name: 'a', version: 1 } }, 'agent.version cannot be 1'],
    [{ environmentFingerprint: { os: 'linux' } }, 'environmentFingerprint.node_version is required'],
    [{ models: 'one' }, 'models cannot be "one"'],
    [{ models: [null] }, 'models[0].model_id is required'],
    [{ keyId: '' }, 'keyId cannot be ""'],
    [{ startedAtUtc: '2027-01-02 10:00' }, 'startedAtUtc cannot be'],
    [{ signingAlgorithm: 'rsa' }, 'signingAlgorithm cannot be "rsa"'],
    [{ store: {} }, 'store cannot be'],
    [{ privateKey: undefined }, 'not an Ed25519 private key'],
    [{ privateKey: publicKey }, 'not an Ed25519 private key'],
    [{ privateKey: generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey }, 'not an Ed25519'],
  ])('names the fault and writes nothing (%#)', (options, message) => {
    const store = arrayStore();
    const error = thrownBy(() => start({ store, ...options }));
    expect(error).toBeInstanceOf(ShadowError);
    expect(error.message).toContain(message);
    expect(store.lines).toEqual([]);
  });

  test('refuses no options at all', () => {
    expect(() => createSession()).toThrow(ShadowError);
  });

  test('gives a session that can be logged without showing its key', () => {
    const shown = inspect(start(), { depth: null, showHidden: true });
    expect(shown).toContain('test-agent');
    expect(shown).not.toMatch(/PRIVATE|KeyObject|sign/);
  });
});

describe('appendEvent', () => {
  test('takes every event type from every actor', () => {
    const session = start();
    for (const event_type of EVENT_TYPES)
      for (const actor of ACTORS) appendEvent(session, { event_type, actor });
    expect(session.events).toHaveLength(90);
    expect(verifySaved(sealSession(session)).payloads.checked).toBe(91);
  });

  test('thirty appends started together make one chain', async () => {
    const session = start();
    const events = await Promise.all(Array.from({ length: 30 }, async (_, i) => say(session, await i)));
    expect(events.map((event) => event.seq)).toEqual([...Array(30).keys()]);
    expect(verifySaved(sealSession(session)).ok).toBe(true);
  });

  test('salts equal payloads differently, and counts a missing one as {}', () => {
    const session = start();
    const hashes = [undefined, null, {}, {}].map((payload) => say(session, payload).payload_hash);
    expect(new Set(hashes).size).toBe(4);
    expect(dataOf(sealSession(session))).toEqual([{}, {}, {}, {}]);
  });

  test('converts what is not JSON, so that the saved bundle still verifies', () => {
    const value = {
      f: () => 1,
      u: undefined,
      d: new Date(0),
      m: new Map([['k', 1n]]),
      n: Number.NaN,
      e: new TypeError('no'),
      cut: 'a\ud83d',
    };
    const plain = {
      d: '1970-01-01T00:00:00.000Z',
      m: [['k', '1']],
      n: 'NaN',
      e: { name: 'TypeError', message: 'no' },
      cut: 'a\ufffd',
    };
    const session = start();
    expect(say(session, value, { extensions: value }).extensions).toEqual(plain);
    const bundle = sealSession(session);
    expect(dataOf(bundle)).toEqual([plain]);
    expect(verifySaved(bundle).ok).toBe(true);
  });

  test('keeps the causes of a joint failure, an ArrayBuffer, and what another context made', () => {
    const session = start();
    say(session, new AggregateError([new Error('refused')], 'all failed'));
    say(session, new TextEncoder().encode('body').buffer);
    // As under Jest, where Node's own errors and buffers are another context's.
    const foreign =
      '[new TypeError("no"), new Map([["k", 1]]), new Set([1]), /a/, new Uint8Array([104, 105])]';
    say(session, runInNewContext(foreign));
    expect(dataOf(sealSession(session))).toEqual([
      { name: 'AggregateError', message: 'all failed', errors: [{ name: 'Error', message: 'refused' }] },
      { utf8: 'body' },
      [{ name: 'TypeError', message: 'no' }, [['k', 1]], [1], '/a/', { utf8: 'hi' }],
    ]);
  });

  test('keeps a member named __proto__', () => {
    const value = JSON.parse('{"__proto__":{"a":1}}');
    const session = start();
    say(session, value, { extensions: value });
    const bundle = sealSession(session);
    expect(bundle.payloads[0]).toContain('{"__proto__":{"a":1}}');
    expect(JSON.stringify(bundle.events[0].extensions)).toBe('{"__proto__":{"a":1}}');
    expect(verifySaved(bundle).ok).toBe(true);
  });

  test('lets no secret reach the store or the bundle', () => {
    const secret = ['hunter', '2', 'Zq9x'].join('');
    const url = `https://deploy:${secret}@example.com/a`;
    const store = arrayStore();
    const session = start({ store });
    say(session, { url, nested: new Map([['a', url]]) }, { extensions: { url }, payload_ref: url });
    const written = JSON.stringify([sealSession(session), store.lines]);
    expect(written).toContain('example.com/a');
    expect(written).not.toContain(secret);
  });

  test('keeps a time exactly as written', () => {
    const session = start();
    const times = ['2027-01-02T03:04:05.123456789Z', '2027-01-02T03:04:05+01:00'];
    expect(times.map((ts_utc) => say(session, {}, { ts_utc }).ts_utc)).toEqual(times);
    expect(say(session, {}, { ts_utc: new Date(0) }).ts_utc).toBe('1970-01-01T00:00:00.000Z');
    expect(verifySaved(sealSession(session)).ok).toBe(true);
  });

  const cycle = {};
  cycle.self = cycle;
  test.each([
    [{ event_type: 'lunch' }, 'unknown event_type "lunch"'],
    [{ event_type: 'seal.partial' }, 'unknown event_type'],
    [{ actor: undefined }, 'unknown actor'],
    [{ ts_utc: 'yesterday' }, 'ts_utc cannot be "yesterday"'],
    [{ ts_utc: '2027-13-01T00:00:00Z' }, 'ts_utc cannot be'],
    [{ ts_utc: new Date(Number.NaN) }, 'ts_utc cannot be'],
    [{ extensions: [1] }, 'extensions cannot be an array'],
    [{ payload_ref: 7 }, 'payload_ref cannot be 7'],
    [{ payload: cycle }, 'contains itself'],
  ])('a refused event leaves the session as it was (%#)', (fault, message) => {
    const store = arrayStore();
    const session = start({ store });
    expect(() => say(session, {}, fault)).toThrow(message);
    expect([session.events.length, store.lines.length]).toEqual([0, 1]);
    say(session, 'next');
    expect(verifySaved(sealSession(session)).ok).toBe(true);
  });

  test('nothing that the caller holds can change what is signed', () => {
    const session = start();
    const given = { list: [1] };
    const event = say(session, given, { extensions: given });
    given.list.push(2);
    expect(() => Object.assign(event, { actor: 'tool' })).toThrow(TypeError);
    expect(() => event.extensions.list.push(3)).toThrow(TypeError);
    expect(() => Object.assign(session.header.agent, { name: 'other' })).toThrow(TypeError);
    session.events.pop();

    const bundle = sealSession(session);
    const saved = structuredClone(bundle);
    expect(dataOf(bundle)).toEqual([{ list: [1] }]);
    bundle.events[0].extensions.list.push(4);
    bundle.events[1].extensions.seal.omitted.push([0, 0]);
    bundle.header.agent.name = 'other';
    bundle.signatures[0].key_id = 'other';
    bundle.payloads[0] = null;
    expect(sealedBundle(session)).toEqual(saved);
    expect(verifySaved(saved).ok).toBe(true);
  });

  test('refuses what is not a session', () => {
    for (const other of [undefined, {}, { ...start() }]) expect(() => say(other, {})).toThrow(ShadowError);
  });
});

describe('sealing', () => {
  const typesOf = (bundle) => bundle.events.map((event) => event.event_type);

  test('a complete seal ends in session_end, at the end time', () => {
    const session = start({ startedAtUtc: '2027-01-01T00:00:00Z' });
    say(session, {});
    const bundle = sealSession(session, { endedAtUtc: '2027-01-01T00:00:02Z' });
    expect(bundle.events[1]).toMatchObject({ event_type: 'session_end', ts_utc: '2027-01-01T00:00:02Z' });
    expect(JSON.parse(bundle.payloads[1]).data).toEqual({ event_count: 1, session_duration_ms: 2000 });
    expect(session).toMatchObject({ sealed: true, header: bundle.header, events: bundle.events });
    expect(verifySaved(bundle)).toMatchObject({
      ok: true,
      complete: true,
      profile: 'hardened',
      unverified: [],
    });
  });

  test.each([sealPartialBundle, (session) => sealSession(session, { omitSessionEnd: true })])(
    'a partial seal has no end time (%#)',
    (seal) => {
      const session = start();
      expect(() => seal(session)).toThrow('no events');
      say(session, {});
      const bundle = seal(session);
      expect(typesOf(bundle)).toEqual(['user_message', 'seal.partial']);
      expect(bundle.header.session_ended_at_utc).toBeNull();
      expect(verifySaved(bundle)).toMatchObject({ ok: true, complete: false });
    },
  );

  test("the caller's own session_end makes the session complete, and the seal still follows", () => {
    const session = start();
    appendEvent(session, { event_type: 'session_end', actor: 'system' });
    const bundle = sealSession(session, { omitSessionEnd: true });
    expect(typesOf(bundle)).toEqual(['session_end', 'session_end']);
    expect(verifySaved(bundle)).toMatchObject({ ok: true, complete: true });
  });

  test('the seal binds omitted payloads and custom references', () => {
    const session = start();
    for (const payload_ref of [null, null, 'file:a', null, undefined]) say(session, 'x', { payload_ref });
    const bundle = sealSession(session);
    expect(dataOf(bundle)).toEqual([null, null, 'x', null, 'x']);
    expect(bundle.events[5].extensions.seal).toMatchObject({
      omitted: [
        [0, 1],
        [3, 3],
      ],
      payload_refs: { 2: 'file:a' },
    });
    expect(verifySaved(bundle)).toMatchObject({
      payloads: { checked: 3, omitted: 3, removed: 0 },
      warnings: [],
    });
  });

  test('a sealed session takes nothing more, and only a sealed one has a bundle', () => {
    const session = start();
    expect(() => sealedBundle(session)).toThrow('not sealed');
    expect(verifySaved(sealSession(session)).ok).toBe(true);
    for (const action of [say, sealSession, sealPartialBundle]) {
      expect(thrownBy(() => action(session)).code).toBe('SESSION_SEALED');
    }
  });
});

describe('verifyBundle', () => {
  const bundle = variedBundle();

  test('takes keys as PEM text, saved in any way, or as KeyObjects', () => {
    const signed = sealSession(start({ privateKey: createPrivateKey(privateKey) }));
    const keys = [
      publicKey,
      `\ufeff${publicKey.replaceAll('\n', '\r\n')}`,
      Buffer.from(publicKey),
      createPublicKey(publicKey),
    ];
    for (const key of keys) {
      expect(verifyBundle(signed, { publicKey: key })).toMatchObject({
        ok: true,
        trustLevel: 'SELF_SIGNED',
        anchors: [],
      });
    }
  });

  test('never trusts the key inside the bundle', () => {
    for (const options of [undefined, null, {}, { publicKey: '' }]) {
      expect(verifyBundle(bundle, options)).toEqual({
        ok: false,
        reason: 'public_key_missing',
        error: { seq: null, reason: 'public_key_missing', impact: expect.any(String) },
      });
    }
    expect(verifyBundle(null, {}).reason).toBe('public_key_missing');
    expect(verifyBundle(bundle, newKeys()).reason).toBe('signature_verification_failed');
  });

  test('says why a key cannot be used', () => {
    const ecdsa = generateKeyPairSync('ec', { namedCurve: 'P-256' }).publicKey;
    for (const key of ['junk', 5, Object.create(null), ecdsa, privateKey, createPrivateKey(privateKey)]) {
      expect(verifyBundle(bundle, { publicKey: key }).reason).toBe('public_key_invalid');
    }
  });
});

test('trust levels rank from 0 to 4', () => {
  expect(Object.values(TRUST_LEVELS).map(trustLevelRank)).toEqual([0, 1, 2, 3, 4]);
});
