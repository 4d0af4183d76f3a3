// Whoever may write to the server chooses session ids, and must not reach another source's session by doing so.
import type { Lookups } from '../ledger/appender.ts';
import type { Stream } from '../ledger/streams.ts';

/** How a stream's first event came. Undefined for hooks, transcripts and Shadow's own streams. */
export function ownerOf(log: Lookups, stream: Stream): 'api' | 'otlp' | undefined {
  const [first = '{}'] = log.extensions(stream, 1);
  return (JSON.parse(first) as { via?: 'api' | 'otlp' }).via;
}
