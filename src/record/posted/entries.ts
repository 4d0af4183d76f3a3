// Turns what was posted into a header and entries with no secret left. It is done before the lock is taken.
import { DetailedError, ShadowError } from '../../error.ts';
import { canonicalize } from '../../evidence/canonical.ts';
import type { Header } from '../../evidence/format.ts';
import { asCount, asObject, type Json, type JsonObject } from '../../json.ts';
import type { Entry } from '../../ledger/appender.ts';
import { commit, toPlainJson } from '../../ledger/capture.ts';
import { schemaVersions } from '../../ledger/seal.ts';
import { bound } from '../bound.ts';
import { isoTime, type Policy } from '../policy.ts';
import type { Scribe } from '../recorder.ts';
import type { Description, PostedEvent } from './request.ts';

/** Readers believe these because only Shadow writes them. */
const RESERVED = ['key', 'late', 'withheld', 'seal', 'via', 'posted', 'session', 'project', 'flags'];
/** Extensions outlive erasure, so they are no place for content. */
const MAX_EXTENSIONS = 8192;

export function headerOf({ redact }: Policy, id: string, given: Description, entries: Entry[]): Header {
  if (redact(id) !== id) throw invalid('the session id looks like a secret', 'choose another');
  const { agent, environment_fingerprint: environment } = given;
  const described = {
    agent: { ...agent, identity_ref: agent.identity_ref ?? null },
    models: (given.models ?? []).map(({ model_id, provider = null, sampling_params_hash = null }) => ({
      model_id,
      provider,
      sampling_params_hash,
    })),
    environment_fingerprint: { ...environment, hostname_hash: environment.hostname_hash ?? null },
  };
  const earliest = entries.map(({ at }) => at).sort()[0] as string;
  return {
    ...(redact(toPlainJson(described)) as typeof described),
    session_id: id,
    session_started_at_utc: timeOf(given.started_at_utc, earliest),
    session_ended_at_utc: null,
    schema_versions: schemaVersions(),
  };
}

export function entriesOf(recorder: Scribe, id: string, events: PostedEvent[], now: string): Entry[] {
  return events.map((event, index) => {
    try {
      return entryOf(recorder, id, event, now);
    } catch (error) {
      if (!(error instanceof ShadowError)) throw error;
      throw new DetailedError('INPUT_INVALID', `events[${index}]: ${error.message}`, error.hint, { index });
    }
  });
}

function entryOf({ ledger, policy }: Scribe, session: string, event: PostedEvent, now: string): Entry {
  const data = policy.redact(toPlainJson(event.payload ?? {}));
  const { text, hash } = commit(bound({ data }).data as Json);
  const extensions = extensionsOf(policy, event);
  const isWithheld = policy.hashesOnly || event.payload_ref === null;
  if (isWithheld) extensions.withheld = true;
  if (event.id) {
    extensions.key = ledger.digest(`${session}\n${event.id}`).slice(0, 24);
    // Tells a retry from another event under the same id.
    extensions.posted = ledger.digest(session + canonicalOf(event)).slice(0, 16);
  }
  const at = timeOf(event.ts_utc, now);
  return {
    type: event.event_type,
    actor: event.actor,
    at,
    payload: isWithheld ? null : text,
    payloadHash: hash,
    extensions,
  };
}

function extensionsOf({ redact }: Policy, { extensions, payload_ref: ref }: PostedEvent): JsonObject {
  if (!extensions && !ref) return {};
  const given = toPlainJson(ref ? { ...extensions, payload_ref: ref } : extensions) as JsonObject;
  const forged = RESERVED.find((name) => Object.hasOwn(given, name));
  if (forged) throw invalid(`the extension "${forged}" is Shadow's own`, 'give it another name');
  if (JSON.stringify(given).length > MAX_EXTENSIONS) {
    throw invalid(
      `its extensions are over ${MAX_EXTENSIONS} characters`,
      'move their content to the payload',
    );
  }
  if (Object.values(asObject(given.tokens)).some((count) => count !== asCount(count))) {
    throw invalid('a member of the extension "tokens" is not a count', 'give whole numbers from 0 up');
  }
  return { ...(redact(given) as JsonObject) };
}

/** The same for two requests that differ only in spacing and in the order of members. */
export function canonicalOf({ payload, ...rest }: Record<string, unknown>): string {
  // Apart, since a payload may be nested to the very limit.
  return canonicalize(toPlainJson(rest)) + canonicalize(toPlainJson(payload));
}

function timeOf(given: string | null | undefined, otherwise: string): string {
  const time = given ? isoTime(given) : otherwise;
  if (time === undefined)
    throw invalid(`${given} is out of range`, 'give a time between the years 0 and 9999');
  return time;
}

function invalid(cause: string, hint: string): ShadowError {
  return new ShadowError('INPUT_INVALID', cause, hint);
}
