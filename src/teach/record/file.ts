// Reads and writes recording.json, ours or zu-shadow's.
import * as z from 'zod/mini';
import { ShadowError } from '../../error.ts';
import { replaceFile } from '../../files.ts';
import { asObject, asString, type JsonObject } from '../../json.ts';
import { REDACTED } from '../agent/scrub.ts';
import { ACTIONS, type Action, MAX_STEPS, RESPONSES, text } from '../agent/step.ts';
import { readJson, shaped } from './json-file.ts';
import { DEMONSTRATED, type Demonstrated, EVENT_PREFIX, type Recording } from './recording.ts';
import { secretName } from './seal.ts';
import { PEER_TARGET, secrecyOf } from './stream.ts';

const RECORDING = z.object({
  site: text,
  outcome: z.nullish(text),
  events: z.array(
    z.object({
      type: z.templateLiteral([EVENT_PREFIX, z.string()]),
      payload: z.record(z.string(), z.unknown()),
    }),
  ),
  responses: z.optional(RESPONSES),
});

export function writeRecording(path: string, recording: Recording): void {
  replaceFile(path, `${JSON.stringify(recording, null, 2)}\n`);
}

export function readRecording(path: string): Recording {
  const { outcome, ...rest } = readJson(path, RECORDING, 'a recording');
  return { ...(rest as Recording), outcome: outcome || undefined };
}

export function stepsOf({ events }: Recording): Demonstrated[] {
  const steps: Demonstrated[] = [];
  for (const [index, { type, payload }] of events.entries()) {
    const [source, action = ''] = type.slice(EVENT_PREFIX.length).split('.');
    const last = steps.at(-1);
    if (source === 'page' && last?.action === 'click')
      last.effect ??= { url: asString(payload.url), loads: true };
    if (source !== 'user' || action === 'scroll') continue;
    const complaint = `event ${index + 1} of the recording is not a step`;
    if (steps.length === MAX_STEPS)
      throw new ShadowError(
        'LIMIT_EXCEEDED',
        `the recording has over ${MAX_STEPS} steps`,
        'teach the task in parts',
      );
    const known: Action = shaped(action, z.enum(ACTIONS), complaint);
    steps.push({ action: known, ...shaped(fromPeer(payload, steps, complaint), DEMONSTRATED, complaint) });
  }
  return steps;
}

/** zu-shadow's payloads have nulls, a target that describes the field, and a blanked `password`. */
function fromPeer(payload: JsonObject, earlier: Demonstrated[], complaint: string): object {
  const step = withoutNulls(payload);
  if (!step.target) return step;
  const described = shaped(step.target, PEER_TARGET, complaint);
  const { input_type: _, autocomplete: __, submits, ...target } = withoutNulls(asObject(step.target));
  if (target.label === target.name || !target.label) delete target.label;
  if (!target.name) delete target.name;
  const isBlanked = 'password' in step || String(step.value).includes(REDACTED);
  if (!isBlanked) return { ...(submits && { kind: 'submit' }), ...step, target };
  const again = earlier.findLast(
    (other) => other.secret && JSON.stringify(other.target) === JSON.stringify(target),
  );
  const taken = earlier.flatMap(({ secret }) => secret ?? []);
  const secret =
    again?.secret ?? secretName({ target: { role: '', name: described.name ?? undefined } }, taken);
  return { ...step, target, value: undefined, secret, kind: secrecyOf(described) ?? 'code' };
}

const withoutNulls = (object: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value !== null));
