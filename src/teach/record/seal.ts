// Makes a recording of what was seen, and is the one place where secrets are taken out of it.
import type { JsonObject } from '../../json.ts';
import type { Redactor } from '../../redact/index.ts';
import { scrubber } from '../agent/scrub.ts';
import { mapStrings } from '../agent/template.ts';
import { slugOf, titleOf, unusedName } from '../agent/wording.ts';
import { censor, digestsOf } from '../gate/censor.ts';
import type { Exchange } from '../gate/responses.ts';
import { hasLetters, phrase } from '../page/phrases.ts';
import type { Take } from './live.ts';
import { type Demonstrated, EVENT_PREFIX, type RecordedEvent, type Recording } from './recording.ts';

export function event(type: string, payload: object): RecordedEvent {
  return { type: `${EVENT_PREFIX}${type}`, payload: JSON.parse(JSON.stringify(payload)) as JsonObject };
}

export function secretName({ target }: Pick<Demonstrated, 'target'>, taken: string[]): string {
  const field = slugOf((target && titleOf({ ...target, holding: undefined })) ?? '').replace(/[^\w]/g, '');
  return unusedName(`SHADOW_SECRET_${field.toUpperCase() || 'PASSWORD'}`, taken);
}

/** Not so of a default number, or of the prompt that an empty editor shows. */
const keepsWords = ({ held = '', value = '' }: Pick<Demonstrated, 'held' | 'value'>): boolean =>
  held.split(' ').some((word) => hasLetters(word) && phrase(word, '').test(value));

/** A secret is what was typed in a secret field, or looks like one. The same value always has one name. */
export function seal(
  site: string,
  take: Take,
  redact: Redactor,
): { recording: Recording; exchanges: Exchange[] } {
  const names = new Map<string, string>();
  for (const step of take.steps) {
    const { action, kind, value } = step;
    if (action === 'type' && value && !names.has(value) && (kind || redact(value) !== value))
      names.set(value, secretName(step, [...names.values()]));
  }
  const steps = take.steps.map(({ action, ...step }) => {
    const secret = action === 'type' ? names.get(step.value ?? '') : undefined;
    const held = !secret && keepsWords(step) ? step.held : undefined;
    return event(`user.${action}`, secret ? { ...step, held, value: undefined, secret } : { ...step, held });
  });
  const events = [...steps, ...take.hosts.map((host) => event('network.response', host))];
  if (take.pointed) events.push(event('page.outcome', { text: take.pointed }));
  const typed = take.steps.flatMap(({ action, value }) => (/^(type|select)$/.test(action) && value) || []);
  const secrets = Object.fromEntries([...names].map(([value, name]) => [name, value]));
  return {
    recording: framed(
      { site, outcome: take.outcome ?? take.pointed, events },
      true,
      [...names.keys()],
      redact,
    ),
    exchanges: censor(take.captured, secrets, redact, typed),
  };
}

/** Adds the first and last events, and redacts. */
export function framed(
  { site, outcome, events }: Recording,
  live: boolean,
  secrets: string[],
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
  secrets: string[],
  redact: Redactor,
): Recording {
  const scrub = scrubber([...secrets, ...digestsOf(secrets)]);
  const clean = (text: string): string => redact(scrub(text)) as string;
  return {
    site: clean(site),
    outcome: outcome && clean(outcome),
    events: events.map(({ type, payload }) => ({ type, payload: mapStrings(payload, clean) })),
  };
}
