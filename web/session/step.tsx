import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { isObject } from '../../src/json.ts';
import { flagsOf, isSeal, type Recorded, tokensIn } from '../../src/record/replay/recorded.ts';
import { eventsOf, type Step, troubleIn } from '../../src/record/replay/steps.ts';
import { clock, count, duration, oneLine } from '../text/format.ts';
import { Folded, Text } from '../text/text.tsx';
import { Content } from './content.tsx';
import { TYPES } from './vocabulary.ts';

/** By position, what the verifier has to say of an event. */
export type Marks = ReadonlyMap<number, { tone: 'red' | 'amber'; text: string }>;

interface Props {
  step: Step;
  marks?: Marks;
  /** In a replay: it is the step that is being looked at. */
  isCurrent?: boolean;
}

const CHANGED = { tone: 'red', text: 'This text was changed after it was recorded.' } as const;

export function StepView({ step, marks, isCurrent }: Props): VNode {
  const [isRaw, setRaw] = useState(false);
  const { event, outcome } = step;
  const events = eventsOf(step);
  const marked = events.flatMap(
    ({ position, isChanged }) => marks?.get(position) ?? (isChanged ? CHANGED : []),
  );
  const trouble = troubleIn(step);
  const isNested = event.extensions.agent !== undefined;
  const unmade = outcome ? 'Not applied' : 'Not confirmed';

  return (
    <li
      class="step"
      tabIndex={-1}
      aria-current={isCurrent ? 'step' : undefined}
      data-position={event.position}
      data-type={TYPES.has(event.type) ? event.type : undefined}
      data-trouble={trouble}
      data-mark={marked[0]?.tone}
      data-nested={isNested || undefined}
    >
      <time>{event.time === undefined ? 'no time' : clock(event.time)}</time>
      <article>
        {marked.map(({ tone, text }) => (
          <p key={text} class={`mark ${tone}`}>
            {text}
          </p>
        ))}
        <header>
          <h4 class={isSilent(event) ? 'aside' : undefined}>{titleOf(event)}</h4>
          {event.actor !== undefined && event.actor !== TYPES.get(event.type)?.actor && (
            <span class="quiet small">by {oneLine(event.actor)}</span>
          )}
          <Badges step={step} />
          <button
            type="button"
            class="link raw"
            aria-expanded={isRaw}
            title="Show the raw record"
            onClick={() => setRaw(!isRaw)}
          >
            {outcome ? `events ${event.position}, ${outcome.position}` : `event ${event.position}`}
          </button>
        </header>
        {!isSeal(event) && (
          <Content event={event} editNote={outcome?.type === 'tool_result' ? undefined : unmade} />
        )}
        {outcome && <Outcome call={event} outcome={outcome} />}
        {isRaw &&
          events.map(({ position, raw }) => (
            <Text key={position} text={JSON.stringify(raw, null, 2)} lines={60} />
          ))}
      </article>
    </li>
  );
}

/** A response that only called tools is recorded for its tokens. */
function isSilent({ type, data }: Recorded): boolean {
  return type === 'model_output' && isObject(data) && Object.keys(data).length === 0;
}

function usageOf({ extensions: { model = 'Model', tokens } }: Recorded): string {
  const used = tokensIn(tokens);
  return `${oneLine(model)} ${used > 0 ? `used ${count(used, 'token')}` : 'answered without text'}`;
}

function titleOf(event: Recorded): string {
  const { type, actor, extensions } = event;
  if (type === 'tool_call' && extensions.tool !== undefined) return `Tool: ${oneLine(extensions.tool)}`;
  if (type === 'prompt' && actor === 'agent') return 'Task for a subagent';
  if (isSilent(event)) return usageOf(event);
  if (type === 'error' && extensions.gap) return 'Gap in the record';
  if (type === 'session_end' && isSeal(event)) return 'End of the record';
  return TYPES.get(type)?.title ?? `Event: ${oneLine(type)}`;
}

function Badges({ step }: { step: Step }): VNode {
  const { type, extensions } = step.event;
  const events = eventsOf(step);
  const trouble = troubleIn(step);
  return (
    <>
      {trouble === 'failed' && type !== 'error' && <span class="badge red">Failed</span>}
      {trouble === 'denied' && <span class="badge amber">Denied</span>}
      {type === 'tool_call' && extensions.call !== undefined && !step.outcome && (
        <span class="badge amber">No result recorded</span>
      )}
      <Folded items={events.flatMap(flagsOf)} limit={4} noun="flag">
        {(flags) =>
          flags.map((flag, i) => (
            <span key={i} class="badge amber">
              Guard: {[flag.type, flag.severity].map(oneLine).filter(Boolean).join(', ')}
            </span>
          ))
        }
      </Folded>
      {extensions.agent !== undefined && <span class="badge">Subagent {oneLine(extensions.agent)}</span>}
      {events.some((event) => event.extensions.late) && (
        <span class="badge">Signed later than it happened</span>
      )}
    </>
  );
}

function Outcome({ call, outcome }: { call: Recorded; outcome: Recorded }): VNode {
  const elapsed = (outcome.time ?? Number.NaN) - (call.time ?? Number.NaN);
  return (
    <div class="outcome">
      <span class="label">
        {outcome.type === 'tool_result' ? 'Result' : 'Error'}
        {elapsed > 0 && `, after ${duration(elapsed)}`}
      </span>
      <Content event={outcome} />
    </div>
  );
}
