// What the reader hands to the page: evidence, and the key to check it against.
import { messageOf, ShadowError } from '../../src/error.ts';
import {
  type PublicKey,
  parsePublicKey,
  parseRevocation,
  type Revocation,
} from '../../src/evidence/index.ts';
import { parseObject } from '../../src/json.ts';

const MAX_EVIDENCE_BYTES = 1024 ** 3;
const MAX_REVOCATION_BYTES = 1024 ** 2;
const MAX_KEY_BYTES = 64 * 1024;

/** A bundle or a report. `problem` says why there are no bytes. */
export interface Evidence {
  name: string;
  bytes?: Uint8Array;
  problem?: string;
}

/** `problem` says why there is no key. */
export interface GivenKey {
  name: string;
  key?: PublicKey;
  problem?: string;
}

/** `problem` says why it is not applied. */
export interface GivenRevocation {
  name: string;
  revocation?: Revocation;
  problem?: string;
}

export function statementsIn(given: GivenRevocation[]): Revocation[] {
  return given.flatMap(({ revocation }) => revocation ?? []);
}

/** The bundle that makes this page a report. */
export function embeddedEvidence(): Evidence | undefined {
  const element = document.getElementById('evidence');
  return element
    ? { name: 'The record in this report', bytes: new TextEncoder().encode(element.textContent) }
    : undefined;
}

/** Told by content as well as by name, so that files can be dropped together and anywhere. */
export async function isKeyFile(file: File): Promise<boolean> {
  // A file that cannot be read counts as evidence, and `readEvidence` reports the cause.
  const start = await file
    .slice(0, 1024)
    .text()
    .catch(() => '');
  return !/^\s*[{<]/.test(start) && (start.includes('-----BEGIN ') || /\.(pem|pub|key)$/i.test(file.name));
}

/** Undefined unless the file is meant as one. */
export async function readRevocation(file: File): Promise<GivenRevocation | undefined> {
  // As in `isKeyFile`.
  const text = file.size > MAX_REVOCATION_BYTES ? '' : await file.text().catch(() => '');
  if (parseObject(text)?.type !== 'revoke') return undefined;
  try {
    return { name: file.name, revocation: parseRevocation(text) };
  } catch (error) {
    return { name: file.name, problem: messageOf(error) };
  }
}

export async function readEvidence(file: File): Promise<Evidence> {
  const { name, size } = file;
  if (size > MAX_EVIDENCE_BYTES)
    return { name, problem: 'The file is over 1 GB. Check it with `shadow verify`.' };
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    return bytes.length > 0 ? { name, bytes } : { name, problem: 'The file is empty.' };
  } catch (error) {
    return { name, problem: `The file cannot be opened: ${messageOf(error)}` };
  }
}

export async function readKey(file: File): Promise<GivenKey> {
  const { name, size } = file;
  if (size > MAX_KEY_BYTES) return { name, problem: 'The file is far too large to be a public key.' };
  return file.text().then(
    (text) => (text ? parseKey(name, text) : { name, problem: 'The file is empty.' }),
    (error) => ({ name, problem: `The file cannot be opened: ${messageOf(error)}` }),
  );
}

export function parseKey(name: string, text: string): GivenKey {
  try {
    return { name, key: parsePublicKey(text) };
  } catch (error) {
    if (!(error instanceof ShadowError)) throw error;
    return { name, problem: `This key cannot be used: ${error.message}. Please ${error.hint}.` };
  }
}
