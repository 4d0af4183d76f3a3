// Makes a recording of what was seen, and is the one place where secrets are taken out of it.
import type { JsonObject } from '../../json.ts';
import type { Redactor } from '../../redact/index.ts';
import { scrubber } from '../agent/scrub.ts';
import { mapStrings } from '../agent/template.ts';
import { slugOf, titleOf, unusedName } from '../agent/wording.ts';
import type { Take } from './recorder.ts';
import { type Demonstrated, EVENT_PREFIX, type RecordedEvent, type Recording } from './recording.ts';

export function event(type: string, payload: object): RecordedEvent {
  return { type: `${EVENT_PREFIX}${type}`, payload: JSON.parse(JSON.stringify(payload)) as JsonObject };
}

export function secretName({ target }: Pick<Demonstrated, 'target'>, taken: string[]): string {
  const field = slugOf((target && titleOf({ ...target, holding: undefined })) ?? '').replace(/[^\w]/g, '');
  return unusedName(`SHADOW_SECRET_${field.toUpperCase() || 'PASSWORD'}`, taken);
}

/** Adds to `take.secrets` whatever looks like one and was typed in an ordinary field. */
export function seal(site: string, take: Take, redact: Redactor): Recording {
  const names = new Map<string, string>();
  for (const { action, value } of take.steps) {
    if (action === 'type' && value && redact(value) !== value) take.secrets.add(value);
  }
  const steps = take.steps.map(({ action, ...step }) => {
    const isSecret = action === 'type' && step.value && take.secrets.has(step.value);
    if (!isSecret) return event(`user.${action}`, step);
    const value = step.value as string;
    names.set(value, names.get(value) ?? secretName(step, [...names.values()]));
    return event('user.type', { ...step, value: undefined, secret: names.get(value) });
  });
  const hosts = take.hosts.map((host) => event('network.response', host));
  return framed({ site, outcome: take.outcome, events: [...steps, ...hosts] }, true, take.secrets, redact);
}

/** Adds the first and last events, and redacts. */
export function framed(
  { site, outcome, events }: Recording,
  live: boolean,
  secrets: Iterable<string>,
  redact: Redactor,
): Recording {
  const steps = events.filter(({ type }) => /\.user\.(?!scroll)/.test(type)).length;
  const all = [
    event('session.start', { site, started_by: 'human', live }),
    ...events,
    event('session.end', { outcome, steps }),
  ];
  return redacted({ site, outcome, events: all }, secrets, redact);
}

export function redacted(
  { site, outcome, events }: Recording,
  secrets: Iterable<string>,
  redact: Redactor,
): Recording {
  const scrub = scrubber(secrets);
  const clean = (text: string): string => redact(scrub(text)) as string;
  return {
    site: clean(site),
    outcome: outcome && clean(outcome),
    events: events.map(({ type, payload }) => ({ type, payload: mapStrings(payload, clean) })),
  };
}
