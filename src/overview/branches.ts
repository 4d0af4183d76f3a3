// The work that was recorded on each Git branch of a project. A session counts on the branch where it began.
// Call `refresh` with the sessions, lessons and board indexes first.
import { existsSync } from 'node:fs';
import { landedOf } from '../board/index.ts';
import { tryGit } from '../git.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { type SessionLine, sessionLine } from './sessions.ts';

const MOST_BRANCHES = 30;
const MOST_SESSIONS = 3;

export interface Branch {
  /** Null for the sessions that recorded none. */
  name: string | null;
  /** As Git has it now. `merged`: the main branch holds all of it. Null where the repository cannot tell. */
  state: 'merged' | 'unmerged' | 'absent' | null;
  isCheckedOut: boolean;
  sessions: number;
  failedCalls: number;
  lessons: number;
  receipts: number;
  lastEventAt: string;
  latest: SessionLine[];
}

type Row = Omit<Branch, 'state' | 'isCheckedOut' | 'latest'> & { ids: string; total: number };

export function branchesOf(
  ledger: Ledger,
  project: { id: string; folder: string },
): { total: number; branches: Branch[] } {
  const rows = ledger
    .sql<Row>(`
      WITH taught AS (SELECT session, count(*) AS lessons FROM lessons WHERE project = ?1 AND state = 'current' GROUP BY 1),
        proved AS (SELECT session, count(*) AS receipts FROM board_receipts GROUP BY 1),
        begun AS (
          SELECT session, max(text ->> '$.data.branch') AS name, sum(failed_calls) AS failed, max(last_at) AS last
          FROM session_streams CROSS JOIN events USING (stream) LEFT JOIN payloads USING (leaf)
          WHERE project_id = ?1 AND seq = 0 GROUP BY session)
      SELECT name, count(*) AS sessions, total(failed) AS failedCalls, total(lessons) AS lessons,
        total(receipts) AS receipts, max(last) AS lastEventAt, json_group_array(session ORDER BY last DESC) AS ids,
        count(*) OVER () AS total
      FROM begun LEFT JOIN taught USING (session) LEFT JOIN proved USING (session)
      GROUP BY name ORDER BY name IS NULL, lastEventAt DESC LIMIT ${MOST_BRANCHES}`)
    .all(project.id);

  const heads = headsIn(project.folder);
  const tips = rows.flatMap(({ name }) => heads?.get(name ?? '')?.tip ?? []);
  const landed = landedOf(project.folder, tips);
  const branches = rows.map(({ ids, total: _, ...row }): Branch => {
    const head = heads?.get(row.name ?? '');
    const isLanded = head && landed.get(head.tip);
    const known = isLanded === undefined ? null : isLanded ? 'merged' : 'unmerged';
    return {
      ...row,
      state: heads && row.name && !head ? 'absent' : known,
      isCheckedOut: head?.isCheckedOut ?? false,
      latest: (JSON.parse(ids) as string[])
        .slice(0, MOST_SESSIONS)
        .flatMap((id) => sessionLine(ledger, id) ?? []),
    };
  });
  return { total: rows[0]?.total ?? 0, branches };
}

/** Undefined if there is no repository there now. */
function headsIn(folder: string): Map<string, { tip: string; isCheckedOut: boolean }> | undefined {
  const format = '--format=%(refname:lstrip=2)%09%(objectname)%09%(HEAD)';
  const listed = existsSync(folder) ? tryGit(folder, ['for-each-ref', format, 'refs/heads']) : undefined;
  if (listed === undefined) return undefined;
  const lines = listed
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split('\t'));
  return new Map(lines.map(([name = '', tip = '', mark]) => [name, { tip, isCheckedOut: mark === '*' }]));
}
