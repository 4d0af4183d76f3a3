import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Shadow } from '../../src/index.ts';
import { newTranscript } from './record.ts';
import { newPath, type Place, plain, type Work } from './work.ts';

const id = 'session-0';

const backupOf = ({ dir }: Place): string => join(dir, '../backup.db');

async function exported(place: Place, shadow: Shadow): Promise<string> {
  const output = newPath(place, '.json');
  await shadow.export({ id, output });
  return output;
}

export const EVIDENCE: Work[] = [
  {
    name: 'export',
    call: (place) => ({
      cli: ['export', id, '-o', newPath(place, '.json')],
      library: ['bundle', { id }],
      http: [`/api/sessions/${id}/bundle`],
    }),
  },
  {
    name: 'verify a session',
    call: () => ({
      library: ['verifySession', { id }],
      http: [`/api/sessions/${id}/verify`],
      mcp: ['verify', { id }],
    }),
  },
  {
    name: 'verify its export',
    prepare: exported,
    call: (_, path) => ({ cli: ['verify', path], library: ['verifyFile', { path }] }),
  },
  {
    name: 'prove an event',
    call: (place) => ({
      cli: ['export', id, '--event', '9', '-o', newPath(place, '.json')],
      library: ['proveEvent', { id, seq: 9 }],
      http: [`/api/sessions/${id}/proof?seq=9`],
    }),
  },
  plain('checkpoint', 'checkpoint'),
  { name: 'anchor', call: ({ tsa }) => ({ cli: ['anchor', '--tsa', tsa], library: ['anchor', { tsa }] }) },
  {
    name: 'anchor an export',
    prepare: exported,
    call: ({ tsa }, path) => ({
      cli: ['anchor', path, '--tsa', tsa],
      library: ['anchorFile', { path, tsa }],
    }),
  },
  plain('token create', 'createToken'),
  plain('token list', 'listTokens'),
  {
    name: 'token revoke',
    prepare: async (_, shadow) => (await shadow.createToken()).id,
    call: (_, token) => ({ cli: ['token', 'revoke', token], library: ['revokeToken', { id: token }] }),
  },
  plain('keys show', 'showKey', '/api/attestation-info'),
  {
    name: 'keys trust',
    prepare(place) {
      const path = newPath(place, '.pem');
      writeFileSync(path, generateKeyPairSync('ed25519').publicKey.export({ type: 'spki', format: 'pem' }));
      return path;
    },
    call: (_, path, name = randomUUID()) => ({
      cli: ['keys', 'trust', path, '--name', name],
      library: ['trust', { path, name }],
    }),
  },
  {
    name: 'keys delegate',
    call: (place, _, output = newPath(place, '.pem')) => ({
      cli: ['keys', 'delegate', '-o', output],
      library: ['delegateKey', { output }],
    }),
  },
  {
    name: 'keys revoke',
    async prepare(place, shadow) {
      const name = randomUUID();
      await shadow.delegateKey({ name, output: newPath(place, '.pem') });
      return name;
    },
    call: (place, key, output = newPath(place, '.json')) => ({
      cli: ['keys', 'revoke', key, '-o', output, '--yes'],
      library: ['revokeKey', { key, output }],
    }),
  },
  { name: 'keys rotate', call: () => ({ cli: ['keys', 'rotate', '--yes'], library: ['rotateKey'] }) },
  {
    name: 'erase 200 events',
    async prepare(place, shadow) {
      const session = randomUUID();
      await shadow.import({ paths: [newTranscript(place, session)] });
      return session;
    },
    call: (_, session) => ({ cli: ['erase', session, '--yes'], library: ['erase', { id: session }] }),
  },
  // These read the whole ledger, so they go through one way only.
  { name: 'erase --match', call: () => ({ cli: ['erase', '--match', randomUUID(), '--dry-run'] }) },
  { name: 'verify', call: () => ({ cli: ['verify'] }) },
  { name: 'reindex', call: () => ({ cli: ['reindex'] }) },
  { name: 'backup', call: (place) => ({ cli: ['backup', backupOf(place)] }) },
  { name: 'restore', call: (place) => ({ cli: ['restore', backupOf(place), '--yes'] }) },
];
