// What credit's operations have in common.
import * as z from 'zod/mini';
import { keyOfSigner } from '../../credit/attestations.ts';
import type { Policy } from '../../credit/engine/policy.ts';
import { Policies } from '../../credit/policies.ts';
import { readPolicy } from '../../credit/policy-file.ts';
import { type AttestationKey, ed25519Key } from '../../evidence/attestation-check.ts';
import { keysOf } from '../../evidence/key-chain.ts';
import type { PublicKey } from '../../evidence/public-key.ts';
import { ownSigner } from '../../ledger/keys/files.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Context } from '../context.ts';

export const pinnedHead = z.optional(
  z.string().check(z.regex(/^[0-9a-f]{64}$/, 'expected 64 lowercase hex digits')),
);

/** The file at `path`, or without one the policy in force. */
export async function policyOf(context: Context, path?: string): Promise<Policy> {
  if (path !== undefined) return readPolicy(path, await context.redactor());
  return (await policiesOf(context)).inForce();
}

export async function policiesOf(context: Context): Promise<Policies> {
  if (context.team) return context.team.policies();
  const ledger = await context.open();
  return ledger.read(() => Policies.of(ledger));
}

/** The keys that may have signed this machine's decisions, oldest first. */
export function ownPublicKeys({ home, team }: Context): PublicKey[] {
  const signer = team?.signer ?? ownSigner(home);
  return signer ? keysOf(signer) : [];
}

export function ownKeys(context: Context): AttestationKey[] {
  return ownPublicKeys(context).reverse().map(ed25519Key);
}

/** The same keys, for checking many of the ledger's own decisions. */
export function keysForAudit(context: Context, { signer }: Ledger): AttestationKey[] {
  return ownKeys(context).map((key) => (key.publicKey === signer.publicKey ? keyOfSigner(signer) : key));
}
