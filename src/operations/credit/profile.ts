import { existsSync } from 'node:fs';
import * as z from 'zod/mini';
import { type Conformance, checkBankingProfile } from '../../credit/banking-profile.ts';
import { Policies } from '../../credit/policies.ts';
import { canonicalizeV1 } from '../../evidence/canonical.ts';
import type { Bundle } from '../../evidence/format.ts';
import { toPem } from '../../evidence/public-key.ts';
import type { Warning } from '../../evidence/verification.ts';
import { asObject, asObjects, type Json, type JsonObject } from '../../json.ts';
import { ledgerPath } from '../../ledger/keys/files.ts';
import { readersTrust } from '../../ledger/keys/trusted.ts';
import { verifyBundle } from '../../ledger/session/verify-bundle.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import { ownPublicKeys } from './shared.ts';

export const PROFILED = {
  bundle: z.record(z.string(), z.unknown()),
  public_key: z.optional(z.string()),
  /** For a bundle that carries none: each payload, by its event's `seq` or `payload_ref`. */
  payloads: z.optional(z.record(z.string(), z.unknown())),
  check_anchors: z.optional(z.union([z.boolean(), z.enum(['off', 'structural', 'full'])])),
  rekor_pub_key: z.optional(z.string()),
};

export const bankingProfile = operation(
  'Verify a bundle, and check it against the banking-v1 profile.',
  z.strictObject(PROFILED),
  async ({ public_key, payloads, check_anchors, rekor_pub_key, ...input }, context) => {
    const bundle = payloads ? withPayloads(asObject(input.bundle), asObject(payloads)) : input.bundle;
    const publicKey = public_key ?? ownPublicKeys(context).map(toPem)[0] ?? '';
    const checkAnchors = check_anchors !== 'off' && check_anchors;
    const { revocations } = readersTrust(context.home);
    const result = verifyBundle(bundle, { publicKey, revocations, checkAnchors, rekorPubKey: rekor_pub_key });
    const conformance = await conformanceOf(
      result.ok ? bundle : undefined,
      result.ok ? result.warnings : [],
      context,
    );
    if (!result.ok) return { conformance, interpretation: result.error.impact };
    const interpretation = conformance.pass
      ? 'The bundle holds what the profile asks for. That does not show that the decision was right or lawful.'
      : `The bundle verifies, but lacks: ${conformance.missing_required.join(', ')}.`;
    return { conformance, interpretation, trust_level: result.trustLevel, anchors: result.anchors };
  },
);

/** `verified` is a bundle that has verified. An auditor's machine has no ledger, and gets none. */
export async function conformanceOf(
  verified: unknown,
  warnings: readonly Warning[],
  context: Context,
): Promise<Conformance> {
  const ledger = existsSync(ledgerPath(context.home)) ? await context.open() : undefined;
  const policies = ledger?.read(() => Policies.of(ledger)) ?? new Policies();
  return checkBankingProfile(
    verified as Bundle | undefined,
    (hash) => policies.find(hash) !== undefined,
    warnings,
  );
}

/** The verifier then checks each against its event's hash, so a made-up payload proves nothing. */
function withPayloads(bundle: JsonObject, payloads: JsonObject): JsonObject {
  const texts = asObjects(bundle.events).map(({ seq, payload_ref }): Json => {
    const payload = payloads[String(seq)] ?? payloads[String(payload_ref)];
    return payload === undefined ? null : canonicalizeV1(payload);
  });
  return { payloads: texts, ...bundle };
}
