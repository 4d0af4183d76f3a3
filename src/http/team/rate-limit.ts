// A token bucket for each sender, in this replica alone.
import { Refused } from '../failure.ts';

/** A sender that was idle may send this many seconds' requests at once. */
const BURST_SECONDS = 10;

export class RateLimit {
  /** When each sender's bucket is full again. */
  readonly #fullAt = new Map<string, number>();
  #sweptAt = 0;

  /** `whose` says which requests are counted together, as in "with this token". */
  constructor(
    private readonly perSecond: number,
    private readonly whose: string,
  ) {}

  take(id: string, now = performance.now() / 1000): void {
    if (now - this.#sweptAt > BURST_SECONDS) this.#forgetIdle(now);
    const fullAt = Math.max(this.#fullAt.get(id) ?? 0, now) + 1 / this.perSecond;
    const wait = fullAt - now - BURST_SECONDS;
    if (wait <= 0) return void this.#fullAt.set(id, fullAt);
    const cause = `over ${this.perSecond} requests a second have come ${this.whose}`;
    throw new Refused(429, 'RATE_LIMITED', cause, 'try again after Retry-After, with fewer requests', {
      'Retry-After': String(Math.ceil(wait)),
    });
  }

  #forgetIdle(now: number): void {
    this.#sweptAt = now;
    for (const [id, fullAt] of this.#fullAt) if (fullAt <= now) this.#fullAt.delete(id);
  }
}
