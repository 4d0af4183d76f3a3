// Which nonces each subject has used, in any session and by any process.
import { type Index, refreshIn } from '../../ledger/indexes.ts';
import type { Writer } from '../../ledger/writer.ts';

/** Only a caller's own nonce needs a look, so agents that bring none never pay for this index. */
export const noncesIndex: Index = {
  name: 'nonces',
  version: 1,
  isAudited: true,
  tables: { nonces: '(id BLOB PRIMARY KEY) WITHOUT ROWID' },
  add(ledger, from, to) {
    ledger
      .sql(`
        INSERT OR IGNORE INTO nonces
        SELECT unhex((extensions ->> 'subject') || (extensions ->> 'nonce')) FROM events
        WHERE leaf >= ? AND leaf < ? AND instr(extensions, '"nonce":')`)
      .run(from, to);
  },
  // It is made from extensions alone, so an erased event's nonce stays used.
  forget: () => undefined,
};

/** For each transaction, the nonces that it has taken and the index therefore lacks. */
const taken = new WeakMap<Writer, Set<string>>();

/** False for a replay. `id` is the subject's keyed hash and then the nonce. Append the event in the same transaction. */
export function takeNonce(writer: Writer, id: string): boolean {
  let own = taken.get(writer);
  if (!own) {
    refreshIn(writer, noncesIndex);
    own = new Set();
    taken.set(writer, own);
  }
  if (own.has(id) || writer.ledger.sql('SELECT 1 FROM nonces WHERE id = unhex(?)').get(id)) return false;
  own.add(id);
  return true;
}
