// Lessons as chat examples, for evals and fine-tuning.
import { basename } from 'node:path';
import type { Ledger } from '../ledger/ledger.ts';
import { type Filter, type Lesson, selectLessons } from './lesson.ts';
import { assess } from './quality.ts';
import type { SourceChecker } from './sources/check.ts';

const SYSTEM = 'You recall lessons about software projects, and cite their sources.';

export interface Example {
  messages: { role: 'system' | 'user' | 'assistant'; content: string }[];
  metadata: {
    memoryId: string;
    projectId: string;
    projectName: string;
    agentTool: string;
    category: string | null;
    importance: number;
    sources: string[];
    tags: string[];
    qualityScore: number;
  };
}

/** The current lessons, best first, but for the stale: those are counted. Only the first `limit` are read. */
export function trainPack(
  ledger: Ledger,
  checker: SourceChecker,
  filter: Filter,
  { minQuality = 0, limit }: { minQuality?: number; limit?: number },
): { total: number; stale: number; rows: Example[] } {
  const ranked: [no: number, quality: number][] = [];
  let stale = 0;
  for (const { no, quality, staleReason } of assess(ledger, checker, filter)) {
    if (staleReason) stale++;
    else if (quality >= minQuality) ranked.push([no, quality]);
  }
  const best = new Map(ranked.sort((one, other) => other[1] - one[1]).slice(0, limit));
  const lessons = selectLessons(
    ledger,
    'no IN (SELECT value FROM json_each(?)) ORDER BY no',
    JSON.stringify([...best.keys()]),
  );
  const rows = Array.from(lessons, (lesson) => exampleOf(lesson, best.get(lesson.no) ?? 0));
  rows.sort((one, other) => other.metadata.qualityScore - one.metadata.qualityScore);
  return { total: ranked.length, stale, rows };
}

function exampleOf(lesson: Lesson, qualityScore: number): Example {
  const { id: memoryId, projectId, agent: agentTool, category, importance, tags, content } = lesson;
  const projectName = basename(lesson.folder);
  const sources = lesson.sources.map(({ ref }) => ref);
  const subject = [category ?? [], tags].flat().join(', ');
  return {
    messages: [
      { role: 'system', content: SYSTEM },
      { role: 'user', content: `What was learned in ${projectName}${subject && ` about ${subject}`}?` },
      {
        role: 'assistant',
        content: sources.length > 0 ? `${content}\nSources: ${sources.join('; ')}` : content,
      },
    ],
    metadata: {
      memoryId,
      projectId,
      projectName,
      agentTool,
      category,
      importance,
      sources,
      tags,
      qualityScore,
    },
  };
}
