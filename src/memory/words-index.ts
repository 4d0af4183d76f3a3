// The terms of every current lesson. It follows the lessons index, so bring that up to date first.
import { scrubSeparators } from '../ledger/erasure/term-separators.ts';
import { dataOf } from '../ledger/events.ts';
import type { Index } from '../ledger/indexes.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { eventsOfKind } from '../ledger/own-streams.ts';
import type { Facts } from './events.ts';
import type { Written } from './lesson.ts';
import { stemsOf } from './terms.ts';

export const wordsIndex: Index = {
  name: 'lesson_words',
  version: 5,
  kind: 'memory',
  isAudited: false,
  tables: {
    lesson_words: "USING fts5(terms, detail=none, columnsize=0, tokenize='ascii')",
    lesson_terms: 'USING fts5vocab(lesson_words, row)',
  },
  lookups: "INSERT INTO lesson_words (lesson_words, rank) VALUES ('secure-delete', 1)",
  add(ledger, from, to) {
    // Not as one INSERT … SELECT, before which FTS5 writes out all that it has gathered.
    const current = ledger.sql<{ no: number }>("SELECT no FROM lessons WHERE id = ? AND state = 'current'");
    const insert = ledger.sql('INSERT INTO lesson_words (rowid, terms) VALUES (?, ?)');
    for (const event of eventsOfKind(ledger, 'memory', from, to)) {
      const { lesson, supersedes } = JSON.parse(event.extensions) as Facts['remember'];
      if (event.type === 'memory.retract') remove(ledger, lesson);
      if (event.type !== 'memory.remember') continue;
      if (supersedes) remove(ledger, supersedes);
      const [row, written] = [current.get(lesson), dataOf(event) as Written | null];
      if (row && written) insert.run(row.no, termsFor(written));
    }
  },
  forget(ledger, erased) {
    const lessons = erased.filter(({ type }) => type === 'memory.remember');
    for (const { extensions } of lessons) remove(ledger, JSON.parse(extensions).lesson);
    scrubSeparators(
      ledger,
      'lesson_words',
      lessons.map((event) => termsFor(dataOf(event) as Written)),
    );
  },
};

function termsFor({ content, category, tags, sources }: Written): string {
  const files = sources.filter(({ kind }) => kind === 'file').map(({ ref }) => ref);
  return stemsOf([content, category, ...tags, ...files].join('\n')).join(' ');
}

function remove(ledger: Ledger, id: string): void {
  ledger.sql('DELETE FROM lesson_words WHERE rowid = (SELECT no FROM lessons WHERE id = ?)').run(id);
}
