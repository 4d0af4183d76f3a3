// Brings the indexes up to date in quiet moments, so that neither a burst of writes nor the next reader pays for it.
// What arrives over HTTP has no turn whose end would start a sync, so that follows from here too.
import { verdictsIndex } from '../credit/verdicts-index.ts';
import { messageOf, ShadowError } from '../error.ts';
import { advance } from '../ledger/indexes.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { RECORD_INDEXES } from '../record/indexes.ts';
import { syncInBackground } from '../team/sync/follow-up.ts';

const QUIET_MS = 250;
const SYNC_MS = 30_000;

export class Upkeep {
  #timer: NodeJS.Timeout | undefined;
  #syncTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly ledger: Ledger,
    private readonly warn: (text: string) => void,
  ) {}

  /** Call it after each write. */
  postpone(delay = QUIET_MS): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#step(), delay);
    this.#syncTimer ??= setTimeout(() => this.#sync(), SYNC_MS);
  }

  stop(): void {
    clearTimeout(this.#timer);
    if (this.#syncTimer) this.#sync();
  }

  #sync(): void {
    clearTimeout(this.#syncTimer);
    this.#syncTimer = undefined;
    syncInBackground(this.ledger.home);
  }

  /** One transaction at a time, with room between for requests and for hooks. */
  #step(): void {
    try {
      const isBehind = this.ledger.write((writer) =>
        [...RECORD_INDEXES, verdictsIndex].some((index) => advance(writer, index) < writer.size),
      );
      if (isBehind) this.postpone(QUIET_MS / 10);
    } catch (error) {
      if (error instanceof ShadowError && error.code === 'LEDGER_BUSY') this.postpone();
      else this.warn(`the indexes are behind: ${messageOf(error)}`);
    }
  }
}
