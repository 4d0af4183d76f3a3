// A token bucket for each token, in this replica alone.
import { Refused } from '../failure.ts';

/** A token that was idle may send this many seconds' requests at once. */
const BURST_SECONDS = 10;

export class RateLimit {
  /** When each token's bucket is full again. */
  readonly #fullAt = new Map<string, number>();

  constructor(private readonly perSecond: number) {}

  take(id: string, now = performance.now() / 1000): void {
    const fullAt = Math.max(this.#fullAt.get(id) ?? 0, now) + 1 / this.perSecond;
    const wait = fullAt - now - BURST_SECONDS;
    if (wait <= 0) return void this.#fullAt.set(id, fullAt);
    const cause = `the token has sent over ${this.perSecond} requests a second`;
    throw new Refused(429, 'RATE_LIMITED', cause, 'try again after Retry-After, with larger batches', {
      'Retry-After': String(Math.ceil(wait)),
    });
  }
}
