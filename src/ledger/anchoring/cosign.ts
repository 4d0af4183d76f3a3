// Asks a C2SP witness to cosign the ledger's checkpoint (c2sp.org/tlog-witness).
import { messageOf } from '../../error.ts';
import { fromHex, toBase64 } from '../../evidence/encoding.ts';
import { proveConsistency } from '../../evidence/merkle.ts';
import { formatVerifierKey, type NoteKey, noteKey } from '../../evidence/note.ts';
import type { Ledger } from '../ledger.ts';
import { readNode } from '../tree.ts';
import { keepCosignature } from './kept-cosignatures.ts';
import { accepted, post } from './post.ts';

export interface Cosigner {
  /** Its submission prefix. */
  url: URL;
  key: NoteKey;
  timeoutMs?: number;
}

const TIMEOUT_MS = 15_000;
/** One to learn the size that the witness last saw, and the rest for races with another process. */
const ATTEMPTS = 4;

/** Keeps the cosignature for later exports, and returns its time. Throws the cause if there is none. */
export async function requestCosignature(ledger: Ledger, cosigner: Cosigner): Promise<string> {
  const { key, timeoutMs = TIMEOUT_MS } = cosigner;
  const url = new URL(cosigner.url);
  url.pathname = url.pathname.replace(/(\/add-checkpoint)?\/?$/, '/add-checkpoint');
  for (let attempt = 1, old = 0; ; attempt++) {
    const { note, checkpoint, proof } = ledger.read(() => {
      const tip = ledger.tip();
      const { size } = tip.checkpoint;
      // A ledger that went back still asks, so that the witness learns of it.
      return { ...tip, proof: old > size ? [] : proveExtension(ledger, old, size) };
    });
    const lines = proof.map((hash) => `${toBase64(fromHex(hash))}\n`).join('');
    const answer = await post(url, 'text/plain; charset=utf-8', `old ${old}\n${lines}\n${note}`, timeoutMs);
    const seen = answer.status === 409 && /^\d{1,15}\n$/.exec(answer.body.toString());
    if (seen && attempt < ATTEMPTS) {
      old = Number(seen[0]);
    } else if (answer.status === 404 || answer.status === 403) {
      const own = formatVerifierKey(noteKey(checkpoint.origin, ledger.signer.publicKey));
      throw new Error(`it does not know this log's key (HTTP ${answer.status}); give its operator ${own}`);
    } else if (answer.status === 422 || old > checkpoint.size) {
      throw new Error(`the ledger does not extend the ${old} events that it saw before`);
    } else {
      return keep(ledger, note, accepted(answer).toString(), key);
    }
  }
}

/** That the tree of `size` leaves begins with the one of `old`. Call it inside a transaction. */
export function proveExtension(ledger: Ledger, old: number, size: number): string[] {
  return old === 0 ? [] : proveConsistency(old, size, (level, index) => readNode(ledger, level, index));
}

function keep(ledger: Ledger, note: string, lines: string, key: NoteKey): string {
  try {
    return keepCosignature(ledger, note, lines, key);
  } catch (cause) {
    throw new Error(`no cosignature by ${key.name} was kept: ${messageOf(cause)}`, { cause });
  }
}
