// Scores lessons from the indexes, without reading their text.
import type { Ledger } from '../ledger/ledger.ts';
import { type Filter, whereOf } from './lesson.ts';
import { type Basis, type SourceChecker, whyStale } from './sources/check.ts';

export interface Assessment {
  no: number;
  project: string;
  /** From 0 to 100: whether it says enough, and whether anything stands behind it. */
  quality: number;
  staleReason: string | null;
  isSourced: boolean;
  isVague: boolean;
  /** Of its terms (duplicates.ts). */
  hashes: Int32Array;
}

type Row = [
  no: number,
  project: string,
  importance: number,
  isTagged: number,
  isCorroborated: number,
  bytes: number,
  isVague: number,
  basis: string,
  hashes: Uint8Array | null,
];

/** Oldest first within a project. `skipped` leaves out that many of the first. */
export function* assess(
  ledger: Ledger,
  checker: SourceChecker,
  filter: Filter,
  skipped = 0,
): Generator<Assessment> {
  const [where, ...values] = whereOf(filter);
  const chosen = `
    FROM lessons CROSS JOIN lesson_traits USING (leaf)
    WHERE no IN (SELECT no FROM lessons WHERE ${where} ORDER BY no LIMIT -1 OFFSET ?)`;
  const citingCommits = `SELECT DISTINCT project, basis ${chosen} AND instr(basis, '"kind":"commit"')`;
  checker.prepare(
    Array.from(ledger.rows<[string, string]>(citingCommits, ...values, skipped), (row) => basisOf(...row)),
  );

  const query = `
    SELECT no, project, importance, tags != '[]',
      EXISTS (SELECT 1 FROM lesson_agents AS met WHERE lesson = no AND wrote AND met.agent != lessons.agent),
      bytes, is_vague, basis, hashes ${chosen} ORDER BY no`;
  for (const row of ledger.rows<Row>(query, ...values, skipped)) {
    const [no, project, importance, isTagged, isCorroborated, bytes, isVague, basis, hashes] = row;
    const sources = checker.check(basisOf(project, basis));
    const [staleReason, isSourced] = [whyStale(sources), sources.length > 0];
    const backing = sources.some(({ status }) => status === 'fresh') ? 30 : isSourced ? 20 : 0;
    const detail = 20 * Math.min(1, bytes / 120);
    const score = 25 + backing + detail + 5 * isTagged + 10 * importance + 10 * isCorroborated;
    yield {
      no,
      project,
      quality: Math.round(staleReason ? score / 2 : score),
      staleReason,
      isSourced,
      isVague: isVague === 1,
      hashes: hashes ? new Int32Array(hashes.buffer) : new Int32Array(),
    };
  }
}

function basisOf(projectId: string, basis: string): Basis {
  return Object.assign(JSON.parse(basis), { projectId });
}
