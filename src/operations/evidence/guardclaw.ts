import { ShadowError } from '../../error.ts';
import { CANNOT_SHOW, type GuardClawFormat } from '../../evidence/guardclaw/entry.ts';
import { fingerprint } from '../../evidence/public-key.ts';
import { readHead } from '../../files.ts';
import { readersTrust } from '../../ledger/keys/trusted.ts';
import { filesAt } from '../../record/files-at.ts';
import { type Imported, readGuardClaw } from '../../record/guardclaw/import.ts';
import { type GuardClawLedger, ledgersAmong, readKeys } from '../../record/guardclaw/layout.ts';
import { type Expectation, type Fault, verifyGuardClaw } from '../../record/guardclaw/verify.ts';
import type { FileReport } from './verify-file.ts';

interface Pins extends Pick<Expectation, 'known' | 'revocations'> {
  publicKey?: string;
  head?: string;
}

export interface GuardClawFindings {
  format: GuardClawFormat;
  /** Every line holds, whoever signed it. Only `ok` is a pass. */
  intact: boolean;
  /** How many lines hold, up to the first that fails. */
  intactLines: number;
  file: string | null;
  line: number | null;
  signers: string[];
  /** The hash of the last GEF record that holds. */
  head: string | null;
  /** How many records the given head vouches for. */
  pinned: number | null;
  cannotShow: string;
}

const SIGNER_UNKNOWN: Fault = {
  reason: 'public_key_missing',
  impact:
    'The ledger is intact, but its signer is unknown: a key found in or beside it proves nothing about who signed.',
};

export async function reportOnGuardClaw(path: string, pins: Pins, home: string): Promise<FileReport> {
  const ledger = onlyLedgerIn(path, home);
  const { format } = ledger;
  const verdict = await verifyGuardClaw(ledger, expectationOf(ledger, pins));
  const fault = verdict.fault ?? (verdict.isTrusted ? undefined : SIGNER_UNKNOWN);
  const seq = format === 'gef-1.0' && fault?.line ? verdict.intact : null;
  return {
    ok: !fault,
    error: fault ? { seq, reason: fault.reason, impact: fault.impact } : null,
    reason: fault?.reason ?? null,
    failedSeq: seq,
    session_id: null,
    event_count: fault?.line ? null : verdict.intact,
    batch_root: null,
    key_id: null,
    trust_level: fault ? null : 'SELF_SIGNED',
    anchors: [],
    guardclaw: {
      format,
      intact: !verdict.fault,
      intactLines: verdict.intact,
      file: fault?.file ?? null,
      line: fault?.line ?? null,
      signers: [...verdict.signers].map(fingerprint),
      head: verdict.head ?? null,
      pinned: verdict.pinned ?? null,
      cannotShow: CANNOT_SHOW[format],
    },
  };
}

/** Throws unless every one of the ledgers holds. */
export async function readGuardClawFiles(
  files: string[],
  named: string[],
  publicKey: string | undefined,
  home: string,
): Promise<(Imported & GuardClawLedger)[]> {
  const read = [];
  for (const ledger of ledgersAmong(files, named)) {
    read.push({
      ...ledger,
      ...(await readGuardClaw(ledger, expectationOf(ledger, { ...readersTrust(home), publicKey }))),
    });
  }
  return read;
}

function onlyLedgerIn(path: string, home: string): GuardClawLedger {
  const files = filesAt(path, home);
  const [ledger, ...others] = ledgersAmong(files, [path]);
  if (!ledger) {
    throw new ShadowError(
      'INPUT_UNREADABLE',
      `${path} is a folder with no GuardClaw ledger in it`,
      "name a bundle's own file",
    );
  }
  // A pass for the folder would seem to cover a bundle that lies in it.
  const isBundle = (file: string): boolean =>
    !ledger.files.includes(file) && readHead(file).includes('"shadow-evidence/');
  const other = others[0]?.path ?? files.find(isBundle);
  if (other === undefined) return ledger;
  const cause = `${path} holds more than one record, such as ${ledger.path} and ${other}`;
  throw new ShadowError('AMBIGUOUS', cause, 'verify each by its own path');
}

function expectationOf({ format }: GuardClawLedger, { publicKey, head, ...trust }: Pins): Expectation {
  if (head !== undefined && format !== 'gef-1.0') {
    throw new ShadowError('USAGE', 'GuardClaw 0.1 has no chain, and so no head', 'leave out --head');
  }
  return {
    keys: publicKey === undefined ? undefined : readKeys(publicKey),
    ...trust,
    head: head?.toLowerCase(),
  };
}
