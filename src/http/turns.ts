// A body takes many times its size once parsed, so large ones take turns. Small ones go together, and share a commit.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { overloaded } from './failure.ts';

/** Just short of the ten seconds after which an exporter gives up. */
const MAX_WAIT_MS = 8000;

/** V8 lets its heap grow to several times what is alive, so the copies of large bodies would pile up. */
const LARGE_BODY = 4 * 1024 * 1024;

let gc: (() => void) | undefined;

export function tidyAfter(bytes: number): void {
  if (bytes <= LARGE_BODY) return;
  setFlagsFromString('--expose-gc');
  gc ??= runInNewContext('gc') as () => void;
  gc();
}

export class Turns {
  #working = 0;
  readonly #waiting: { bytes: number; start(): void }[] = [];

  constructor(private readonly bytesAtOnce = 512 * 1024) {}

  /** In the order of arrival. */
  async take<Result>(bytes: number, work: () => Promise<Result>): Promise<Result> {
    const arrivedAt = performance.now();
    await new Promise<void>((start) => {
      this.#waiting.push({ bytes, start });
      this.#admit();
    });
    try {
      if (performance.now() - arrivedAt > MAX_WAIT_MS) throw overloaded();
      return await work();
    } finally {
      this.#working -= bytes;
      // After this one's answer has been sent, and other requests have been heard.
      setImmediate(() => {
        tidyAfter(bytes);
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
