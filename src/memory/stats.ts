// Counts of lessons, from the index alone.
import type { Ledger } from '../ledger/ledger.ts';
import { countLessons, type Filter, whereOf } from './lesson.ts';

const MOST_NAMES = 50;
const WEEK_MS = 7 * 86_400_000;

type Counts = { name: string; count: number }[];

export interface Stats {
  /** The current ones. All else but `states` counts only these. */
  lessons: number;
  lastWeek: number;
  projects: number;
  states: Counts;
  /** The commonest first. */
  agents: Counts;
  categories: Counts;
  tags: Counts;
}

export function statsOf(ledger: Ledger, filter: Filter): Stats {
  const [where, ...values] = whereOf(filter);
  // An index would lead to the rows in no order, which is several times slower than reading them all.
  const countBy = (name: string, join = '', condition = where): Counts =>
    ledger
      .sql<Counts[number]>(`
        SELECT ${name} AS name, count(*) AS count FROM (SELECT * FROM lessons NOT INDEXED WHERE ${condition}) ${join}
        WHERE name IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ${MOST_NAMES}`)
      .all(...values)
      .map((row) => ({ ...row }));
  const projects = ledger.sql<{ n: number }>(
    `SELECT count(DISTINCT project) AS n FROM lessons WHERE ${where}`,
  );
  return {
    lessons: countLessons(ledger, where, ...values),
    lastWeek: countLessons(
      ledger,
      `${where} AND created_at > ?`,
      ...values,
      new Date(Date.now() - WEEK_MS).toISOString(),
    ),
    projects: projects.get(...values)?.n ?? 0,
    states: countBy('state', '', whereOf(filter, 'true')[0]),
    agents: countBy('met.agent', 'JOIN lesson_agents AS met ON lesson = no AND wrote'),
    categories: countBy('category'),
    tags: countBy('value', ', json_each(tags)', `${where} AND tags != '[]'`),
  };
}
