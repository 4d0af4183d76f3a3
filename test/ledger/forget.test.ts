import fc from 'fast-check';
import { expect, test } from 'vitest';
import { erasePayloads } from '../../src/ledger/erasure/erase.ts';
import { patternFor, payloadHolds } from '../../src/ledger/erasure/text-match.ts';
import { rebuild, refresh } from '../../src/ledger/indexes.ts';
import { Ledger } from '../../src/ledger/ledger.ts';
import { RECORD_INDEXES } from '../../src/record/indexes.ts';
import { wordsIndex } from '../../src/record/search/words-index.ts';
import { newUser } from '../support/shadow.ts';
import { appendTo, entry } from './support.ts';

const pick = (...values) => fc.constantFrom(...values);
const call = pick('c1', 'c2', 'c3');
const event = fc.oneof(
  fc
    .tuple(pick('/a', '/b'), pick('p1', 'p2'))
    .map(([folder, project]) => [{ project: folder }, { project }, 'session_start']),
  fc
    .tuple(call, pick('/a/x.js', '/b/y.js'), pick('one', 'two lines\nof it'))
    .map(([call, path, text]) => [{ edits: [{ path, new: text }] }, { call }, 'tool_call']),
  call.map((call) => [{ output: 'done' }, { call }, 'tool_result']),
  pick('red fox', 'blueFox 狐狸').map((text) => [{ text }, { tokens: { input: 3 } }, 'prompt']),
);

function contents(ledger) {
  const tables = RECORD_INDEXES.flatMap(({ tables }) => Object.entries(tables));
  return tables.map(([name, definition]) => {
    if (!definition.startsWith('USING')) return ledger.sql(`SELECT * FROM ${name}`).all();
    ledger.exec(
      `CREATE VIRTUAL TABLE IF NOT EXISTS temp.all_${name} USING fts5vocab(main, ${name}, instance)`,
    );
    return ledger.sql(`SELECT term, doc FROM all_${name}`).all();
  });
}

test('forgetting leaves each index of the record as a rebuild would', () => {
  expect(RECORD_INDEXES.filter(({ forget }) => !forget)).toEqual([]);
  const events = fc.array(fc.tuple(pick('s1', 's2', 's3'), event), { minLength: 15, maxLength: 40 });
  const property = fc.property(events, fc.array(fc.nat(20), { minLength: 3 }), (appended, leaves) => {
    const ledger = new Ledger(newUser().home);
    ledger.write((writer) => appended.map(([stream, parts]) => appendTo(writer, stream, entry(...parts))));
    erasePayloads(ledger, { leaves, indexes: RECORD_INDEXES });
    const forgotten = contents(ledger);
    rebuild(ledger, RECORD_INDEXES);
    expect(forgotten).toEqual(contents(ledger));
    ledger.close();
  });
  fc.assert(property, { seed: 7, numRuns: 30 });
});

test.each([60, 3000])(
  'erased %i at a time, no word is left in the search index, and the others are found',
  (step) => {
    const user = newUser();
    const ledger = new Ledger(user.home);
    const numbers = Array.from({ length: 3000 }, (_, i) => String(i).padStart(4, '0'));
    // The erased words lie in runs between words that stay.
    const words = (n) =>
      `w${n}kept ${[...'abcdefghi'.slice((n * n) % 7)].map((end) => `w${n}sécret${end}`).join(' ')}`.split(
        /(?<=kept) /,
      );
    ledger.write((writer) =>
      appendTo(writer, 's', ...numbers.flatMap((n) => words(n).map((text) => entry({ text })))),
    );
    refresh(ledger, [wordsIndex]);
    const leaves = numbers.map((_, i) => 2 * i + 1);
    while (leaves.length > 0)
      erasePayloads(ledger, { leaves: leaves.splice(0, step), indexes: [wordsIndex] });
    expect(user.stored().match(/cret/g)).toBeNull();
    const found = numbers.map((n) => wordsIndex.find(ledger, `"w${n}kept"`, 5));
    expect(found).toEqual(numbers.map((_, i) => [2 * i]));
    expect(ledger.sql('PRAGMA integrity_check').all()).toEqual([{ integrity_check: 'ok' }]);
  },
);

test('a large erasure rebuilds the indexes instead, and leaves no trace either', () => {
  const user = newUser();
  const ledger = new Ledger(user.home);
  const entries = Array.from({ length: 5000 }, (_, i) => entry({ text: i > 0 ? `quokka${i}` : 'walrus' }));
  ledger.write((writer) => appendTo(writer, 's', ...entries));
  erasePayloads(ledger, { leaves: [...entries.keys()].slice(1), indexes: RECORD_INDEXES });
  expect([user.stored().includes('quokka'), wordsIndex.find(ledger, 'walrus', 5)]).toEqual([false, [0]]);
});

test('a text is found however JSON spells it, at any depth', () => {
  const escaped = (json) =>
    json.replace(/[^ -~]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const text = fc.string({ unit: pick(...'nat"\\/\n\tÉé😀 .(*'), minLength: 1 });
  const property = fc.property(text, fc.nat(2), (sought, depth) => {
    let said = `x ${sought} y`;
    for (let level = 0; level < depth; level++) said = escaped(JSON.stringify({ said }));
    return payloadHolds(entry({ said }).payload, patternFor(sought));
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});

test.each([
  ['BLUE café', 'Blue Cafe\u0301', true],
  ['a\nb', 'a\r\nb', true],
  ['Ann Lee', 'paid to Ann\n    Lee', true],
  ['Ann Lee', 'Ann\u00a0Lee', true],
  ['Ann Lee', '{"name":"Ann\\tLee"}', true],
  ['Ann Lee', '\x1b[01;31m\x1b[KAnn\x1b[m\x1b[K Lee', true],
  ['Ann Lee', 'AnnLee', false],
  ['new', 'C:\\new', true],
  ['nat', 'Error\nat main', false],
  ['salt', 'pepper', false],
  ['a.c', 'abc', false],
])('%j in %j is %s', (sought, said, isFound) => {
  expect(payloadHolds(entry({ said }).payload, patternFor(sought))).toBe(isFound);
});

test.each([
  'ana.d%C3%ADaz%40example.com%20uk',
  'ana.d%c3%adaz@example.com%20uk',
  'ana.d%C3%ADaz%40example.com+uk',
])('a text is found in a URL as %s', (query) => {
  const payload = JSON.stringify({ data: { url: `https://crm.example/?q=${query}` }, salt: '' });
  expect(payloadHolds(payload, patternFor('Ana.Díaz@example.com UK'))).toBe(true);
});
