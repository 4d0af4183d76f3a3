// What a program may post, and the errors that say which part of a request is wrong.
import * as z from 'zod/mini';
import { toDotPath } from 'zod/v4/core';
import { DetailedError } from '../../error.ts';
import { ACTORS, EVENT_TYPES } from '../../evidence/format.ts';
import { asObject } from '../../json.ts';
import { redactText } from '../../redact/index.ts';

const MAX_EVENTS = 5000;

const name = z.string().check(z.minLength(1), z.maxLength(200));
const time = z.string().check(
  // As Python and `strftime` write it: `2027-01-31 09:30:00+0100`.
  z.overwrite((text) =>
    text
      .toUpperCase()
      .replace(' ', 'T')
      .replace(/([+-]\d\d)(\d\d)$/, '$1:$2'),
  ),
  z.iso.datetime({
    offset: true,
    error: 'expected an ISO 8601 time with its zone, such as 2027-01-31T09:30:00Z',
  }),
);

/** Shadow's own streams have a slash in their names, so that no caller can take one first. */
const sessionId = z
  .string()
  .check(z.regex(/^[A-Za-z0-9_.:-]{1,128}$/, 'expected 1 to 128 letters, digits or _ . : -'));

/** Other members are dropped, `key_id` among them: the signer names its own key. */
const description = {
  agent: z.object({ name, version: name, identity_ref: z.nullish(name) }),
  environment_fingerprint: z.object({ os: name, node_version: name, hostname_hash: z.nullish(name) }),
  models: z.nullish(
    z
      .array(z.object({ model_id: name, provider: z.nullish(name), sampling_params_hash: z.nullish(name) }))
      .check(z.maxLength(100)),
  ),
  started_at_utc: z.nullish(time),
};

const event = z.object({
  event_type: z.enum(EVENT_TYPES),
  actor: z.enum(ACTORS),
  payload: z.optional(z.unknown()),
  payload_ref: z.nullish(z.string().check(z.minLength(1))),
  extensions: z.nullish(z.record(z.string(), z.unknown())),
  ts_utc: z.nullish(time),
  id: z.nullish(name),
});
const events = z.array(event).check(z.minLength(1), z.maxLength(MAX_EVENTS));

export const wholeSession = z.object({
  session: z.object({ ...description, session_id: z.nullish(sessionId) }),
  events,
  idempotencyKey: z.optional(z.string().check(z.minLength(1), z.maxLength(1000))),
});

export const moreEvents = z.object({ id: sessionId, session: z.optional(z.object(description)), events });

export type WholeSession = z.output<typeof wholeSession>;
export type MoreEvents = z.output<typeof moreEvents>;
export type Description = NonNullable<MoreEvents['session']>;
export type PostedEvent = z.output<typeof event>;

/** Reports the first fault, with the members that clients of the reference server read. */
export function parseRequest<Schema extends z.ZodMiniType>(schema: Schema, given: unknown): z.output<Schema> {
  const list = asObject(given).events;
  if (Array.isArray(list) && list.length > MAX_EVENTS) {
    const details = { max_events_per_request: MAX_EVENTS, got: list.length };
    const hint = 'append them to an open session, in several requests';
    throw new DetailedError('LIMIT_EXCEEDED', `a request holds at most ${MAX_EVENTS} events`, hint, details);
  }
  const parsed = z.safeParse(schema, given, { reportInput: true });
  if (parsed.success) return parsed.data;
  const issue = parsed.error.issues[0] as z.core.$ZodIssue;
  const path = redactText(toDotPath(issue.path)) || 'the request';
  throw new DetailedError(
    'INPUT_INVALID',
    `${path}: ${issue.message}`,
    'correct the request and send it again',
    {
      index: issue.path[0] === 'events' ? issue.path[1] : undefined,
      allowed: issue.code === 'invalid_value' ? issue.values : undefined,
      got: issue.code === 'invalid_type' ? typeOf(issue.input) : undefined,
    },
  );
}

function typeOf(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}
