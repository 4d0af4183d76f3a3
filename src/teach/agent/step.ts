// What a recording and an agent share: one thing that a person did, and to what.
import * as z from 'zod/mini';

export const MAX_STEPS = 1000;
export const MAX_TEXT = 100_000;

export const text = z.string().check(z.maxLength(MAX_TEXT));
export const texts = z.array(text).check(z.maxLength(100));
export const identifier = z
  .string()
  .check(z.regex(/^[\p{L}_][\p{L}\p{N}_-]{0,63}$/u, 'must be a name such as first_name'));

/** One cell of a control's row, list item or card. */
export const CELL = z.object({
  /** Its whole text. */
  row: text,
  /** The heading of its column. */
  column: z.optional(text),
  /** With no heading: which part of the row it is. It only rules cells out, and never chooses among rows. */
  part: z.optional(text),
  /** It holds the row's first words. */
  leading: z.optional(z.literal(true)),
});
export type Cell = z.infer<typeof CELL>;

/** A control as a person would point it out. It never holds a selector or a position. */
const TARGET = z.strictObject({
  role: text,
  name: z.optional(text),
  /** Its label or, if it has no name or names a record, its column's heading or the words before it. */
  label: z.optional(text),
  placeholder: z.optional(text),
  /** What a field held before the step, if it has none of those or the step adds to its text. */
  holding: z.optional(text),
  /** What the page calls the picture on a control with no words. */
  icon: z.optional(text),
  ...z.partial(CELL).shape,
  /** The dialog, form, landmark or heading that it is under. */
  within: z.optional(text),
  /** The frames that lead to it, outermost first. */
  frame: z.optional(texts),
});
export type Target = z.infer<typeof TARGET>;

export const ACTIONS = [
  'navigate',
  'click',
  'double_click',
  'right_click',
  'hover',
  'type',
  'press',
  'select',
  'check',
  'uncheck',
  'upload',
  'collect',
] as const;
export type Action = (typeof ACTIONS)[number];

/** An alert, confirm or prompt box that a step opens, and the answer to give. */
const DIALOG = z.strictObject({ message: text, accept: z.boolean(), value: z.optional(text) });
export type Dialog = z.infer<typeof DIALOG>;

export const STEP_FIELDS = {
  /** Absent for `navigate`, and for a key pressed where the step before left the focus. */
  target: z.optional(TARGET),
  /** What to click for the list's next page, for as long as the target is not there. */
  pager: z.optional(TARGET),
  url: z.optional(text),
  /** The text to type, the label to select, the file to upload, or whether to check. */
  value: z.optional(text),
  /** In place of `value`: the environment variable that holds it. */
  secret: z.optional(identifier),
  key: z.optional(text),
  /** The name of a collected value. */
  as: z.optional(identifier),
  /** Tabs are numbered as they open. The first is 0, the default. */
  tab: z.optional(z.int().check(z.gte(0))),
  dialogs: z.optional(z.array(DIALOG)),
};

/** The redacted responses that the gate replays: a file beside the one that refers to it. */
export const RESPONSES = z.strictObject({ file: text, sha256: text });
export type ResponsesReference = z.infer<typeof RESPONSES>;

/** How a spreadsheet says whether a box is checked. Undefined for any other text. */
export function isTicked(value: string): boolean | undefined {
  if (/^(?:yes|y|true|1|x|on|checked)$/i.test(value.trim())) return true;
  return /^(?:no|n|false|0|off|unchecked|)$/i.test(value.trim()) ? false : undefined;
}

export function isWebAddress(url: string): boolean {
  return /^https?:\/\//i.test(url) && URL.canParse(url);
}

export const address = z.string().check(z.refine(isWebAddress, 'must begin with http:// or https://'));
