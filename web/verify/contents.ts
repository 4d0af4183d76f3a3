// Reads a bundle for display, with the verifier's own parser, so that what is shown is what was checked.
import { isSequence, readBundle } from '../../src/evidence/index.ts';
import type { Json, JsonObject } from '../../src/json.ts';
import { members, type Recorded, toRecorded } from '../../src/record/replay/recorded.ts';
import { type Step, toSteps } from '../../src/record/replay/steps.ts';

const EVENTS_BETWEEN_PAUSES = 2000;
/** Showing a file takes three times its size. A larger one is only verified. */
const MAX_SHOWN_BYTES = 256 * 2 ** 20;

export interface Contents {
  bundle: JsonObject;
  events: Recorded[];
  steps: Step[];
}

/** Absent when the file holds no events that can be read.  */
export async function readContents(bytes: Uint8Array, signal: AbortSignal): Promise<Contents | undefined> {
  if (bytes.length > MAX_SHOWN_BYTES) return undefined;
  try {
    const bundle = members(readBundle(bytes));
    if (!isSequence(bundle.events) || bundle.events.length === 0) return undefined;
    const payloads = (isSequence(bundle.payloads) ? bundle.payloads : [])[Symbol.iterator]();
    const events: Recorded[] = [];
    for (const event of bundle.events) {
      events.push(toRecorded(events.length, event as Json, payloads.next().value));
      if (events.length % EVENTS_BETWEEN_PAUSES === 0) await pause();
      if (signal.aborted) return undefined;
    }
    return { bundle, events, steps: toSteps(events) };
  } catch {
    // The verifier meets the same fault in the same bytes, and names it.
    return undefined;
  }
}

/** Lets the page answer. Unlike a timer, a message is not slowed in a background tab. */
function pause(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => {
    port1.onmessage = resolve;
  }).finally(() => port1.close());
}
