// recording.json: zu-shadow's layout, with more kinds of event and more in each payload.
import * as z from 'zod/mini';
import type { JsonObject } from '../../json.ts';
import { type Action, CELL, type RESPONSES, STEP_FIELDS, text, texts } from '../agent/step.ts';

export const EVENT_PREFIX = 'data.shadow.';

/** All that was seen to follow a step. Synthesis picks what a run must see again. */
const OBSERVED = z.object({
  /** The address afterwards, if it changed or a document loaded. */
  url: z.optional(text),
  loads: z.optional(z.boolean()),
  /** Lines of text that came and went, the most telling first. */
  shows: z.optional(texts),
  hides: z.optional(texts),
  /** Something marked as an error came. */
  complains: z.optional(z.boolean()),
  /** The hosts that got a request other than a read. */
  writes: z.optional(texts),
  opens_tab: z.optional(z.boolean()),
  downloads: z.optional(z.boolean()),
});
export type Observed = z.infer<typeof OBSERVED>;

/** The payload of a `data.shadow.user.*` event. */
export const DEMONSTRATED = z.object({
  ...STEP_FIELDS,
  /** Every cell that could identify the target's row. */
  cells: z.optional(z.array(CELL)),
  /** The heading of the target's own column. */
  heading: z.optional(text),
  /** The words beside a target that is in no row. */
  beside: z.optional(text),
  /** What a field held, if the person typed into that and not over it. */
  held: z.optional(text),
  /** What a collected value was. */
  reading: z.optional(text),
  /** The kind of field, of form submitted or of thing closed, where that matters. */
  kind: z.optional(z.enum(['password', 'new-password', 'code', 'search', 'submit', 'banner'])),
  /** How many controls fitted the target, if more than one did. */
  matches: z.optional(z.int()),
  /** What the person did, in this step or after it, that no step can repeat. */
  lost: z.optional(text),
  /** The person's "why". */
  intent: z.optional(text),
  effect: z.optional(OBSERVED),
});
export type Demonstrated = z.infer<typeof DEMONSTRATED> & { action: Action };

export interface RecordedEvent {
  type: `${typeof EVENT_PREFIX}${string}`;
  payload: JsonObject;
}

export interface Recording {
  /** Where the demonstration began. */
  site: string;
  /** What success looks like, if the person said. */
  outcome?: string;
  events: RecordedEvent[];
  responses?: z.infer<typeof RESPONSES>;
}
