// Finds the decisions that the team's server made. Those that machines made and synced are chains of their own.
import { sha256 } from '#crypto';
import { dataOf } from '../../ledger/events.ts';
import type { TeamIndex } from '../../ledger/postgres/indexes.ts';
import { SERVER } from '../../ledger/postgres/logs.ts';
import { OWN_PREFIX } from '../../ledger/streams.ts';
import { type Exhibit, type Facts, idOf } from '../record.ts';
import { DECISIONS } from '../streams.ts';

const ADD = `
  INSERT INTO decisions (stream, project, seq, name, verdict, loan)
  SELECT $1, $2, unnest($3::int[]), unnest($4::text[]), unnest($5::text[]), unnest($6::text[])`;

/** A loan's id may be too long for an index. */
export const loanHashOf = (id: string | number): string => sha256(String(id));

export const decisionsIndex: TeamIndex = {
  async add(transaction, runs) {
    const run = runs.find(({ stream }) => stream.name === OWN_PREFIX + DECISIONS);
    if (!run) return;
    const { stream, events } = run;
    const own = await transaction.query('SELECT FROM logs WHERE id = $1 AND owner = $2', stream.log, SERVER);
    if (own.length === 0) return;
    const loans = events.map((event) => (dataOf(event) as Exhibit).request.loan.loan_id);
    await transaction.query(
      ADD,
      ...[stream.id, stream.project, events.map(({ seq }) => seq)],
      events.map(({ seq, facts }) => idOf(seq, facts as Facts)),
      events.map(({ facts }) => facts.verdict),
      loans.map((id) => (id === undefined ? null : loanHashOf(id))),
    );
  },
  async revise(transaction, { id, name }, seqs) {
    if (name !== OWN_PREFIX + DECISIONS) return;
    await transaction.query('UPDATE decisions SET loan = NULL WHERE stream = $1 AND seq = ANY($2)', id, seqs);
  },
};
