// What a page tells the recorder.
import type { Demonstrated } from '../record/recording.ts';

/** A function that exists only in the isolated world, where the page's own scripts cannot see it. */
export const BINDING = 'shadowTeachSend';
/** It stands in for that in a document's first moments. */
export const EARLY_BINDING = 'shadowTeachSendEarly';

export const NO_MATCH = 'nothing matches';

export interface Snapshot {
  /** Differs for each document loaded. */
  document: number;
  url: string;
  lines: string[];
  complaints: string[];
}

/** What the person is asked to click. */
export type Pointing = { at: 'outcome' } | { at: 'value'; as: string } | { at: 'nothing' };

export type Message =
  /** `element` is the same for the same element. */
  | { is: 'step'; step: Demonstrated; element: string; before: Snapshot; opensChooser?: boolean }
  | { is: 'value'; element: string; value: string; held?: string }
  | { is: 'double' | 'done' }
  | { is: 'submit'; kind: 'search' | 'submit' }
  | { is: 'snapshot'; snapshot: Snapshot }
  | { is: 'why' | 'outcome' | 'lost'; text: string }
  | { is: 'pointing'; pointing: Pointing };

export function send(message: Message): void {
  (Reflect.get(globalThis, BINDING) ?? Reflect.get(globalThis, EARLY_BINDING))(JSON.stringify(message));
}
