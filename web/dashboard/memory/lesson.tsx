// A memory as every view shows it.
import type { ComponentChildren, VNode } from 'preact';
import { senderOf } from '../../../src/memory/sender.ts';
import type { CheckedSource } from '../../../src/memory/sources/source.ts';
import type { LessonView } from '../../../src/memory/view.ts';
import { oneLine } from '../../text/format.ts';
import { Text } from '../../text/text.tsx';
import { href, sessionHref } from '../shell/router.ts';
import { Empty } from '../ui/states.tsx';
import { Ago } from '../ui/time.tsx';
import { projectName, shortId } from '../ui/words.ts';
import './memory.css';

const LEVELS = { high: 'green', medium: '', low: 'amber' };

export const percent = (share: number): string => `${Math.round(100 * share)}%`;
export const lessonHref = (id: string): string => href(['memories', id]);

export function Lessons({
  lessons,
  hasConfidence,
}: {
  lessons: LessonView[];
  hasConfidence?: boolean;
}): VNode {
  return (
    <ul class="lessons">
      {lessons.map((lesson) => (
        <li key={lesson.id}>
          <Lesson lesson={lesson}>{hasConfidence && <ConfidenceBadge lesson={lesson} />}</Lesson>
        </li>
      ))}
    </ul>
  );
}

/** `children` lead its line of facts. */
export function Lesson({ lesson, children }: { lesson: LessonView; children?: ComponentChildren }): VNode {
  const { id, content, state, stale, category, tags, agent, project, createdAt, sources, from } = lesson;
  return (
    <div class="lesson">
      {state === 'forgotten' ? <p class="quiet">Its text was erased.</p> : <Text text={content} prose />}
      <Sources sources={sources} />
      <p class="marks small quiet">
        {children}
        {state !== 'current' && <span class="badge amber">{state}</span>}
        {stale && <span class="badge red">stale</span>}
        {category && <span class="badge">{oneLine(category)}</span>}
        {tags.length > 0 && <span>{oneLine(tags.map((tag) => `#${tag}`).join(' '))}</span>}
        <span>
          {oneLine(agent)}
          {project && ` in ${projectName(project)}`}, <Ago at={createdAt} />
        </span>
        {from && <span title={from.signer}>from {oneLine(senderOf(from))}</span>}
        <a href={lessonHref(id)} aria-label={`Open the memory ${shortId(id)}`}>
          Open
        </a>
      </p>
    </div>
  );
}

function ConfidenceBadge({ lesson: { confidence } }: { lesson: LessonView }): VNode {
  // Rounded up, a medium score could read as the least that is high.
  const score = Math.floor(Math.round(1000 * confidence.score) / 10) / 100;
  const signals = Object.entries(confidence.signals).map(([name, share]) => `${name} ${percent(share)}`);
  return (
    <span class={`badge ${LEVELS[confidence.level]}`} title={signals.join(', ')}>
      {confidence.level} confidence, {score.toFixed(2)}
    </span>
  );
}

/** A cited URL stays text: an agent chose it. */
export function Sources({ sources }: { sources: CheckedSource[] }): VNode {
  return (
    <p class="marks small quiet">
      {sources.map(({ ref, status }) => {
        const [, session, seq] = /^event:([^/]+)#(\d+)$/.exec(ref) ?? [];
        return (
          <span key={ref} class="cited">
            {session ? (
              <a href={sessionHref(session, { seq: Number(seq) })}>{`event ${seq} of ${shortId(session)}`}</a>
            ) : (
              <code>{oneLine(ref)}</code>
            )}{' '}
            <span class={{ fresh: 'green', unchecked: '', changed: 'red', gone: 'red' }[status]}>
              {status === 'fresh' ? 'unchanged' : status}
            </span>
          </span>
        );
      })}
    </p>
  );
}

export function NoMemories(): VNode {
  return (
    <Empty title="No memories yet" command={'shadow remember "Round once, at the end" --source README.md'}>
      What one agent learns here, every other is told.
    </Empty>
  );
}
