// Ranks lessons for a query, with the statistics of the projects searched.
import type { Ledger } from '../ledger/ledger.ts';
import { candidatesFor } from './candidates.ts';
import { recencyOf } from './confidence.ts';
import { type Filter, NEWEST_FIRST, whereOf } from './lesson.ts';
import { match } from './score.ts';

/** Lessons written one after another tend to share a subject, so each gets this much of a neighbour's score. */
const NEIGHBOUR = 0.2;
/** The most that recency and importance each add to a score. */
const NUDGE = 0.03;

/** How many beyond the limit are scored in full. */
const POOL = 150;

export interface Ranked {
  no: number;
  score: number;
  /** The share of the query that the lesson holds, each term weighed by its rarity. */
  relevance: number;
}

/** Best first. It gives more than `limit` where there are more, for a caller that leaves some out. */
export function rank(ledger: Ledger, query: string, filter: Filter, limit: number): Ranked[] {
  const { weights, pool } = candidatesFor(ledger, query, filter, limit + POOL);
  const rows = ledger
    .sql<{ no: number; terms: string; createdAt: string; importance: number }>(`
      SELECT no, terms, created_at AS createdAt, importance
      FROM json_each(?) CROSS JOIN lessons ON no = value CROSS JOIN lesson_words ON lesson_words.rowid = no
      WHERE state = 'current'`)
    .all(JSON.stringify(pool))
    .map((row) => ({ ...row, words: row.terms.split(' ') }));

  const whole = sum(weights.values());
  const meanLength = sum(rows.map(({ words }) => words.length)) / rows.length;
  const matches = new Map(rows.map(({ no, words }) => [no, match(words, weights, meanLength)]));
  const scoreOf = (no: number): number => matches.get(no)?.score ?? 0;
  return rows
    .map(({ no, createdAt, importance }) => {
      const own = scoreOf(no);
      const context = NEIGHBOUR * (Math.min(own, scoreOf(no - 1)) + Math.min(own, scoreOf(no + 1)));
      const nudge = 1 + NUDGE * (recencyOf(createdAt) + importance);
      return { no, score: (own + context) * nudge, relevance: (matches.get(no)?.held ?? 0) / whole };
    })
    .sort((one, other) => other.score - one.score || other.no - one.no);
}

/** For a search with no words. Like `rank`, it gives more than `limit`. */
export function newest(ledger: Ledger, filter: Filter, limit: number): { no: number }[] {
  const [where, ...values] = whereOf(filter);
  return ledger
    .sql<{ no: number }>(`SELECT no FROM lessons WHERE ${where} ${NEWEST_FIRST} LIMIT ?`)
    .all(...values, limit + POOL);
}

const sum = (values: Iterable<number>): number => [...values].reduce((total, value) => total + value, 0);
