// A body takes many times its size once parsed, so large ones take turns. Small ones go together, and share a commit.
import { overloaded } from './failure.ts';
import { tidyAfter } from './heap.ts';

/** Just short of the ten seconds after which an exporter gives up. */
const MAX_WAIT_MS = 8000;

export class Turns {
  #working = 0;
  readonly #waiting: { bytes: number; start(): void }[] = [];

  constructor(
    private readonly bytesAtOnce = 512 * 1024,
    private readonly maxWait = MAX_WAIT_MS,
  ) {}

  /** In the order of arrival. `used` is for work that may need less than it asked for. */
  async take<Result>(
    bytes: number,
    work: () => Promise<Result>,
    used = (): number => bytes,
  ): Promise<Result> {
    const arrivedAt = performance.now();
    await new Promise<void>((start) => {
      this.#waiting.push({ bytes, start });
      this.#admit();
    });
    try {
      if (performance.now() - arrivedAt > this.maxWait) throw overloaded();
      return await work();
    } finally {
      this.#working -= bytes;
      // After this one's answer has been sent, and other requests have been heard.
      setImmediate(() => {
        tidyAfter(used());
        this.#admit();
      });
    }
  }

  #admit(): void {
    for (let next = this.#waiting[0]; next; next = this.#waiting[0]) {
      if (this.#working > 0 && this.#working + next.bytes > this.bytesAtOnce) return;
      this.#working += next.bytes;
      this.#waiting.shift()?.start();
    }
  }
}
