// The witnesses that the reader trusts: certificates of timestamp authorities, and keys of Rekor logs and C2SP witnesses.
import { messageOf } from '../../src/error.ts';
import { type NoteKey, parseWitnessKeys } from '../../src/evidence/index.ts';
import { type Roots, readCertificates, readLogKeys } from '../../src/evidence/outside/index.ts';

const MAX_ROOT_BYTES = 1024 ** 2;
const CERTIFICATE = '-----BEGIN CERTIFICATE-----';

/** `problem` says why there is no text. */
export interface GivenRoot {
  name: string;
  text?: string;
  problem?: string;
}

export async function isRootFile(file: File): Promise<boolean> {
  const { text = '' } = await readRoot(file);
  return !/^\s*[{<]/.test(text) && text.includes(CERTIFICATE);
}

export async function readRoot(file: File): Promise<GivenRoot> {
  const { name, size } = file;
  if (size > MAX_ROOT_BYTES)
    return { name, problem: 'The file is far too large to be a certificate or a key.' };
  try {
    const root = { name, text: await file.text() };
    rootsIn([root]);
    return root;
  } catch (error) {
    return { name, problem: `${messageOf(error)}.` };
  }
}

export function rootsIn(given: GivenRoot[]): Roots & { witnesses: NoteKey[] } {
  const texts = given.flatMap(({ text }) => text ?? []);
  const isWitness = (text: string): boolean => /^\s*\S+\+[0-9a-f]{8}\+/.test(text);
  const pems = texts.filter((text) => !isWitness(text));
  const isKeys = (pem: string): boolean => pem.includes('PUBLIC KEY-----');
  return {
    certificates: pems
      .filter((pem) => !isKeys(pem) || pem.includes(CERTIFICATE))
      .flatMap((pem) => readCertificates(pem, 'It')),
    logKeys: pems.filter(isKeys).flatMap((pem) => readLogKeys(pem, 'It')),
    witnesses: texts.filter(isWitness).flatMap(parseWitnessKeys),
  };
}
