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

/** The lessons that have one basis, with their hashes one after another. */
type Group = [project: string, basis: string, rows: string, hashes: Uint8Array | null];
type Row = [no: number, own: number, isVague: number, terms: number];

/** The part of a lesson's quality that does not depend on its sources. */
const OWN_SCORE = `25 + 20 * min(1, bytes / 120.0) + 5 * (tags != '[]') + 10 * importance
  + 10 * EXISTS (SELECT 1 FROM lesson_agents AS met WHERE lesson = no AND wrote AND met.agent != lessons.agent)`;

/** Oldest first within a project. `skipped` leaves out that many of the first. */
export function assess(ledger: Ledger, checker: SourceChecker, filter: Filter, skipped = 0): Assessment[] {
  const [where, ...values] = whereOf(filter);
  const query = `
    SELECT project, basis, json_group_array(json_array(no, ${OWN_SCORE}, is_vague, length(hashes) / 4)),
      CAST(group_concat(hashes, '') AS BLOB)
    FROM lessons CROSS JOIN lesson_traits USING (leaf)
    WHERE no IN (SELECT no FROM lessons WHERE ${where} ORDER BY no LIMIT -1 OFFSET ?) GROUP BY 1, 2`;
  const groups = Array.from(
    ledger.rows<Group>(query, ...values, skipped),
    ([projectId, basis, rows, hashes]) =>
      Object.assign(JSON.parse(basis) as Basis, { projectId, rows, hashes }),
  );
  const assessed = checker.prepare(groups).flatMap((group) => {
    const sources = checker.check(group);
    const [staleReason, isSourced] = [whyStale(sources), sources.length > 0];
    const backing = sources.some(({ status }) => status === 'fresh') ? 30 : isSourced ? 20 : 0;
    const hashes = new Int32Array(group.hashes?.buffer ?? new ArrayBuffer(0));
    let end = 0;
    return (JSON.parse(group.rows) as Row[]).map(([no, own, isVague, terms]) => {
      end += terms;
      return {
        no,
        project: group.projectId,
        quality: Math.round((own + backing) / (staleReason ? 2 : 1)),
        staleReason,
        isSourced,
        isVague: isVague === 1,
        hashes: hashes.subarray(end - terms, end),
      };
    });
  });
  return assessed.sort((one, other) => one.no - other.no);
}
