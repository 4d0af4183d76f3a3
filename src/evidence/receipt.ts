// A board's receipt: an in-toto Statement v1 in a DSSE envelope (github.com/secure-systems-lab/dsse).
import { asObject, asObjects, asString, isObject, parseObject } from '../json.ts';
import { standingOf } from './authority.ts';
import { canonicalize } from './canonical.ts';
import { fromBase64, fromBase64Url, toBase64, utf8 } from './encoding.ts';
import { checkKeyChain } from './key-chain.ts';
import { fingerprint, isPublicKey, isSignedBy, type PublicKey, type Signer } from './public-key.ts';
import { type Reason, Refusal } from './refusal.ts';
import type { Trust } from './verify.ts';

const PAYLOAD_TYPE = 'application/vnd.in-toto+json';
const STATEMENT_TYPE = 'https://in-toto.io/Statement/v1';
const RECEIPT_TYPE = 'urn:shadow-ledger:receipt:v1';

export type Receipt = {
  project: string;
  entity: string;
  row: string;
  text: string;
  /** SHA-256 of the row's id, text and proof, less what a formatter may change. */
  identity: string;
  /** A command was run. The other two are what a seat or a person says that they saw. */
  kind: 'cmd' | 'read' | 'gate';
  proof: string;
  setup: string | null;
  observation: string | null;
  /** Null only for an observation made with no commit to name. */
  commit: string | null;
  tree: string | null;
  seat: string;
  session: string | null;
  /** Of the recorded output, or of the observation. */
  outputSha256: string;
  /** HEAD at the first claim, and the test and script files that differ from it. */
  claimCommit: string | null;
  changedChecks: string[];
  at: string;
};

export type Envelope = { payloadType: string; payload: string; signatures: { keyid: string; sig: string }[] };

type KeyReason = Extract<Reason, `key_${string}`>;

export type ReceiptVerdict =
  | { ok: true; reason: null; signer: string; receipt: Receipt }
  /** Intact, but the key is only the one that the file names. */
  | { ok: false; reason: 'public_key_missing'; signer: string; receipt: Receipt }
  | {
      ok: false;
      reason: 'receipt_malformed' | 'signature_verification_failed' | KeyReason;
      signer: null;
      receipt: null;
    };

export function signReceipt(receipt: Receipt, signer: Signer): Envelope {
  const { project, row, identity, commit, tree } = receipt;
  const source = commit && tree ? [{ name: project, digest: { gitCommit: commit, gitTree: tree } }] : [];
  const payload = utf8(
    canonicalize({
      _type: STATEMENT_TYPE,
      subject: [...source, { name: row, digest: { sha256: identity } }],
      predicateType: RECEIPT_TYPE,
      predicate: {
        ...receipt,
        publicKey: signer.publicKey,
        ...(signer.chain?.length && { keyChain: [...signer.chain] }),
      },
    }),
  );
  const signature = {
    keyid: fingerprint(signer.publicKey),
    sig: toBase64(signer.sign(signedBytes(payload))),
  };
  return { payloadType: PAYLOAD_TYPE, payload: toBase64(payload), signatures: [signature] };
}

const MAX_ENVELOPE = 4 * 2 ** 20;

/** The envelope, if that is what the file holds. */
export function envelopeIn(file: Uint8Array): object | undefined {
  const text = file.length <= MAX_ENVELOPE ? new TextDecoder().decode(file) : '';
  const found = text.includes('"payloadType"') ? parseObject(text) : undefined;
  return found && 'payloadType' in found && !('events' in found) ? found : undefined;
}

/** Never throws on bad input. */
export function verifyReceipt(envelope: unknown, { key, known = [], revocations }: Trust): ReceiptVerdict {
  const { payloadType, payload, signatures } = asObject(envelope);
  const bytes = decoded(payload);
  const statement = bytes && parseObject(new TextDecoder().decode(bytes));
  const { publicKey: named, keyChain, ...receipt } = asObject(statement?.predicate);
  const isStatement = payloadType === PAYLOAD_TYPE && statement?._type === STATEMENT_TYPE;
  if (
    !bytes ||
    !isStatement ||
    statement.predicateType !== RECEIPT_TYPE ||
    !isPublicKey(named) ||
    !isReceipt(receipt)
  ) {
    return { ok: false, reason: 'receipt_malformed', signer: null, receipt: null };
  }
  const signs = (candidate: PublicKey): boolean =>
    asObjects(signatures).some(({ sig }) => {
      const signature = decoded(sig);
      return signature?.length === 64 && isSignedBy(candidate, signedBytes(bytes), signature);
    });
  const refused = { ok: false, signer: null, receipt: null } as const;
  if (!signs(named)) return { ...refused, reason: 'signature_verification_failed' };
  const found = { signer: fingerprint(named), receipt };
  try {
    const signed = {
      signer: named,
      chain: checkKeyChain(keyChain, named),
      use: 'receipts',
      signedAt: receipt.at,
    };
    if (standingOf(signed, key ? [key] : known, revocations)) return { ok: true, reason: null, ...found };
  } catch (error) {
    return {
      ...refused,
      reason: error instanceof Refusal ? (error.reason as KeyReason) : 'receipt_malformed',
    };
  }
  return key
    ? { ...refused, reason: 'signature_verification_failed' }
    : { ok: false, reason: 'public_key_missing', ...found };
}

/** DSSE's pre-authentication encoding. */
function signedBytes(payload: Uint8Array): Uint8Array {
  const prefix = utf8(`DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${payload.length} `);
  const bytes = new Uint8Array(prefix.length + payload.length);
  bytes.set(prefix);
  bytes.set(payload, prefix.length);
  return bytes;
}

/** DSSE allows either alphabet. */
function decoded(value: unknown): Uint8Array | undefined {
  const text = asString(value);
  return text === undefined ? undefined : (fromBase64(text) ?? fromBase64Url(text.replace(/={1,2}$/, '')));
}

function isReceipt(value: unknown): value is Receipt {
  if (!isObject(value)) return false;
  const isText = (member: unknown): boolean => typeof member === 'string';
  const isId = (member: unknown): boolean =>
    member === null || /^[0-9a-f]{40,64}$/.test(asString(member) ?? '');
  const { project, entity, row, text, identity, proof, seat, outputSha256, at, changedChecks } = value;
  return (
    [project, entity, row, text, identity, proof, seat, outputSha256, at].every(isText) &&
    [value.setup, value.observation, value.session].every((member) => member === null || isText(member)) &&
    [value.commit, value.tree, value.claimCommit].every(isId) &&
    ['cmd', 'read', 'gate'].includes(asString(value.kind) ?? '') &&
    Array.isArray(changedChecks) &&
    changedChecks.every(isText)
  );
}
