// A machine's name is the server's word. Each stays with the first key that bore it here, so that the server cannot
// lend it to a key of its own.
import { readCursor, writeCursor } from '../../ledger/cursors.ts';
import type { Trusted } from '../../ledger/keys/trusted.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Statement } from '../../memory/index.ts';
import type { Opened } from './page.ts';

/** Call it within a write. A statement under another key's name is kept, without the name. */
export function pinNames(ledger: Ledger, { keys }: Trusted, { statements, notes }: Opened): Opened {
  const given = new Set(keys.map(({ name }) => plain(name ?? '')));
  const warnings: string[] = [];
  const named = statements.map((statement): Statement => {
    const { author, from } = statement;
    if (from.isTrusted) return statement;
    const name = plain(from.machine);
    const cursor = `authors/${ledger.digest(name)}`;
    if (!given.has(name) && !readCursor(ledger, cursor)) writeCursor(ledger, cursor, author);
    if (!given.has(name) && readCursor(ledger, cursor) === author) return statement;
    warnings.push(
      `the server calls a second key "${from.machine}", so its lessons show no name; if you know ${from.signer}, name it with \`shadow keys trust\``,
    );
    return { ...statement, from: { ...from, machine: '' } };
  });
  return { statements: named, notes: [...notes, ...warnings] };
}

function plain(name: string): string {
  return name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}
