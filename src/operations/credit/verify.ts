import * as z from 'zod/mini';
import { keysOf } from '../../credit/attestations.ts';
import { auditLedger } from '../../credit/audit.ts';
import { auditPacket } from '../../credit/report/packet-audit.ts';
import { ShadowError } from '../../error.ts';
import {
  type AttestationKey,
  checkAttestation,
  checkChain,
  ed25519Key,
} from '../../evidence/attestation-check.ts';
import { parsePublicKey } from '../../evidence/public-key.ts';
import { readUtf8 } from '../../files.ts';
import { asObject, asString } from '../../json.ts';
import { toPlainJson } from '../../ledger/capture.ts';
import { readersTrust } from '../../ledger/keys/trusted.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import { pinnedHead as head, keysForAudit, ownKeys, ownPublicKeys } from './shared.ts';

const present = z
  .unknown()
  .check(z.refine((value) => value !== undefined && value !== null, 'it is missing'));
/** Without either, only this machine's own key is trusted. */
const keys = { public_key: z.nullish(z.string()), hmac_key: z.nullish(z.string()) };

export const ATTESTED = {
  attestation: present,
  original_request: present,
  original_response: present,
  ...keys,
};

export const verifyAttestation = operation(
  'Verify an attestation against its request and its response.',
  z.strictObject(ATTESTED),
  (input, context) => {
    const [request, response] = [toPlainJson(input.original_request), toPlainJson(input.original_response)];
    const result = checkAttestation(input.attestation, request, response, trusted(input, context));
    const claimed = (name: string): string | null => asString(asObject(input.attestation)[name]) ?? null;
    return {
      ...result,
      mode: claimed('mode'),
      model_id: claimed('model_id'),
      completed_at_utc: claimed('completed_at_utc'),
      key_id: claimed('key_id'),
      interpretation: interpret(result.ok),
    };
  },
);

export const verifyChain = operation(
  'Verify each link and signature of a chain of attestations.',
  z.strictObject({ attestations: z.array(z.unknown()).check(z.maxLength(20_000)), head, ...keys }),
  (input, context) => {
    const result = checkChain(input.attestations, trusted(input, context), input.head);
    return { ...result, interpretation: interpret(result.ok) };
  },
);

export const creditVerify = operation(
  'Verify the chain of recorded decisions, and decide each again.',
  z.strictObject({
    /** The folder of an examiner's packet. Without it, the ledger is checked. */
    path: z.optional(z.string()),
    /** The path of a PEM file. Without it, only this machine's own key is trusted. */
    publicKey: z.optional(z.string()),
    /** For a packet: the paths of files from `keys revoke`. */
    revocations: z.optional(z.array(z.string())),
    /** The `head` of an earlier check. */
    head,
  }),
  async ({ path, publicKey, revocations, head }, context) => {
    const key = publicKey === undefined ? undefined : parsePublicKey(readUtf8(publicKey));
    const scope = { head, progress: context.progress };
    if (path !== undefined)
      return auditPacket(path, { ...readersTrust(context.home, revocations), key }, scope);
    if (revocations) throw new ShadowError('USAGE', 'revocations are checked in a packet', 'give its folder');
    const ledger = await context.open();
    const keys =
      !key || ownPublicKeys(context).includes(key) ? keysForAudit(context, ledger) : [ed25519Key(key)];
    return ledger.read(() => auditLedger(ledger, { ...scope, keys }));
  },
);

function trusted(
  given: { public_key?: string | null; hmac_key?: string | null },
  context: Context,
): AttestationKey[] {
  const [publicKey, secret] = [given.public_key ?? undefined, given.hmac_key ?? undefined];
  const { revocations } = readersTrust(context.home);
  try {
    const keys = publicKey || secret ? keysOf({ publicKey, secret }) : ownKeys(context);
    return keys.map((key) => ({ ...key, isRevoked: revocations.some((one) => one.key === key.publicKey) }));
  } catch (error) {
    // It is the caller's key that is at fault, not ours.
    throw error instanceof ShadowError ? new ShadowError('INPUT_INVALID', error.message, error.hint) : error;
  }
}

function interpret(ok: boolean): string {
  return ok
    ? "This is what the key's holder signed. That does not show that the decision was right or lawful."
    : 'Do not rely on this record.';
}
