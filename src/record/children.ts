// Some hosts give a subagent a session id of its own, and only sometimes name its parent, so that is remembered.
import type { Appender } from '../ledger/appender.ts';
import type { Batch } from './policy.ts';

/** Moves a subagent's batch to the session that started it. Any other batch is returned as it is. */
export function underParent(writer: Appender, batch: Batch): Batch {
  const { session: child, parent } = batch;
  let top = writer.cursor(`parent/${child}`);
  if (top === undefined) {
    if (parent === undefined) return batch;
    top = writer.cursor(`parent/${parent}`) ?? parent;
    writer.setCursor(`parent/${child}`, top);
  }
  // What arrived before the parent was known began a stream. That one is kept, and grouped with the parent's.
  const hasStream = writer.stream(child) !== undefined;
  const items = batch.items.map((item) => ({
    ...item,
    actor: item.actor === 'user' ? 'agent' : item.actor,
    extensions: { ...item.extensions, agent: child, ...(hasStream && { session: top }) },
  }));
  return { ...batch, session: hasStream ? child : top, items };
}
