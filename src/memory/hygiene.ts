// What is wrong with a project's lessons, and the command that puts each right.
import type { Ledger } from '../ledger/ledger.ts';
import { Duplicates } from './duplicates.ts';
import { type Filter, type Lesson, selectLessons, shortId, whereOf } from './lesson.ts';
import { opening } from './line.ts';
import { qualityOf } from './quality.ts';
import { type Basis, type SourceChecker, whyStale } from './sources/check.ts';

export const FAULTS = ['stale', 'duplicate', 'vague', 'unsourced'] as const;
type Kind = (typeof FAULTS)[number];

export interface Finding {
  kind: Kind;
  id: string;
  /** The start of the lesson. */
  content: string;
  detail: string;
  fix: string;
}

/** A lesson's `no`, with why it is stale, or the `no` of the older one that it repeats. */
type Fault = [no: number, cause?: string | number];

export interface Health {
  lessons: number;
  /** From 0 to 100. */
  meanQuality: number;
  /** The share with a source. */
  sourceCoverage: number;
  faults: Record<Kind, Fault[]>;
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

/** Reads no lesson's text. `skipped` leaves out that many of the oldest. */
export function examine(ledger: Ledger, checker: SourceChecker, filter: Filter, skipped = 0): Health {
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
  const faults: Health['faults'] = { stale: [], duplicate: [], vague: [], unsourced: [] };
  const duplicates = new Duplicates();
  let [lessons, quality] = [0, 0];
  for (const row of ledger.rows<Row>(query, ...values, skipped)) {
    const [no, project, importance, isTagged, isCorroborated, bytes, isVague, basis, hashes] = row;
    const sources = checker.check(basisOf(project, basis));
    const staleReason = whyStale(sources);
    const twin = hashes && duplicates.add(no, project, new Int32Array(hashes.buffer));
    if (staleReason) faults.stale.push([no, staleReason]);
    if (twin) faults.duplicate.push([no, twin]);
    if (isVague) faults.vague.push([no]);
    if (sources.length === 0) faults.unsourced.push([no]);
    lessons++;
    quality += qualityOf({
      bytes,
      sources,
      importance,
      isTagged,
      isCorroborated,
      stale: staleReason !== null,
    });
  }
  const mean = (total: number): number => total / Math.max(1, lessons);
  return {
    lessons,
    meanQuality: Math.round(mean(quality)),
    sourceCoverage: Math.round(100 * mean(lessons - faults.unsourced.length)) / 100,
    faults,
  };
}

function basisOf(projectId: string, basis: string): Basis {
  return Object.assign(JSON.parse(basis), { projectId });
}

export function findingsOf(ledger: Ledger, kind: Kind, faults: Fault[]): Finding[] {
  const lessonAt = (no: number): Lesson => [...selectLessons(ledger, 'no = ?', no)][0] as Lesson;
  const explain = (id: string, cause: Fault[1]): [detail: string, fix: string] => {
    if (kind === 'stale')
      return [String(cause), `shadow remember "WHAT HOLDS NOW" --source FILE --supersedes ${id}`];
    if (kind === 'vague') return ['it names nothing that could be acted on', `shadow memory retract ${id}`];
    if (kind === 'unsourced')
      return ['nothing can show when it stops being true', `shadow memory cite ${id} FILE`];
    const twin = shortId(lessonAt(Number(cause)).id);
    return [`it says much the same as the older ${twin}`, `shadow memory retract ${twin}`];
  };
  return faults.map(([no, cause]) => {
    const { id, content } = lessonAt(no);
    const [detail, fix] = explain(shortId(id), cause);
    return { kind, id, content: opening(content, 120), detail, fix };
  });
}
