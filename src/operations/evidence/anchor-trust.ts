// How `verify` is asked to check anchors.
import * as z from 'zod/mini';
import { parseWitnessKeys } from '../../evidence/note.ts';
import type { Trust } from '../../evidence/verify.ts';
import { readText } from '../../files.ts';
import { readTrusted, readWitnessKeys } from '../../ledger/keys/trusted.ts';

export const anchorTrustInput = {
  /** `full` if a root is given or a witness is trusted, and otherwise `off`. */
  checkAnchors: z.optional(z.enum(['off', 'structural', 'full'])),
  /** The path of a PEM file of the timestamp authorities' certificates that the reader trusts. */
  caTrust: z.optional(z.string()),
  /** The path of a PEM file of the Rekor logs' keys that the reader trusts. */
  rekorKey: z.optional(z.string()),
  /** Verifier keys of C2SP witnesses, or paths of files of them. Without them, those of `keys trust` count. */
  witnessKeys: z.optional(z.array(z.string())),
};

export async function anchorTrust(
  input: z.output<z.ZodMiniObject<typeof anchorTrustInput>>,
  home: string,
): Promise<Pick<Trust, 'checkAnchors' | 'outside' | 'witnesses'>> {
  const witnesses =
    input.witnessKeys?.flatMap(readWitnessKeys) ?? readTrusted(home).witnesses.flatMap(parseWitnessKeys);
  const { caTrust, rekorKey } = input;
  const { checkAnchors = (caTrust ?? rekorKey ?? witnesses[0]) === undefined ? 'off' : 'full' } = input;
  if (checkAnchors === 'off') return {};
  const { outsideCheck, readCertificates, readLogKeys } = await import('../../evidence/outside/index.ts');
  const roots = {
    certificates: caTrust === undefined ? [] : readCertificates(readText(caTrust), caTrust),
    logKeys: rekorKey === undefined ? [] : readLogKeys(readText(rekorKey), rekorKey),
  };
  return {
    checkAnchors: true,
    witnesses,
    outside: outsideCheck(checkAnchors === 'full' ? roots : checkAnchors),
  };
}
