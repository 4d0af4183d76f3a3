// Notices that the clock was set back during a session, and marks its events as evidence/clock.ts reads them.
import type { Appender } from '../ledger/appender.ts';
import { now } from '../now.ts';
import type { Sighting } from './drafts.ts';
import type { Item } from './policy.ts';

/**
 * What a batch shows of the clock. A hook's is `live`. In a session's own transcript, the first line since a jump is
 * `back` and the next are `since`. A subagent's transcript is read afterwards, and lies `beside` those.
 */
export type Dating = 'live' | 'back' | 'since' | 'beside';

export interface TranscriptClock {
  promptAt?: string;
  hasJumped?: boolean;
}

/** Queued prompts and parallel calls are written out of order, but none is dated well before the last prompt. */
const SLACK_MS = 60_000;
/** Time services step a clock by less. Times then give a truer order than a mark, since transcripts are read late. */
const CORRECTION_MS = 5000;

function isEarlier(at: string, other: string | undefined, by: number): boolean {
  return other !== undefined && at < other && Date.parse(other) - Date.parse(at) > by;
}

export function datingOf(
  clock: TranscriptClock,
  { drafts, agent }: Sighting,
  at: string,
): Dating | undefined {
  if (agent || drafts.length === 0) return undefined;
  const isBack = isEarlier(at, clock.promptAt, SLACK_MS);
  if (isBack || drafts.some(({ type }) => type === 'prompt')) clock.promptAt = at;
  if (isBack) clock.hasJumped = true;
  if (isBack) return 'back';
  return clock.hasJumped ? 'since' : undefined;
}

/** `append` may find that an item is a repeat. */
export function appendDated(
  writer: Appender,
  session: string,
  { items, dating: given }: { items: Item[]; dating?: Dating },
  append: (item: Item) => void,
): void {
  const [seen, jumped] = [`clock/${session}`, `jumped/${session}`];
  // Where hooks watch the clock, a transcript would only show the same jump again.
  const dating = given && given !== 'live' && writer.cursor(seen) ? undefined : given;
  const isOwnLine = dating === 'back' || dating === 'since';
  // Read under the lock, the real clock can run backwards only if it was set.
  const latest = (isOwnLine && items.at(-1)?.at) || (dating === 'beside' && writer.cursor(jumped)) || now();
  let isBack =
    dating === 'back' || (dating === 'live' && isEarlier(latest, writer.cursor(seen), CORRECTION_MS));
  // A hook comes soon after a jump, so what is dated well before that hook is from before the jump too.
  const landedAt = dating ? undefined : writer.cursor(jumped);
  const marked = (item: Item, clockJump: string): Item => ({
    ...item,
    extensions: { ...item.extensions, clockJump },
  });
  for (const item of items) {
    if (item.at > latest || isEarlier(item.at, landedAt, SLACK_MS))
      append(writer.cursor(jumped) ? marked(item, 'before') : item);
    else if (!isBack) append(item);
    else {
      const { size } = writer;
      append(marked(item, 'after'));
      isBack = writer.size === size;
      if (!isBack) writer.setCursor(jumped, latest);
    }
  }
  if (dating === 'live' && !isBack) writer.setCursor(seen, latest);
  if (dating === 'since' && writer.cursor(jumped)) writer.setCursor(jumped, latest);
}
