// What the team has been told of each lesson, whether this machine shared it or received it.
import type { Index } from '../../ledger/indexes.ts';
import { eventsOfKind } from '../../ledger/own-streams.ts';
import type { Common, Facts } from '../events.ts';

export interface Share {
  /** The hash of the share's payload, which is the same on every machine. */
  id: string;
  /** The lesson's id on this machine. */
  lesson: string;
  project: string;
  /** Of the event that holds its text here. */
  leaf: number;
  told: 'current' | Facts['unshare']['state'];
  /** The first key of the machine that it came from. Null for a share made here. */
  author: string | null;
}

export const sharesIndex: Index = {
  name: 'shares',
  version: 1,
  kind: 'memory',
  isAudited: true,
  tables: {
    shares:
      '(id TEXT PRIMARY KEY, lesson TEXT, project TEXT, leaf INTEGER, told TEXT, author TEXT, is_own INTEGER)',
    shared_projects: '(id TEXT PRIMARY KEY)',
  },
  lookups: 'CREATE INDEX shares_by_lesson ON shares (lesson)',
  add(ledger, from, to) {
    const insert = ledger.sql("INSERT OR IGNORE INTO shares VALUES (?, ?, ?, ?, 'current', ?, ?)");
    for (const { type, leaf, payloadHash, extensions } of eventsOfKind(ledger, 'memory', from, to)) {
      const { project, lesson, share, state, supersedes, received, on } = JSON.parse(extensions) as Common &
        Facts['remember'] &
        Facts['unshare'] &
        Facts['sharing'];
      if (type === 'memory.share') insert.run(payloadHash, lesson, project, leaf, null, 1);
      if (type === 'memory.unshare') ledger.sql('UPDATE shares SET told = ? WHERE id = ?').run(state, share);
      if (type === 'memory.sharing')
        ledger.sql(on ? ADD_PROJECT : 'DELETE FROM shared_projects WHERE id = ?').run(project);
      if (received)
        insert.run(received.share, lesson, project, leaf, received.author, Number(received.own ?? 0));
      else if (type === 'memory.remember' && supersedes) ledger.sql(STAY_PRIVATE).run(lesson, supersedes);
    }
  },
  // It holds nothing from a payload.
  forget: () => undefined,
};

const ADD_PROJECT = 'INSERT OR IGNORE INTO shared_projects VALUES (?)';
/** What replaces a lesson that was kept back is kept back too. */
const STAY_PRIVATE = `
  INSERT OR IGNORE INTO shares SELECT ?1, ?1, project, leaf, told, NULL, 1 FROM (
    SELECT * FROM shares WHERE lesson = ?2 ORDER BY leaf DESC LIMIT 1) WHERE told = 'private'`;
