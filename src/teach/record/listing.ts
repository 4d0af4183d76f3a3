// The demonstrations in the ledger.
import { asObject, asString } from '../../json.ts';
import { dataOf, eventsOf } from '../../ledger/events.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { OWN_PREFIX, type Stream } from '../../ledger/streams.ts';
import { stepInWords } from '../agent/wording.ts';
import { stepsOf } from './file.ts';
import type { RecordedEvent } from './recording.ts';

export interface Listed {
  id: string;
  at: string;
  /** Null once it is erased. */
  site: string | null;
  outcome: string | null;
  steps: { description: string; why?: string }[];
}

export const recordingStream = (id: string): string => `teach/recording/${id}`;

/** Newest first. */
export function listRecordings(ledger: Ledger, limit: number): Listed[] {
  const prefix = OWN_PREFIX + recordingStream('');
  const query = 'SELECT * FROM streams WHERE name GLOB ? ORDER BY id DESC LIMIT ?';
  return ledger
    .sql<Stream>(query)
    .all(`${prefix}*`, limit)
    .map((stream) => {
      const stored = [...eventsOf(ledger, stream)];
      const events = stored
        .filter(({ payload }) => payload !== null)
        .map((event) => ({ type: event.type, payload: asObject(dataOf(event)) }) as RecordedEvent);
      return {
        id: stream.name.slice(prefix.length),
        at: stored[0]?.at as string,
        site: asString(events[0]?.payload.site) ?? null,
        outcome: asString(events.at(-1)?.payload.outcome) ?? null,
        steps: stepsOf({ site: '', events }).map((step) => ({
          description: stepInWords(step),
          why: step.intent,
        })),
      };
    });
}
