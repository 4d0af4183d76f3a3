// What a report needs to know of each lesson's text, so that it need not read and stem them all.
import { dataOf } from '../ledger/events.ts';
import type { Index } from '../ledger/indexes.ts';
import { eventsOfKind } from '../ledger/own-streams.ts';
import { hashesOf } from './duplicates.ts';
import type { Written } from './lesson.ts';
import { stemsOf } from './terms.ts';

/** A lesson with fewer than two other terms says nothing that could be acted on. */
const FILLER = `always bad best better bug careful clean code done everything fix good important improve issue keep later
  make more need nice note problem project quality remember something stuff sure thing tidy todo try up update
  use well work`;
let filler: Set<string> | undefined;

export const traitsIndex: Index = {
  name: 'lesson_traits',
  version: 4,
  kind: 'memory',
  isAudited: true,
  // `basis` is the folder and the sources, as JSON.
  tables: {
    lesson_traits: '(leaf INTEGER PRIMARY KEY, bytes INTEGER, is_vague INTEGER, basis TEXT, hashes BLOB)',
  },
  add(ledger, from, to) {
    const insert = ledger.sql('INSERT INTO lesson_traits VALUES (?, ?, ?, ?, ?)');
    for (const event of eventsOfKind(ledger, 'memory', from, to)) {
      if (event.type !== 'memory.remember' || event.payload === null) continue;
      const { content, folder, sources } = dataOf(event) as Written;
      const terms = [...new Set(stemsOf(content.replace(/^\[[^\]]*\]/, '')))];
      const basis = JSON.stringify({ folder, sources });
      const hashes = new Uint8Array(hashesOf(terms).buffer);
      insert.run(event.leaf, Buffer.byteLength(content), Number(isVague(terms)), basis, hashes);
    }
  },
  forget(ledger, erased) {
    const lessons = erased.filter(({ type }) => type === 'memory.remember');
    for (const { leaf } of lessons) ledger.sql('DELETE FROM lesson_traits WHERE leaf = ?').run(leaf);
  },
};

function isVague(terms: string[]): boolean {
  filler ??= new Set(stemsOf(FILLER));
  return terms.filter((term) => !filler?.has(term)).length < 2;
}
