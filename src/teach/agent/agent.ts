// agent.yaml. In its texts `{name}` is a parameter, `{#}` any number, and `{{` a brace.
import * as z from 'zod/mini';
import { ACTIONS, address, identifier, MAX_STEPS, RESPONSES, STEP_FIELDS, text, texts } from './step.ts';

export const AGENT_FORMAT = 'shadow-agent/1';

/** What must follow a step before the next one starts. */
const EFFECT = z.strictObject({
  /** The address or the document changes. */
  navigates: z.optional(z.boolean()),
  /** Each is on the page more often than before. */
  shows: z.optional(texts),
  /** Each is on the page less often than before. */
  hides: z.optional(texts),
  /** `shows` and `hides` must still hold when the run ends. */
  lasts: z.optional(z.boolean()),
  /** One line of these two lists comes or goes. */
  shows_any: z.optional(texts),
  hides_any: z.optional(texts),
  /** The item that was clicked goes away with its list, or is marked as chosen. */
  chooses: z.optional(z.boolean()),
  /** Nothing that the page marks as an error comes. */
  no_errors: z.optional(z.boolean()),
  /** The site answers a request other than a read, without an error. */
  writes: z.optional(z.boolean()),
  opens_tab: z.optional(z.boolean()),
  downloads: z.optional(z.boolean()),
});
export type Effect = z.infer<typeof EFFECT>;

const STEP = z.strictObject({
  action: z.enum(ACTIONS),
  ...STEP_FIELDS,
  /** It may change something that cannot be taken back. Signing in does not count. */
  commit: z.optional(z.boolean()),
  /** Its write may be sent any number of times, as when it signs in or searches. */
  repeatable: z.optional(z.boolean()),
  /** No two rows have the value that names its row, so a list's later pages need not be read. */
  unique: z.optional(z.boolean()),
  /** It closes a banner, and is left out where there is none. */
  banner: z.optional(z.boolean()),
  effect: z.optional(EFFECT),
});
export type Step = z.infer<typeof STEP>;

export const AGENT = z.strictObject({
  format: z.literal(AGENT_FORMAT),
  /** Lower-case letters, digits and `_`, so that it can name a tool. */
  name: z.string().check(z.regex(/^[a-z][a-z0-9_]{0,47}$/, 'must be a name such as book_visit')),
  goal: text,
  prompt: text,
  /** Where a run starts. */
  url: address,
  /** `example` is the demonstrated value. A `file` is a path to upload. */
  parameters: z.record(identifier, z.strictObject({ example: text, file: z.optional(z.boolean()) })),
  /** Environment variables. */
  secrets: z.array(identifier),
  steps: z.array(STEP).check(z.minLength(1), z.maxLength(MAX_STEPS)),
  invariants: z.strictObject({
    /** Absent before the first commit, and present at the end. */
    outcome: z.optional(text),
    /** The hosts that a run may reach, as `URL.host` spells them: with the port, unless it is the default. */
    egress: z.array(text),
  }),
  /** Derived from the steps, for readers: a run follows `steps`. */
  machine: z.strictObject({
    states: z.array(text),
    initial: text,
    accepting: z.array(text),
    edges: z.array(z.strictObject({ src: text, dst: text, label: text })),
  }),
  /** The demonstrator's "why" notes. Nothing acts on them. Steps count from 1. */
  review: z.array(z.strictObject({ step: z.int(), why: text })),
  responses: z.optional(RESPONSES),
});
export type Agent = z.infer<typeof AGENT>;
