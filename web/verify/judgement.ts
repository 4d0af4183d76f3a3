// The verifier's result in an auditor's words. No recorded text reaches a headline or a meaning.
import type { Findings, Reason, Verification } from '../../src/evidence/index.ts';
import type { Marks } from '../session/step.tsx';

export interface Judgement {
  verdict: 'verified' | 'unknown-signer' | 'failed';
  tone: 'green' | 'amber' | 'red';
  reason?: string;
  headline: string;
  meaning: string;
  /** Stands above the session unless it is proven. */
  caveat?: string;
  findings?: Findings;
  /** The fingerprint of the key that signed. */
  signer?: string;
  /** Of a failure. It may quote the file. */
  cause?: string;
  failedSeq?: number;
}

const NOT_A_BUNDLE: readonly Reason[] = ['bundle_unreadable', 'bundle_missing', 'bundle_unsupported_version'];

export function judge(result: Verification): Judgement {
  if (result.ok) return { ...verified(result), signer: result.signer };
  const { reason, intact, failedSeq, error } = result;
  if (reason === 'public_key_missing') return { ...signerUnknown(intact?.signer), findings: intact };
  return { ...failureOf(reason, failedSeq), cause: error.impact };
}

function verified(findings: Findings): Judgement {
  const { complete, disclosure, authority, warnings } = findings;
  const lacking = disclosure
    ? ' It is one event of a session, and shows none of the others.'
    : ' It proves no end of the session, so more may have happened.';
  const partial = complete ? '' : lacking;
  const signer = authority ? 'A successor or delegate of your key' : 'The key that you gave';
  if (findings.payloads.removed > 0) {
    return {
      verdict: 'verified',
      tone: 'amber',
      reason: 'removed_after_signing',
      headline: 'Verified, but content was removed after signing',
      meaning:
        `${signer} signed this record, and what remains is unchanged. ` +
        `Someone has since taken content out of it. Ask the sender why.${partial}`,
      findings,
    };
  }
  const what = findings.profile === 'hardened' ? 'it has' : 'its events have';
  return {
    verdict: 'verified',
    tone: warnings.some(({ code }) => code.endsWith('_unproven')) ? 'amber' : 'green',
    headline: complete ? 'Verified' : `Verified, as ${disclosure ? 'a single event' : 'a partial record'}`,
    meaning: `${signer} signed this record, and ${what} not changed since.${partial}`,
    findings,
  };
}

/** `signer` is the key that the file names, if the file matches it. */
export function signerUnknown(signer: string | undefined): Judgement {
  const state = signer
    ? 'The record matches the key named inside it, but anyone can sign with a key of their own.'
    : 'The events link up, but anyone can write events that do.';
  return {
    verdict: 'unknown-signer',
    tone: 'amber',
    reason: 'public_key_missing',
    headline: signer ? 'Intact, signer unknown' : 'Signature not checked',
    meaning: `This is not a pass. ${state} Add the signer’s public key to finish the check.`,
    caveat: 'Not proven: nothing shows yet who wrote what follows.',
    signer,
  };
}

export function failureOf(reason: string, failedSeq?: number): Judgement {
  const where = failedSeq === undefined ? '' : ` at event ${failedSeq}`;
  const isBundle = !NOT_A_BUNDLE.includes(reason as Reason);
  const headline = isBundle ? `Verification failed${where}` : 'This file cannot be checked';
  let meaning = 'Do not rely on this record. Ask the sender for a fresh copy.';
  if (reason === 'signature_verification_failed')
    meaning = 'Do not rely on this record. Make sure that you have the right key.';
  if (reason === 'store_unsealed')
    meaning = 'Anyone could have written it. Ask the sender to seal the session, and to send its bundle.';
  if (reason === 'key_revoked')
    meaning =
      'Do not rely on this record. Ask the signer for a new export, or trust a witness that saw it in time.';
  if (!isBundle) meaning = 'Choose a bundle (.json) or a report (.html) that `shadow export` wrote.';
  return {
    verdict: 'failed',
    tone: 'red',
    reason,
    headline: reason === 'store_unsealed' ? 'Not signed' : headline,
    meaning,
    failedSeq,
    caveat: 'Not proven: this file failed the check, so any of what follows may be false.',
  };
}

/** The events that the result points at, the main one first. */
export function marksFor(result: Verification, eventCount: number): Marks {
  const marks = new Map<number, { tone: 'red' | 'amber'; text: string }>();
  for (const { seq, message } of (result.ok ? result : result.intact)?.warnings ?? []) {
    if (seq !== undefined) marks.set(seq, { tone: 'amber', text: message });
  }
  if (result.ok) return marks;

  const { reason, failedSeq: seq } = result;
  if (seq !== undefined) marks.set(seq, { tone: 'red', text: `The check failed here, at event ${seq}.` });
  if (seq && reason === 'prev_hash_mismatch') {
    marks.set(seq - 1, {
      tone: 'red',
      text: `Event ${seq - 1} may have been changed: event ${seq} does not link to it.`,
    });
  }
  if (reason === 'batch_root_mismatch') {
    marks.set(eventCount - 1, {
      tone: 'red',
      text: 'This last event may have been changed, or later ones cut off.',
    });
  }
  return marks;
}
