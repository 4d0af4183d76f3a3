// Choosing whom to trust belongs to a person, so neither HTTP nor MCP offers it.
import * as z from 'zod/mini';
import { ShadowError } from '../../error.ts';
import { parseRevocation } from '../../evidence/authority.ts';
import { fingerprint, type PublicKey, parsePublicKey } from '../../evidence/public-key.ts';
import { readUtf8 } from '../../files.ts';
import {
  changeTrusted,
  keepRevocation,
  readTrusted,
  readWitnessKeys,
  type Trusted,
  trustKey,
  trustWitnesses,
} from '../../ledger/keys/trusted.ts';
import { operation } from '../operation.ts';

export const keyName = z.string().check(z.minLength(1), z.maxLength(100));

export const trust = operation(
  'Trust a public key or apply a revocation from now on, and list those that are.',
  z.strictObject({
    /** Of a PEM public key, or of a revocation. */
    path: z.optional(z.string()),
    name: z.optional(keyName),
    /** The verifier key of a C2SP witness, or the path of a file of them. */
    witness: z.optional(z.string()),
    /** The name or fingerprint of a key, or the name of a witness, to trust no longer. */
    remove: z.optional(keyName),
  }),
  ({ path, name = null, witness, remove }, { home }) => {
    const isRemoved = (key: string): boolean => key.startsWith(`${remove}+`);
    if (remove !== undefined && readTrusted(home).witnesses.some(isRemoved)) {
      changeTrusted(home, (trusted) => {
        trusted.witnesses = trusted.witnesses.filter((key) => !isRemoved(key));
      });
    } else if (remove !== undefined) {
      const key = findKey(readTrusted(home).keys, remove);
      changeTrusted(home, (trusted) => {
        trusted.keys = trusted.keys.filter((known) => known.key !== key);
      });
    }
    const text = path === undefined ? undefined : readUtf8(path);
    if (text?.trimStart().startsWith('{')) keepRevocation(home, parseRevocation(text));
    else if (text !== undefined) trustKey(home, parsePublicKey(text), name);
    if (witness !== undefined) trustWitnesses(home, readWitnessKeys(witness));
    const { keys, revocations, witnesses } = readTrusted(home);
    return {
      keys: keys.map((known) => ({ fingerprint: fingerprint(known.key), name: known.name })),
      revoked: revocations.map(({ key, since }) => ({ fingerprint: fingerprint(key), since })),
      witnesses,
    };
  },
);

/** By name, or else by a fingerprint or its first four digits and more. */
export function findKey(known: Trusted['keys'], given: string): PublicKey {
  const digits = given
    .trim()
    .toLowerCase()
    .replace(/^sha256:/, '');
  const named = known.filter(({ name }) => name === given);
  const begun = known.filter(
    ({ key }) => digits.length >= 4 && fingerprint(key).startsWith(`sha256:${digits}`),
  );
  const keys = [...new Set((named.length > 0 ? named : begun).map(({ key }) => key))];
  if (keys.length > 1) {
    throw new ShadowError(
      'AMBIGUOUS',
      `several keys match: ${keys.map(fingerprint).join(', ')}`,
      'give one of these',
    );
  }
  if (keys[0]) return keys[0];
  // What was given is not repeated, since it may be a private key.
  throw new ShadowError(
    'NOT_FOUND',
    'no known key has that name or fingerprint',
    'run `shadow keys show` or `shadow keys trust`',
  );
}
