// zu-shadow's stream.json: a demonstration that something else captured.
import * as z from 'zod/mini';
import type { Redactor } from '../../redact/index.ts';
import { REDACTED } from '../agent/scrub.ts';
import { text } from '../agent/step.ts';
import { secretKind } from '../page/secret-fields.ts';
import { withoutQueryValues } from './demonstration.ts';
import { readJson } from './json-file.ts';
import type { RecordedEvent, Recording } from './recording.ts';
import { event, framed } from './seal.ts';

const maybe = z.nullish(text);

export const PEER_TARGET = z.object({
  role: text,
  name: maybe,
  label: maybe,
  input_type: maybe,
  autocomplete: maybe,
  submits: z.nullish(z.boolean()),
});

const ITEM = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('click'), target: PEER_TARGET, intent: maybe }),
  z.object({
    kind: z.literal('type'),
    target: PEER_TARGET,
    value: z.union([text, z.number()]),
    intent: maybe,
  }),
  z.object({ kind: z.literal('navigate'), url: text, intent: maybe }),
  z.object({ kind: z.literal('scroll'), value: maybe, status: z.nullish(z.number()) }),
  z.object({ kind: z.literal('page'), url: text, title: maybe }),
  z.object({ kind: z.literal('network'), url: text, status: z.nullish(z.number()), host: maybe }),
]);

export function secrecyOf({
  input_type,
  autocomplete,
  name,
  label,
}: z.infer<typeof PEER_TARGET>): ReturnType<typeof secretKind> {
  return secretKind(input_type?.toLowerCase() ?? '', autocomplete ?? '', [name ?? '', label ?? '']);
}

export function readStream(
  path: string,
  site: string,
  outcome: string | undefined,
  redact: Redactor,
): Recording {
  const secrets: string[] = [];
  const events = readJson(path, z.array(ITEM), 'a stream').map((item): RecordedEvent => {
    const { kind, ...payload } = item;
    if (item.kind === 'scroll') return event('user.scroll', { direction: item.value, y: item.status });
    if (item.kind === 'page')
      return event('page.loaded', { url: withoutQueryValues(item.url), title: item.title });
    if (item.kind === 'network') {
      const host = item.host || URL.parse(item.url)?.host;
      return event('network.response', {
        url: withoutQueryValues(item.url),
        status: item.status ?? 200,
        host,
      });
    }
    if (item.kind !== 'type') return event(`user.${kind}`, payload);
    const value = String(item.value);
    if (!secrecyOf(item.target) && redact(value) === value) return event('user.type', { ...payload, value });
    secrets.push(value);
    return event('user.type', { ...payload, value: undefined, password: REDACTED });
  });
  return framed({ site, outcome, events }, false, secrets, redact);
}
