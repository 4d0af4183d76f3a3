// Which of the machines' events are shares, in the order of their commits.
import type { TeamIndex } from '../../ledger/postgres/indexes.ts';

const PREFIX = 'shadow/shared/';
/** Held until the commit, so a reader who has seen a row has been able to see all before it. */
const LOCK = "SELECT pg_advisory_xact_lock(hashtextextended('shadow shares', 0))";

export const sharesIndex: TeamIndex = {
  async add(transaction, runs) {
    for (const { stream, events } of runs.filter(({ stream }) => stream.name.startsWith(PREFIX))) {
      const project = stream.name.slice(PREFIX.length);
      const [owner] = await transaction.query<{ projects: string[] | null }>(
        'SELECT projects FROM logs JOIN tokens ON tokens.id = owner WHERE logs.id = $1',
        stream.log,
      );
      if (owner?.projects && !owner.projects.includes(project)) continue;
      const told = events.filter(
        ({ seq, type, facts }) =>
          seq >= stream.repeated && /^memory\.(un)?share$/.test(type) && facts.project === project,
      );
      await transaction.query(LOCK);
      await transaction.query(
        'INSERT INTO shares (stream, project, seq) SELECT $1, $2, unnest($3::int[])',
        ...[stream.id, project, told.map(({ seq }) => seq)],
      );
    }
  },
  async revise(transaction, { id, name }, seqs) {
    if (!name.startsWith(PREFIX)) return;
    await transaction.query(LOCK);
    await transaction.query(
      `INSERT INTO shares (stream, project, seq)
       SELECT DISTINCT stream, project, seq FROM shares WHERE stream = $1 AND seq = ANY($2) ORDER BY seq`,
      ...[id, seqs],
    );
  },
};
