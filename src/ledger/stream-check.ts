import { sha256 } from '#crypto';
import { hashLink } from '../evidence/chain.ts';
import { matchesPayload } from '../evidence/payloads.ts';
import type { JsonObject } from '../json.ts';
import { linkOf, type StoredEvent } from './events.ts';
import type { Stream } from './streams.ts';
import { Tampering } from './tampering.ts';

/** Follows one stream from its header, and throws at the first event that is not what was hashed. */
export class StreamCheck {
  length = 0;
  head: string;
  readonly name: string;

  constructor(
    { name, header }: Pick<Stream, 'name' | 'header'>,
    private readonly isErased: (leaf: number) => boolean = () => false,
  ) {
    this.name = name;
    this.head = sha256(header);
  }

  follow(event: StoredEvent): void {
    const { name, length: seq } = this;
    const place = { stream: name, seq };
    if (event.seq !== seq) throw this.missing();
    if (hashLink(linkOf(event, this.head), event.extensions) !== event.hash) {
      throw new Tampering('event_changed', `event ${seq} of ${name} was changed or moved`, place);
    }
    const isWhole =
      event.payload === null
        ? event.mayLackPayload ||
          (JSON.parse(event.extensions) as JsonObject).withheld === true ||
          this.isErased(event.leaf)
        : matchesPayload(event.payload, event.payloadHash);
    if (!isWhole) {
      const how = event.payload === null ? 'removed' : 'changed';
      throw new Tampering('payload_changed', `the payload of event ${seq} of ${name} was ${how}`, place);
    }
    this.length++;
    this.head = event.hash;
  }

  /** That the event expected next is not there. */
  missing(): Tampering {
    return missingEvent(this.name, this.length);
  }
}

export function missingEvent(stream: string, seq: number): Tampering {
  return new Tampering('event_missing', `event ${seq} of ${stream} was removed or moved`, { stream, seq });
}

/** Checks one event without its whole stream, given the one before it if there is one. Returns its `prev_hash`. */
export function checkAlone(check: StreamCheck, event: StoredEvent, before: StoredEvent | undefined): string {
  if (before) [check.length, check.head] = [event.seq, before.hash];
  const { head } = check;
  check.follow(event);
  return head;
}
