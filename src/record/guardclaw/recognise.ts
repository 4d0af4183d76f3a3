// Tells GuardClaw's files by their first bytes. Every `verify` of a file runs this, so it imports little.
import { basename, dirname, resolve } from 'node:path';
import type { GuardClawFormat } from '../../evidence/guardclaw/entry.ts';
import { readHead, statInput } from '../../files.ts';

// A line's first member counts too, since another kind of file may quote such a line.
const GEF_MEMBERS =
  'gef_version|record_id|record_type|agent_id|signer_public_key|sequence|nonce|timestamp|causal_hash|payload|signature';
const GEF = new RegExp(`^\ufeff?\\{(?=\\s*"(${GEF_MEMBERS})").*"gef_version"\\s*:`, 'm');
const UNCHAINED = /^\ufeff?\{\s*("accountability_lag_ms"\s*:|"(event|signature)"\s*:.*"subject_id"\s*:)/m;

export function guardClawFormatOf(path: string, head: Buffer): GuardClawFormat | undefined {
  const text = head.toString();
  if (UNCHAINED.test(text)) return 'guardclaw-0.1';
  // An emptied or ruined ledger must fail, not be passed over.
  return GEF.test(text) || (path.endsWith('.gef') && !text.includes('"bundle_version"'))
    ? 'gef-1.0'
    : undefined;
}

/** These files are working copies, not evidence. */
export function isInBuffer(path: string): boolean {
  return basename(dirname(resolve(path))) === 'buffer';
}

/** Whether `verify` should take this for GuardClaw's. It reads no other kind of folder. A pipe is left unread. */
export function isGuardClaw(path: string): boolean {
  const stats = statInput(path);
  return stats.isDirectory() || (stats.isFile() && guardClawFormatOf(path, readHead(path)) !== undefined);
}
