// A request that is sent again under its Idempotency-Key gets the first decision, and makes no other.
import { ShadowError } from '../error.ts';
import { canonicalize } from '../evidence/canonical.ts';
import type { Appender, Lookups } from '../ledger/appender.ts';
import type { StoredEvent } from '../ledger/events.ts';
import type { Digest } from '../ledger/keys/files.ts';
import { changedStream, OWN_PREFIX } from '../ledger/streams.ts';
import { entryOf } from './decisions.ts';
import type { Loan } from './engine/loan.ts';
import type { Recorded, Response } from './record.ts';
import { DECISIONS } from './streams.ts';

/** What is kept of the first request. The answer is read from its event, so erasure reaches it. */
interface First {
  request: string;
  id: string;
}

export class Retries<Body extends Response> {
  readonly #cursor: string;
  readonly #request: string;

  constructor(digest: Digest, key: string, kind: 'decide' | 'deliberate', loan: Loan) {
    this.#cursor = `decided/${digest(key)}`;
    this.#request = digest(key + kind + canonicalize(loan));
  }

  /** Undefined if the key is new. */
  first(log: Lookups): Recorded<Body> | undefined {
    const stored = log.cursor(this.#cursor);
    if (stored === undefined) return undefined;
    const { request, id } = JSON.parse(stored) as First;
    if (request !== this.#request) {
      throw new ShadowError('CONFLICT', 'this Idempotency-Key was used for another request', 'use a new key');
    }
    const event = eventOf(log, id);
    const { exhibit } = entryOf(event);
    if (exhibit) return { id, body: { ...(exhibit.response as Body), attestation: exhibit.attestation } };
    throw new ShadowError('CONFLICT', `this request got decision ${id}, which is erased`, 'use a new key');
  }

  /** The first answer is read back too, so that every answer has the same bytes. */
  once(writer: Appender, decide: () => Recorded<Body>): Recorded<Body> {
    if (writer.cursor(this.#cursor) === undefined) {
      writer.setCursor(
        this.#cursor,
        JSON.stringify({ request: this.#request, id: decide().id } satisfies First),
      );
    }
    return this.first(writer) as Recorded<Body>;
  }
}

function eventOf(log: Lookups, id: string): StoredEvent {
  const stream = log.stream(OWN_PREFIX + DECISIONS);
  const number = Number.parseInt(id, 10);
  const [event] = stream ? log.events(stream, number - 1, number) : [];
  if (!event) throw changedStream(OWN_PREFIX + DECISIONS);
  return event;
}
