// Signed notes (c2sp.org/signed-note): text, an empty line, then one `— name base64` line per signature.
import { sha256 } from '#crypto';
import { ShadowError } from '../error.ts';
import { fromBase64, fromHex, toBase64, toHex, utf8 } from './encoding.ts';
import { isPublicKey, isSignedBy, type PublicKey, type Signer } from './public-key.ts';

const ED25519 = '01';
/** c2sp.org/tlog-cosignature: the signature also covers the time at which a witness gave it. */
const COSIGNATURE = '04';
const MAX_SIGNATURES = 100;

export interface NoteKey {
  name: string;
  type: typeof ED25519 | typeof COSIGNATURE;
  publicKey: PublicKey;
}

export interface OpenedNote {
  text: string;
  /** The known keys that signed. `time` is a witness's, in Unix seconds. */
  signers: { key: NoteKey; time?: number }[];
}

export function noteKey(name: string, publicKey: PublicKey): NoteKey {
  return { name, type: ED25519, publicKey };
}

export function witnessKey(name: string, publicKey: PublicKey): NoteKey {
  return { name, type: COSIGNATURE, publicKey };
}

/** `<name>+<key id>+<base64 of type and key>` */
export function formatVerifierKey(key: NoteKey): string {
  return `${key.name}+${idOf(key)}+${toBase64(fromHex(key.type + key.publicKey))}`;
}

export function parseVerifierKey(text: string): NoteKey {
  const [, name, id, encoded = ''] = /^([^\s+]+)\+([0-9a-f]{8})\+(\S+)$/.exec(text.trim()) ?? [];
  const hex = toHex(fromBase64(encoded) ?? new Uint8Array());
  const [type, publicKey] = [hex.slice(0, 2), hex.slice(2)];
  if (name && (type === ED25519 || type === COSIGNATURE) && isPublicKey(publicKey)) {
    const key: NoteKey = { name, type, publicKey };
    if (idOf(key) === id) return key;
  }
  throw new ShadowError('KEY_INVALID', 'not an Ed25519 verifier key', 'expected NAME+KEYID+BASE64');
}

/** One verifier key to a line. A log's key is refused, since its signature says nothing of when or of what came before. */
export function parseWitnessKeys(text: string): NoteKey[] {
  const keys = text.trim().split(/\s+/).map(parseVerifierKey);
  if (keys.every(({ type }) => type === COSIGNATURE)) return keys;
  throw new ShadowError('KEY_INVALID', "this is a log's key, not a witness's", 'ask for its cosignature key');
}

/** `text` ends in a newline. */
export function signNote(text: string, name: string, signer: Signer): string {
  return `${text}\n${lineOf(noteKey(name, signer.publicKey), toHex(signer.sign(utf8(text))))}`;
}

/** The line that a witness adds to a note with this text. `time` is in Unix seconds. */
export function cosign(text: string, name: string, signer: Signer, time: number): string {
  const signature = toHex(signer.sign(cosignedMessage(text, time)));
  return lineOf(witnessKey(name, signer.publicKey), time.toString(16).padStart(16, '0') + signature);
}

function lineOf(key: NoteKey, signature: string): string {
  return `— ${key.name} ${toBase64(fromHex(idOf(key) + signature))}\n`;
}

function cosignedMessage(text: string, time: number | bigint): Uint8Array {
  return utf8(`cosignature/v1\ntime ${time}\n${text}`);
}

/** Checks only the form. */
export function splitNote(note: string): {
  text: string;
  signatures: { name?: string; id: string; signature: Uint8Array }[];
} {
  const split = note.lastIndexOf('\n\n');
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the format forbids exactly these
  if (split < 0 || !note.endsWith('\n') || /[\x00-\x09\x0b-\x1f]/.test(note) || !note.isWellFormed()) {
    throw invalid('it is not a signed note');
  }
  const lines = note.slice(split + 2, -1).split('\n');
  if (lines.length > MAX_SIGNATURES) throw invalid(`it has more than ${MAX_SIGNATURES} signatures`);
  const signatures = lines.map((line) => {
    const [, name, encoded = ''] = /^— ([^\s+]+) (\S+)$/.exec(line) ?? [];
    const bytes = fromBase64(encoded);
    if (!bytes || bytes.length < 5) throw invalid('a signature line is malformed');
    return { name, id: toHex(bytes.subarray(0, 4)), signature: bytes.subarray(4) };
  });
  return { text: note.slice(0, split + 1), signatures };
}

/** Ignores lines by unknown keys. Throws if a known key's line fails, or if no known key signed. */
export function openNote(note: string, keys: readonly NoteKey[]): OpenedNote {
  const { text, signatures } = splitNote(note);
  const signers = signatures.flatMap((line) => {
    const key = keyOf(line, keys);
    return key ? [checkSignature(text, key, line.signature)] : [];
  });
  if (signers.length === 0) throw invalid('no known key signed it');
  // A repeated line must not count as a second witness.
  return { text, signers: [...new Map(signers.map((signer) => [signer.key, signer])).values()] };
}

export function keyOf(
  { name, id }: { name?: string; id: string },
  keys: readonly NoteKey[],
): NoteKey | undefined {
  return keys.find((known) => known.name === name && idOf(known) === id);
}

function checkSignature(text: string, key: NoteKey, bytes: Uint8Array): OpenedNote['signers'][number] {
  if (key.type === ED25519 && isSignedBy(key.publicKey, utf8(text), bytes)) return { key };
  if (key.type === COSIGNATURE && bytes.length === 72) {
    const time = BigInt(`0x${toHex(bytes.subarray(0, 8))}`);
    const message = cosignedMessage(text, time);
    if (isSignedBy(key.publicKey, message, bytes.subarray(8))) return { key, time: Number(time) };
  }
  throw invalid(`the signature of ${key.name} does not match its text`);
}

function idOf(key: NoteKey): string {
  return sha256(fromHex(toHex(utf8(`${key.name}\n`)) + key.type + key.publicKey)).slice(0, 8);
}

function invalid(cause: string): ShadowError {
  return new ShadowError('INPUT_INVALID', cause, 'use the checkpoint exactly as it was printed');
}
