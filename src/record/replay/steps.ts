// A session as it is read: in time order, with each tool call and its outcome as one step.
import { jumpCounter } from '../../evidence/clock.ts';
import type { Json } from '../../json.ts';
import { editsOf, flagsOf, isSeal, type Recorded } from './recorded.ts';

export interface Step {
  event: Recorded;
  /** The `tool_result` or `tool_error` that answers a `tool_call`. */
  outcome?: Recorded;
}

export function toSteps(events: readonly Recorded[]): Step[] {
  const steps: Step[] = inTimeOrder(events).map((event) => ({ event }));

  // Last to first, so that `pop` gives the earliest unanswered call when an id is used again.
  const unanswered = new Map<Json | undefined, Step[]>();
  for (const step of steps.toReversed()) {
    const { type, extensions } = step.event;
    if (type !== 'tool_call' || extensions.call === undefined) continue;
    const calls = unanswered.get(extensions.call) ?? [];
    calls.push(step);
    unanswered.set(extensions.call, calls);
  }
  return steps.filter(({ event }) => {
    const isOutcome = event.type === 'tool_result' || event.type === 'tool_error';
    const call = isOutcome ? unanswered.get(event.extensions.call)?.pop() : undefined;
    if (call) call.outcome = event;
    return !call;
  });
}

/** An event without a readable time stays behind the one before it, and the seal stays last. */
function inTimeOrder(events: readonly Recorded[]): Recorded[] {
  let time = Number.MIN_SAFE_INTEGER;
  const jumpsBefore = jumpCounter();
  const timed = events.map((event) => {
    time = event.time ?? time;
    return {
      event,
      jumps: jumpsBefore(event.extensions.clockJump),
      time: isSeal(event) ? Number.MAX_SAFE_INTEGER : time,
    };
  });
  return timed.sort((a, b) => a.jumps - b.jumps || a.time - b.time).map(({ event }) => event);
}

export function eventsOf({ event, outcome }: Step): Recorded[] {
  return outcome ? [event, outcome] : [event];
}

export function troubleIn(step: Step): 'failed' | 'denied' | undefined {
  const { type, extensions } = step.outcome ?? step.event;
  if (type === 'tool_error' && extensions.denied) return 'denied';
  return type === 'tool_error' || type === 'error' ? 'failed' : undefined;
}

export const KINDS = {
  Everything: () => true,
  Conversation: ({ event }) => ['prompt', 'user_message', 'model_output'].includes(event.type),
  'Tool calls': ({ event }) => event.type.startsWith('tool_'),
  'File changes': ({ event }) => event.type === 'file_write' || Boolean(editsOf(event)?.length),
  'Failures and denials': (step) => troubleIn(step) !== undefined,
  'Guard flags': (step) => eventsOf(step).some((event) => flagsOf(event).length > 0),
  Subagents: ({ event }) => event.extensions.agent !== undefined,
} satisfies Record<string, (step: Step) => boolean>;
export type Kind = keyof typeof KINDS;

/** The steps of one kind that hold `words`, in any letter case. */
export function select(steps: readonly Step[], kind: Kind, words: string): Step[] {
  const mentions = mentioning(words);
  return steps.filter((step) => KINDS[kind](step) && mentions(step));
}

export function mentioning(words: string): (step: Step) => boolean {
  const pattern = new RegExp(words.trim().replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i');
  const mentions = ({ type, data, extensions }: Recorded): boolean =>
    holds([type, data, extensions], pattern);
  return (step) => eventsOf(step).some(mentions);
}

function holds(value: unknown, pattern: RegExp): boolean {
  if (value === null || value === undefined) return false;
  if (typeof value !== 'object') return pattern.test(String(value));
  return Object.values(value).some((inner) => holds(inner, pattern));
}
