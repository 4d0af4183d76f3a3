// Changing keys belongs to a person, so neither HTTP nor MCP offers it.
import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { ShadowError } from '../../error.ts';
import { keysOf } from '../../evidence/key-chain.ts';
import { fingerprint, type PublicKey, parsePublicKey, toPem } from '../../evidence/public-key.ts';
import { readUtf8, replaceFile } from '../../files.ts';
import { delegate, revoke, rotate } from '../../ledger/keys/changes.ts';
import { currentSigner, keyEvents } from '../../ledger/keys/events.ts';
import { keyVariable, ledgerPath, loadSigner, nextKeyPaths } from '../../ledger/keys/files.ts';
import { signerFrom } from '../../ledger/keys/signer.ts';
import { readTrusted } from '../../ledger/keys/trusted.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { parseMoment } from '../days.ts';
import { operation } from '../operation.ts';
import { findKey, keyName } from './trust.ts';

const path = z.string().check(z.minLength(1));

export const showKey = operation(
  "Give this machine's public key.",
  z.strictObject({ first: z.optional(z.boolean()) }),
  async ({ first }, context) => {
    const { home, team } = context;
    const isRotating = !team && nextKeyPaths(home).length > 0 && existsSync(ledgerPath(home));
    const signer = isRotating ? currentSigner(await context.open()) : (team?.signer ?? loadSigner(home));
    const { chain = [], publicKey } = signer;
    const key = (first && chain[0]?.by) || publicKey;
    const last = chain.at(-1);
    const revoked = new Set(readTrusted(home).revocations.map((revocation) => revocation.key));
    return {
      algorithm: 'ed25519',
      fingerprint: fingerprint(key),
      pem: toPem(key),
      source: keyVariable() ?? 'SHADOW_HOME',
      delegation: last?.type === 'delegate' ? { scope: last.scope, expiresAt: last.expires_at } : null,
      /** Oldest first. `until` is when each signed the next. */
      earlier: chain.map(({ by, at }) => ({
        fingerprint: fingerprint(by),
        pem: toPem(by),
        until: at,
        revoked: revoked.has(by),
      })),
    };
  },
);

export const rotateKey = operation(
  'Hand over to a new signing key, and destroy the old one.',
  z.strictObject({ output: z.optional(path) }),
  async ({ output }, context) => {
    const file = output && resolve(output);
    const { by, key, size } = rotate(await context.ledger(), file);
    return {
      fingerprint: fingerprint(key),
      pem: toPem(key),
      previous: fingerprint(by),
      size,
      path: file ?? null,
    };
  },
);

const scope = z
  .string()
  .check(
    z.regex(
      /^(sessions(:\P{Cc}{1,200})?|receipts|lessons)$/u,
      'expected sessions, sessions:AGENT, receipts or lessons',
    ),
  );

export const delegateKey = operation(
  'Make a scoped, expiring key.',
  z.strictObject({
    name: z.optional(keyName),
    scope: z._default(z.array(scope).check(z.minLength(1), z.maxLength(100)), ['sessions']),
    /** A span such as `7d`, a time with its zone, or a day, whose start is meant. */
    expires: z._default(z.string(), '30d'),
    /** Without it, the private key is in the result. */
    output: z.optional(path),
  }),
  async ({ name, scope, expires, output }, context) => {
    const expiresAt = parseMoment(expires, 1);
    if (expiresAt <= new Date().toISOString()) {
      throw new ShadowError(
        'USAGE',
        `the key would have expired at ${expiresAt}`,
        'give a time in the future',
      );
    }
    const { ledger, policy } = await context.recorder();
    const label = name && (policy.redact(name.toWellFormed()) as string);
    const file = output && resolve(output);
    const { delegation, pem } = delegate(ledger, { scope, expiresAt, name: label, output: file });
    const { key } = delegation;
    return {
      fingerprint: fingerprint(key),
      pem: toPem(key),
      scope,
      expiresAt,
      path: file ?? null,
      privateKey: file ? null : pem,
    };
  },
);

export const revokeKey = operation(
  'Declare a key stolen, in a statement for readers.',
  z.strictObject({
    /** A fingerprint or its start, a delegated key's name, or a PEM file. By default, the current key. */
    key: z.optional(path),
    since: z.optional(z.string()),
    output: z.optional(path),
    dryRun: z.optional(z.boolean()),
  }),
  async (given, context) => {
    const now = new Date().toISOString();
    const since = given.since === undefined ? now : parseMoment(given.since);
    if (since > new Date().toISOString())
      throw new ShadowError('USAGE', `${since} is in the future`, 'give an earlier time');
    const ledger = await context.ledger();
    const current = currentSigner(ledger);
    const key = given.key === undefined ? current.publicKey : keyOf(ledger, given.key);
    const file = resolve(given.output ?? `shadow-revocation-${fingerprint(key).slice(7, 19)}.json`);
    if (statSync(file, { throwIfNoEntry: false })?.size)
      throw new ShadowError('CONFLICT', `${file} exists`, 'choose another name with --output');
    // A key from the environment is its keeper's to replace.
    const rotates = key === current.publicKey && !keyVariable();
    if (!given.dryRun) {
      // Found out after the rotation, a bad path would leave the user to repeat the command on the new key.
      replaceFile(file, '');
      if (rotates) rotate(ledger);
      revoke(ledger, key, since, file);
    }
    return {
      revoked: fingerprint(key),
      since,
      path: file,
      rotates,
      signer: fingerprint(ledger.signer.publicKey),
    };
  },
);

function keyOf(ledger: Ledger, given: string): PublicKey {
  if (statSync(given, { throwIfNoEntry: false })?.isFile()) {
    const pem = readUtf8(given);
    return pem.includes('PRIVATE KEY-----') ? signerFrom(pem).publicKey : parsePublicKey(pem);
  }
  const own = keysOf(ledger.signer).map((key) => ({ key, name: null }));
  const made = keyEvents(ledger).map(({ statement: { key }, name }) => ({ key, name }));
  return findKey([...own, ...made, ...readTrusted(ledger.home).keys], given);
}
