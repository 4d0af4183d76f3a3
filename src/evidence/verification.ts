// What the verifier answers.
import type { Standing } from './anchors.ts';
import type { Authority } from './authority.ts';
import type { Disclosure } from './disclosure.ts';
import type { Reason } from './refusal.ts';

/** Something that a reader should know of a bundle that is otherwise intact. */
export interface Warning {
  code:
    | 'removed_after_signing'
    | 'anchored_before_revocation'
    | 'expiry_unproven'
    | 'seal_unproven'
    | 'end_time_mismatch'
    | 'payload_ref_mismatch'
    | 'extra_signatures'
    | 'spec_version_unknown'
    | 'unknown_member';
  message: string;
  /** The first event concerned. */
  seq?: number;
}

/** What an unbroken chain and a matching signature establish. */
export interface Findings {
  profile: 'hardened' | 'plain';
  /** The fingerprint of the key that signed. */
  signer: string;
  /** Present when the signer is a team server: by its word, the fingerprint of the machine that recorded the events. */
  recordedBy?: string;
  /** Present when the reader trusts an earlier key, which leads to the signer's. */
  authority?: Authority;
  /** Present when the bundle is one event of a longer session. */
  disclosure?: Disclosure;
  /** Whether the last signed event is `session_end`. Never with the warning `seal_unproven`. */
  complete: boolean;
  /** `omitted` were left out by the signer; `removed` were taken out later. */
  payloads: { checked: number; omitted: number; removed: number };
  /** Members that the signature does not cover. Empty in the hardened profile. */
  unverified: string[];
  warnings: Warning[];
}

export interface Verified extends Findings, Standing {
  ok: true;
}

export interface NotVerified {
  ok: false;
  reason: Reason;
  failedSeq?: number;
  error: { seq: number | null; reason: Reason; impact: string };
  /** Present when all that is missing is a trusted key: "intact, signer unknown". This is not a pass. */
  intact?: Findings;
}

export type Verification = Verified | NotVerified;

export function notVerified(reason: Reason, impact: string, seq?: number): NotVerified {
  return {
    ok: false,
    reason,
    ...(seq !== undefined && { failedSeq: seq }),
    error: { seq: seq ?? null, reason, impact },
  };
}
