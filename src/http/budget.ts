// Bounds the bytes of bodies in memory, whatever the number of clients. A body that waits stays in its client's socket.
import type { ServerResponse } from 'node:http';
import { finished } from 'node:stream';
import { overloaded } from './failure.ts';
import { Turns } from './turns.ts';

const MIB = 1024 * 1024;
/** Four times gRPC's limit, which exporters size their batches for. A body takes up to ten times its size. */
export const MAX_BODY = 16 * MIB;
/** Node reads this much of a body unasked, so making it wait would save nothing. */
const SMALL_BODY = 64 * 1024;
/** Of the bytes that no turn covers: from here bodies wait for a turn, and from here some are refused. */
const [CROWDED, FULL] = [4 * MIB, MAX_BODY];
/** For how long a client that is sending its body, or reading its answer, may keep others waiting. */
const PATIENCE_MS = 2000;
/** One that has sent nothing for this long keeps nobody waiting. */
const SILENCE_MS = 100;
/** Half of the time in which a request must have arrived. */
const MAX_WAIT_MS = 30_000;

export class Budget {
  readonly turns = new Turns(MAX_BODY, MAX_WAIT_MS);
  /** The bytes that no turn covers. */
  loose = 0;
  /** How to end each request whose client is slow. */
  readonly slow = new Map<Share, () => void>();

  /** False if there is too little, even without the slow. */
  makeRoom(): boolean {
    if (this.loose <= FULL) return true;
    // The stalled go first, then those who lose least. Were it the oldest, slow clients that retry would never finish.
    const worth = (share: Share): number => (share.isStalled ? 0 : share.size);
    for (const [share, drop] of [...this.slow].sort(([one], [other]) => worth(one) - worth(other))) {
      if (this.loose <= FULL) break;
      if (share.size <= SMALL_BODY) continue;
      drop();
      share.close();
    }
    return this.loose <= FULL;
  }
}

/** One request's part of the budget. It lasts until the answer is sent, which may be as large as the body. */
export class Share {
  size = 0;
  #state: 'loose' | 'waiting' | 'turn' | 'lapsed' | 'closed' = 'loose';
  #endTurn: (() => void) | undefined;
  #timer: NodeJS.Timeout | undefined;
  #drop: (() => void) | undefined;
  #grewAt = 0;

  /** `expected` is the most that the body can come to. */
  constructor(
    private readonly budget: Budget,
    outgoing: ServerResponse,
    private readonly expected: number,
  ) {
    finished(outgoing, () => this.close());
  }

  get isStalled(): boolean {
    return performance.now() - this.#grewAt > PATIENCE_MS / 2;
  }

  /** If it returns a promise, read no more until that resolves. It rejects if the request is to be refused. */
  grow(bytes: number): Promise<void> | undefined {
    this.size += bytes;
    this.#grewAt = performance.now();
    if (this.#state === 'turn' || this.#state === 'closed') return undefined;
    this.budget.loose += bytes;
    if (!this.budget.makeRoom() && this.size > SMALL_BODY) return Promise.reject(overloaded());
    const mustWait = this.#state === 'loose' && this.size > SMALL_BODY && this.budget.loose > CROWDED;
    return mustWait ? this.#takeTurn() : undefined;
  }

  /**
   * Give `drop` while the next step is the client's. One that is slow about it loses its turn but goes on, unless its
   * bytes are needed for others.
   */
  awaitClient(drop: (() => void) | undefined): void {
    clearTimeout(this.#timer);
    this.budget.slow.delete(this);
    this.#drop = drop;
    if (!drop || this.#state === 'closed') return;
    this.#timer = setTimeout(() => this.#lapse(drop), PATIENCE_MS).unref();
  }

  close(): void {
    this.awaitClient(undefined);
    this.#become('closed');
  }

  #takeTurn(): Promise<void> {
    clearTimeout(this.#timer);
    this.budget.slow.delete(this);
    this.#become('waiting');
    return new Promise((start, refuse) => {
      const hold = async (): Promise<void> => {
        start();
        if (this.#state !== 'waiting') return;
        this.#become('turn');
        this.awaitClient(this.#drop);
        const watch = this.#watchForSilence();
        await new Promise<void>((end) => {
          this.#endTurn = end;
        });
        clearInterval(watch);
      };
      this.budget.turns.take(this.expected, hold, () => this.size).catch(refuse);
    });
  }

  /** By ticks and not by the clock, since a busy server has not looked at the socket. */
  #watchForSilence(): NodeJS.Timeout {
    const drop = this.#drop;
    let seen = 0;
    return setInterval(() => {
      if (drop && drop === this.#drop && this.size === seen) this.#lapse(drop);
      seen = this.size;
    }, SILENCE_MS).unref();
  }

  #lapse(drop: () => void): void {
    this.budget.slow.set(this, drop);
    if (this.#state === 'turn') this.#become('lapsed');
    this.budget.makeRoom();
  }

  #become(state: 'waiting' | 'turn' | 'lapsed' | 'closed'): void {
    const looseNow = (): number => (this.#state === 'turn' || this.#state === 'closed' ? 0 : this.size);
    this.budget.loose -= looseNow();
    this.#state = state;
    this.budget.loose += looseNow();
    this.#endTurn?.();
  }
}
