// Verifies a GuardClaw ledger. Signatures are checked on Node's thread pool while the next lines are read.
import { createPublicKey, type KeyObject, verify } from 'node:crypto';
import { closeSync, openSync } from 'node:fs';
import { messageOf } from '../../error.ts';
import type { Revocation } from '../../evidence/authority.ts';
import { type Entry, malformed } from '../../evidence/guardclaw/entry.ts';
import { gefReader } from '../../evidence/guardclaw/gef.ts';
import { unchainedReader } from '../../evidence/guardclaw/unchained.ts';
import { fingerprint, type PublicKey, toPem } from '../../evidence/public-key.ts';
import { type Reason, Refusal } from '../../evidence/refusal.ts';
import { unreadable } from '../../files.ts';
import { readLines } from '../lines.ts';
import { type GuardClawLedger, keysBeside, manifestBeside } from './layout.ts';

/** Enough to keep every thread busy, and little enough to keep memory flat. */
const LINES_IN_FLIGHT = 512;
const BYTES_IN_FLIGHT = 16 * 1024 * 1024;

export interface Expectation {
  /** Every line must be signed by one of these. */
  keys?: PublicKey[];
  /** Without `keys`: those that the reader already trusts. */
  known: PublicKey[];
  revocations: Revocation[];
  /** The hash of a GEF record that must be there. */
  head?: string;
}

export interface Fault {
  reason: Reason;
  impact: string;
  file?: string;
  line?: number;
}

export interface Verdict {
  /** How many lines hold, up to the fault if there is one. */
  intact: number;
  signers: Set<PublicKey>;
  isTrusted: boolean;
  head?: string;
  /** How many records the expected head vouches for. */
  pinned?: number;
  fault?: Fault;
}

/** A line that is signed, or the fault that ends the ledger. */
type Outcome = { entry: Entry; signer: PublicKey } | Fault;

/** `take` gets each good line in order, before it is known whether the rest are good. */
export async function verifyGuardClaw(
  ledger: GuardClawLedger,
  expected: Expectation,
  take?: (entry: Entry, signer: PublicKey) => void,
): Promise<Verdict> {
  const verdict: Verdict = { intact: 0, signers: new Set(), isTrusted: false };
  for await (const outcome of outcomesOf(ledger, expected)) {
    if ('reason' in outcome) return { ...verdict, fault: outcome };
    verdict.intact++;
    verdict.signers.add(outcome.signer);
    verdict.head = outcome.entry.hash;
    if (expected.head && verdict.head === expected.head) verdict.pinned = verdict.intact;
    take?.(outcome.entry, outcome.signer);
  }
  const trusted = expected.keys ?? expected.known;
  const isTrusted = [...verdict.signers].every((signer) => trusted.includes(signer));
  return { ...verdict, isTrusted, fault: faultOfWhole(ledger, verdict, expected) };
}

function faultOfWhole(
  ledger: GuardClawLedger,
  { intact, head, pinned, signers }: Verdict,
  expected: Expectation,
): Fault | undefined {
  if (intact === 0)
    return { reason: 'events_empty', impact: 'The ledger is empty, so nothing in it is signed.' };
  const revoked = expected.revocations.find(({ key }) => signers.has(key));
  if (revoked) {
    const impact = `The key ${fingerprint(revoked.key)} is revoked, and this format cannot show that it signed before that.`;
    return { reason: 'key_revoked', impact };
  }
  if (expected.head && !pinned) {
    return {
      reason: 'head_mismatch',
      impact: 'No record has the head hash that you gave: the ledger was cut short, or is another.',
    };
  }
  const manifest = manifestBeside(ledger);
  // GuardClaw's exporter leaves the head null.
  const found = { entry_count: intact, chain_head_hash: head, chain_head_sequence: intact - 1 };
  const [name] =
    Object.entries(found).find(([member, value]) => (manifest?.[member] ?? value) !== value) ?? [];
  return name
    ? { reason: 'manifest_mismatch', impact: `The ledger does not agree with ${name} in manifest.json.` }
    : undefined;
}

async function* outcomesOf(ledger: GuardClawLedger, expected: Expectation): AsyncGenerator<Outcome> {
  const read = ledger.format === 'gef-1.0' ? gefReader() : unchainedReader();
  const findSigner = signerFinder(ledger, expected);
  const flight: { outcome: Promise<Outcome>; bytes: number }[] = [];
  let bytes = 0;
  const check = async (text: string | undefined): Promise<Outcome> => {
    if (text === undefined) throw malformed('it is over 128 MB');
    const entry = read(text);
    return { entry, signer: await findSigner(entry) };
  };
  for (const { file, line, text } of linesOf(ledger.files)) {
    const outcome = check(text).catch((error): Fault => {
      const reason = error instanceof Refusal ? error.reason : 'event_malformed';
      return { reason, impact: `Line ${line} of ${file} fails: ${messageOf(error)}.`, file, line };
    });
    flight.push({ outcome, bytes: text?.length ?? 0 });
    bytes += text?.length ?? 0;
    if (flight.length < LINES_IN_FLIGHT && bytes < BYTES_IN_FLIGHT) continue;
    for (const landed of flight.splice(0, Math.ceil(flight.length / 2))) {
      bytes -= landed.bytes;
      yield landed.outcome;
    }
  }
  for (const { outcome } of flight) yield outcome;
}

function* linesOf(files: string[]): Generator<{ file: string; line: number; text: string | undefined }> {
  for (const file of files) {
    let handle: number | undefined;
    try {
      handle = openSync(file, 'r');
      let line = 0;
      for (const { text } of readLines(handle, 0)) {
        line++;
        if (text !== '') yield { file, line, text };
      }
    } catch (cause) {
      throw unreadable(file, cause);
    } finally {
      if (handle !== undefined) closeSync(handle);
    }
  }
}

function signerFinder(
  ledger: GuardClawLedger,
  { keys, known }: Expectation,
): (entry: Entry) => Promise<PublicKey> {
  const beside = keys || ledger.format === 'gef-1.0' ? undefined : keysBeside(ledger);
  const parsed = new Map<PublicKey, KeyObject>();
  const encoding = ledger.format === 'gef-1.0' ? 'base64url' : 'hex';
  let first: PublicKey | undefined;

  function isBy(key: PublicKey, { message, signature }: Entry): Promise<boolean> {
    if (!parsed.has(key)) parsed.set(key, createPublicKey(toPem(key)));
    return new Promise((resolve) =>
      verify(
        null,
        Buffer.from(message),
        parsed.get(key) as KeyObject,
        Buffer.from(signature, encoding),
        (error, isGood) => resolve(!error && isGood),
      ),
    );
  }

  /** Anyone can rewrite a GEF tail under a key of their own, so the key may change only among trusted ones. */
  function allowed(key: PublicKey): PublicKey {
    first ??= key;
    if (keys && !keys.includes(key)) {
      throw new Refusal(
        'signature_verification_failed',
        `it names the key ${fingerprint(key)}, which is not one that you gave`,
      );
    }
    if (keys || key === first || (known.includes(key) && known.includes(first))) return key;
    throw new Refusal('mixed_identity', 'it names another key than the first line');
  }

  return async (entry) => {
    const named = entry.key ? [allowed(entry.key)] : (keys ?? beside?.(entry.subject) ?? []);
    for (const key of beside ? [...named, ...known] : named) if (await isBy(key, entry)) return key;
    if (named.length === 0)
      throw new Refusal('public_key_missing', "it cannot be checked without its signer's public key");
    throw new Refusal(
      'signature_verification_failed',
      'its signature does not match: it was changed, or another key signed it',
    );
  };
}
