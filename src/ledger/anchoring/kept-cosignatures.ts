// Cosigned checkpoints, kept for later exports. As events, each would need cosigning in its turn.
import { sha256 } from '#crypto';
import { parseCheckpoint } from '../../evidence/checkpoint.ts';
import { formatVerifierKey, keyOf, type NoteKey, openNote, splitNote } from '../../evidence/note.ts';
import { listCursors, writeCursor } from '../cursors.ts';
import type { Ledger } from '../ledger.ts';

const WITNESSES = 'cosigner';

/** In the order of their sizes. */
function cursorOf(witness: string, size: number): string {
  return `cosigned/${witness}/${String(size).padStart(16, '0')}`;
}

/** Throws unless `key` made one of `lines`, and keeps only that. Returns its time. */
export function keepCosignature(ledger: Ledger, note: string, lines: string, key: NoteKey): string {
  const own = lines
    .split(/(?<=\n)/)
    .filter((line) => splitNote(`\n\n${line}`).signatures.some((signature) => keyOf(signature, [key])));
  const cosigned = note + (own[0] ?? '');
  const { time = 0 } = openNote(cosigned, [key]).signers[0] ?? {};
  const witness = sha256(formatVerifierKey(key)).slice(0, 16);
  ledger.locked(() => {
    const { origin, size } = parseCheckpoint(note);
    // A restore came between, and its tree may not hold this one.
    if (origin !== ledger.tip().checkpoint.origin) return;
    writeCursor(ledger, `${WITNESSES}/${witness}`, '');
    // The first of a size has the earliest time.
    ledger.sql('INSERT OR IGNORE INTO cursors VALUES (?, ?)').run(cursorOf(witness, size), cosigned);
  });
  return new Date(1000 * time).toJSON();
}

/** From each witness, the first checkpoint that covers the leaf. */
export function cosignedAfter(ledger: Ledger, leaf: number): string[] {
  const first = ledger.sql<{ value: string }>(
    'SELECT value FROM cursors WHERE name > ? AND name <= ? ORDER BY name LIMIT 1',
  );
  return listCursors(ledger, WITNESSES).flatMap(
    (witness) => first.get(cursorOf(witness, leaf), cursorOf(witness, Number.MAX_SAFE_INTEGER))?.value ?? [],
  );
}
