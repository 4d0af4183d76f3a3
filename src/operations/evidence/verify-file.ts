import * as z from 'zod/mini';
import type { Conformance } from '../../credit/banking-profile.ts';
import { ShadowError } from '../../error.ts';
import * as evidence from '../../evidence/index.ts';
import { envelopeIn, verifyReceipt } from '../../evidence/receipt.ts';
import { readInput, readUtf8 } from '../../files.ts';
import { isObject, type Json } from '../../json.ts';
import { readersTrust } from '../../ledger/keys/trusted.ts';
import { isGuardClaw } from '../../record/guardclaw/recognise.ts';
import { operation } from '../operation.ts';
import { anchorTrust, anchorTrustInput } from './anchor-trust.ts';
import type { GuardClawFindings } from './guardclaw.ts';

export const verifyFile = operation(
  'Verify a bundle, an HTML report, a sealed store, a receipt or a GuardClaw ledger, offline.',
  z.strictObject({
    path: z.string(),
    /** The path of a PEM file. Without it, this machine's keys and those of `keys trust` count. */
    publicKey: z.optional(z.string()),
    /** The paths of files from `keys revoke`. */
    revocations: z.optional(z.array(z.string())),
    profile: z.optional(z.enum(['banking-v1'])),
    ...anchorTrustInput,
    /** The hash of a record that a GEF ledger must hold. */
    head: z.optional(z.string().check(z.regex(/^[0-9a-f]{64}$/i, 'expected 64 hex digits'))),
  }),
  async ({ path, publicKey, head, revocations, profile, ...anchors }, context) => {
    const { home } = context;
    const own = readersTrust(home, revocations);
    if (!profile && isGuardClaw(path))
      return (await import('./guardclaw.ts')).reportOnGuardClaw(path, { ...own, publicKey, head }, home);
    if (head !== undefined) throw new ShadowError('USAGE', `${path} is not a GEF ledger`, 'leave out --head');
    const trust = {
      ...own,
      key: publicKey === undefined ? undefined : evidence.parsePublicKey(readUtf8(publicKey)),
    };
    const file = readInput(path);
    const envelope = envelopeIn(file);
    if (envelope && !profile) return verifyReceipt(envelope, trust);
    const checked = evidence.verifyFile(file, { ...trust, ...(await anchorTrust(anchors, home)) });
    const report = reportOn(checked);
    if (profile) {
      const { conformanceOf } = await import('../credit/profile.ts');
      report.conformance = await conformanceOf(
        report.ok ? checked.bundle : undefined,
        report.warnings ?? [],
        context,
      );
    }
    return report;
  },
);

/** The reference verifier's members, null where unknown, and then ours. */
export interface FileReport extends Partial<evidence.Findings> {
  ok: boolean;
  error: evidence.NotVerified['error'] | null;
  reason: evidence.Reason | null;
  failedSeq: number | null;
  session_id: string | null;
  event_count: number | null;
  batch_root: string | null;
  key_id: string | null;
  trust_level: evidence.TrustLevel | null;
  anchors: evidence.AnchorResult[];
  anchoredAt?: string;
  conformance?: Conformance;
  guardclaw?: GuardClawFindings;
}

function reportOn({ bundle, result }: ReturnType<typeof evidence.verifyFile>): FileReport {
  const member = (value: unknown, name: string): Json | undefined =>
    isObject(value) ? value[name] : undefined;
  const text = (value: unknown): string | null => (typeof value === 'string' ? value : null);
  const [events, signatures] = [member(bundle, 'events'), member(bundle, 'signatures')];
  const described = {
    session_id: text(member(member(bundle, 'header'), 'session_id')),
    event_count: evidence.isSequence(events) ? events.length : null,
    batch_root: text(member(bundle, 'batch_root')),
    key_id: text(member(Array.isArray(signatures) && signatures[0], 'key_id')),
  };
  if (result.ok) {
    const { ok, trustLevel, ...findings } = result;
    return {
      ok,
      error: null,
      reason: null,
      failedSeq: null,
      ...described,
      trust_level: trustLevel,
      ...findings,
    };
  }
  const { ok, error, reason, intact } = result;
  return { ok, error, reason, failedSeq: error.seq, ...described, trust_level: null, anchors: [], ...intact };
}
