// Decisions by their verdict. It reads no payload, so a batch can afford to keep it up to date.
import type { Index } from '../ledger/indexes.ts';
import { OF_KIND } from '../ledger/schema.ts';

const STEPS = [
  `INSERT INTO credit_verdicts SELECT leaf, extensions ->> 'verdict' FROM events
   WHERE ${OF_KIND} AND leaf >= ?2 AND leaf < ?3 AND type = 'credit.decision'`,
  `INSERT INTO credit_counts SELECT verdict, count(*) FROM credit_verdicts
   WHERE leaf >= ?2 AND leaf < ?3 GROUP BY +verdict ON CONFLICT DO UPDATE SET count = count + excluded.count`,
];

export const verdictsIndex: Index = {
  name: 'verdicts',
  version: 1,
  kind: 'credit',
  isAudited: true,
  tables: {
    credit_verdicts: '(leaf INTEGER PRIMARY KEY, verdict TEXT)',
    credit_counts: '(verdict TEXT PRIMARY KEY, count INTEGER)',
  },
  lookups: 'CREATE INDEX credit_verdicts_by_name ON credit_verdicts (verdict)',
  add(ledger, from, to) {
    for (const step of STEPS) ledger.sql(step).run('credit', from, to);
  },
  // A verdict outlives erasure.
  forget: () => undefined,
};
