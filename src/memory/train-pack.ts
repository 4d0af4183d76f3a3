// Lessons as chat examples, for evals and fine-tuning.
import { basename } from 'node:path';
import type { Ledger } from '../ledger/ledger.ts';
import { type Filter, selectLessons, whereOf } from './lesson.ts';
import { qualityOf } from './quality.ts';
import type { SourceChecker } from './sources/check.ts';
import { type LessonView, viewOf } from './view.ts';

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

/** Every current lesson, best first, but for the stale: those are counted. */
export function trainPack(
  ledger: Ledger,
  checker: SourceChecker,
  filter: Filter,
): { rows: Example[]; stale: number } {
  const rows: Example[] = [];
  let stale = 0;
  for (const lesson of selectLessons(ledger, ...whereOf(filter))) {
    const view = viewOf(lesson, checker);
    if (view.stale) stale++;
    else rows.push(exampleOf(view));
  }
  return { rows: rows.sort((one, other) => other.metadata.qualityScore - one.metadata.qualityScore), stale };
}

function exampleOf(lesson: LessonView): Example {
  const { id: memoryId, projectId, agent: agentTool, category, importance, tags, content } = lesson;
  const projectName = basename(lesson.project);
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
      qualityScore: qualityOf({
        ...lesson,
        bytes: Buffer.byteLength(content),
        isTagged: tags.length > 0,
        isCorroborated: lesson.corroboratedBy.length > 0,
      }),
    },
  };
}
