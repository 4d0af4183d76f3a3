// Notices that the clock was set back during a session, and marks its events as evidence/clock.ts reads them.
import type { Appender } from '../ledger/appender.ts';
import type { Item } from './policy.ts';

/** `isLive` is for items that a hook has just dated. `append` may find that an item is a repeat. */
export function appendDated(
  writer: Appender,
  session: string,
  { items, isLive }: { items: Item[]; isLive: boolean },
  append: (item: Item) => void,
): void {
  // Read under the lock, the clock can run backwards only if it was set.
  const now = new Date().toISOString();
  let isBack = isLive && now < (writer.cursor(`clock/${session}`) ?? '');
  const marked = (item: Item, clockJump: string): Item => ({
    ...item,
    extensions: { ...item.extensions, clockJump },
  });
  for (const item of items) {
    if (item.at > now) append(writer.cursor(`jumped/${session}`) ? marked(item, 'before') : item);
    else if (!isBack) append(item);
    else {
      const { size } = writer;
      append(marked(item, 'after'));
      isBack = writer.size === size;
      if (!isBack) writer.setCursor(`jumped/${session}`, now);
    }
  }
  if (isLive && !isBack) writer.setCursor(`clock/${session}`, now);
}
