// What a session's times mean. Events arrive out of order, so their times order them, but only on one side of a
// jump back of the clock. The extension `clockJump` is `after` on the first event since a jump, and `before` on one
// that happened before the jump and was recorded later.
import { REOPENING_TYPES } from './format.ts';

/** The latest times since the last jump. A session is over if it has an end, and nothing reopened it later. */
export interface Ending {
  active_at: string;
  ended_at: string;
}

export function followEnding(ending: Ending, type: string, at: string, clockJump: unknown): void {
  if (clockJump === 'before') return;
  if (clockJump === 'after') [ending.active_at, ending.ended_at] = ['', ''];
  if (type === 'session_end' && at > ending.ended_at) ending.ended_at = at;
  if (REOPENING_TYPES.includes(type) && at > ending.active_at) ending.active_at = at;
}

/** For one stream's events, in their recorded order: each call says how many jumps came before that event happened. */
export function jumpCounter(): (clockJump: unknown) => number {
  let jumps = 0;
  return (clockJump) => {
    if (clockJump === 'after') jumps++;
    return clockJump === 'before' ? Math.max(0, jumps - 1) : jumps;
  };
}
