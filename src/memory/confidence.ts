// How far a lesson can be trusted: five signals, each from 0 to 1. It is shown, and never sorts a search.
import type { Lesson } from './lesson.ts';

const WEIGHTS = { relevance: 0.3, importance: 0.25, recency: 0.2, usage: 0.15, corroboration: 0.1 };
/** The number of recalls at which usage counts in full. */
const FULL_USAGE = 20;
const HALF_LIFE_MS = 30 * 86_400_000;
/** What is left of the score once a source has changed. Such a lesson is never `high`. */
const STALE = 0.5;

export interface Confidence {
  score: number;
  level: 'high' | 'medium' | 'low';
  signals: Record<keyof typeof WEIGHTS, number>;
}

export function confidenceOf(lesson: Lesson, relevance: number, isStale: boolean): Confidence {
  const signals = {
    relevance: round(relevance),
    importance: lesson.importance,
    recency: round(recencyOf(lesson.createdAt)),
    usage: round(Math.min(1, Math.log1p(lesson.uses) / Math.log1p(FULL_USAGE))),
    corroboration: Math.min(1, lesson.corroboratedBy.length / 2),
  };
  const names = Object.keys(WEIGHTS) as (keyof typeof WEIGHTS)[];
  const score = round(
    names.reduce((sum, name) => sum + WEIGHTS[name] * signals[name], 0) * (isStale ? STALE : 1),
  );
  return { score, level: score >= 0.66 ? 'high' : score >= 0.33 ? 'medium' : 'low', signals };
}

export function recencyOf(createdAt: string): number {
  return Math.min(1, 0.5 ** ((Date.now() - Date.parse(createdAt)) / HALF_LIFE_MS));
}

export const round = (value: number): number => Math.round(value * 1000) / 1000;
