// What witnesses' lines under a checkpoint add (c2sp.org/tlog-cosignature).
import { messageOf } from '../error.ts';
import type { AnchorResult } from './anchors.ts';
import { keyOf, type NoteKey, openNote, splitNote } from './note.ts';
import type { PublicKey } from './public-key.ts';

/** One result for each line that is not the log's own. A key among `interested` cannot vouch for itself. */
export function checkCosignatures(
  note: string,
  trusted: readonly NoteKey[],
  interested: readonly PublicKey[],
): AnchorResult[] {
  const lines = splitNote(note).signatures.filter(({ name }) => !note.startsWith(`${name}\n`));
  return lines.map((line) => {
    const about = { kind: 'cosignature', witness: line.name };
    try {
      const key = keyOf(line, trusted);
      if (!key) throw new Error(`you gave no key to trust for the witness ${line.name}`);
      const { time = 0 } = openNote(note, [key]).signers[0] ?? {};
      // Null past the year 275,760.
      const anchoredAt = new Date(1000 * time).toJSON();
      if (time === 0 || !anchoredAt) throw new Error(`${key.name} gave no time`);
      if (interested.includes(key.publicKey)) return { ...about, ok: true };
      return { ...about, ok: true, trustLevel: 'TIME_ANCHORED', covers: 'events', anchoredAt };
    } catch (error) {
      return { ...about, ok: false, reason: messageOf(error) };
    }
  });
}
