// Tries recall on some queries. Only expected ids can tell a right hit from a wrong one.
import type { Ledger } from '../ledger/ledger.ts';
import { round } from './confidence.ts';
import { type Filter, findLesson } from './lesson.ts';
import { recall } from './recall.ts';
import type { SourceChecker } from './sources/check.ts';

export const STOCK_TRIALS: Trial[] = [
  'current blocker and next step',
  'mistake to avoid, never repeat',
  'command to build and test',
  'decision about the design',
  'release and deploy',
  'bug and its fix',
].map((query) => ({ query }));

export interface Trial {
  query: string;
  /** Ids, or unique prefixes. */
  expected?: string[];
}

export interface Evaluation {
  limit: number;
  queries: { query: string; hits: string[]; recall: number | null; reciprocalRank: number | null }[];
  /** The share of queries with any hit, and of hits with a source. */
  answered: number;
  sourced: number;
  /** Over the queries with expected ids. Null if there are none. */
  recall: number | null;
  mrr: number | null;
}

export function evaluate(
  ledger: Ledger,
  checker: SourceChecker,
  trials: Trial[],
  search: Filter & { limit: number },
): Evaluation {
  const sourced: number[] = [];
  const queries = trials.map(({ query, expected = [] }) => {
    const found = recall(ledger, checker, { ...search, query });
    sourced.push(...found.map(({ sources }) => Number(sources.length > 0)));
    const hits = found.map(({ id }) => id);
    const ranks = [...new Set(expected.map((id) => findLesson(ledger, id).id))].map(
      (id) => hits.indexOf(id) + 1,
    );
    const reciprocalRank = ranks.length > 0 ? round(1 / Math.min(...ranks.filter(Boolean))) : null;
    return { query, hits, recall: meanOf(ranks.map(Math.sign)), reciprocalRank };
  });
  return {
    limit: search.limit,
    queries,
    answered: meanOf(queries.map(({ hits }) => Math.sign(hits.length))) ?? 0,
    sourced: meanOf(sourced) ?? 0,
    recall: meanOf(queries.flatMap(({ recall }) => recall ?? [])),
    mrr: meanOf(queries.flatMap(({ reciprocalRank }) => reciprocalRank ?? [])),
  };
}

function meanOf(values: number[]): number | null {
  return values.length > 0 ? round(values.reduce((sum, value) => sum + value, 0) / values.length) : null;
}
