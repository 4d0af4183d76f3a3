// Where each run stands. It is made from extensions alone, so erasure never lets a row be sent again.
import type { Index } from '../../ledger/indexes.ts';
import { eventsOfKind } from '../../ledger/own-streams.ts';

/**
 * - `stopped`: a dry run reached the commit.
 * - `escalated`: it could not go on, and had submitted nothing.
 * - `uncertain`: it began a commit, and the outcome was not seen.
 */
export type Status = 'done' | 'stopped' | 'escalated' | 'uncertain';

/** The first two are of a run that has not ended, perhaps because it was killed. */
export type State = 'started' | 'committing' | Status;

/** All are keyed hashes. `shape` stands for the names of the parameters that were given. */
export interface JobRow {
  job: string;
  shape: string;
  row: string;
}

export interface RunEntry {
  id: string;
  leaf: number;
  agent: string;
  at: string;
  pid: number;
  state: State;
}

const BEGIN = 'INSERT INTO teach_runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)';

export const runsIndex: Index = {
  name: 'teach',
  version: 1,
  kind: 'teach',
  tables: {
    teach_runs: `(leaf INTEGER PRIMARY KEY, id TEXT UNIQUE, agent TEXT, at TEXT, pid INTEGER, state TEXT,
      job TEXT, shape TEXT, row TEXT)`,
  },
  lookups: 'CREATE INDEX teach_by_row ON teach_runs (job, row)',
  isAudited: true,
  add(ledger, from, to) {
    for (const { leaf, type, at, extensions } of eventsOfKind(ledger, 'teach', from, to)) {
      const { run, agent, pid, state, job = null, shape = null, row = null } = JSON.parse(extensions);
      if (type === 'teach.run') ledger.sql(BEGIN).run(leaf, run, agent, at, pid, 'started', job, shape, row);
      else if (state) ledger.sql('UPDATE teach_runs SET state = ? WHERE id = ?').run(state, run);
    }
  },
  forget: () => undefined,
};
