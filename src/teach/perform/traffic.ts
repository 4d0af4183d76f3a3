// Whether a page's scripts are still fetching code or data. Until they finish, a control may look ready and not be.
import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession } from 'playwright-core';
import { gone } from './documents.ts';

/** One request often leads to the next within this long. */
const QUIET_MS = 50;
/** A request that takes longer is taken for a long poll. */
const PATIENCE_MS = 2000;

export class Traffic {
  readonly #started = new Map<string, number>();
  #lastEnd = 0;

  watch(session: CDPSession): void {
    const end = ({ requestId }: { requestId: string }): void => {
      if (this.#started.delete(requestId)) this.#lastEnd = Date.now();
    };
    session.on('Network.requestWillBeSent', ({ requestId, type = '', initiator }) => {
      if (/^(Script|XHR|Fetch)$/.test(type) && initiator.type !== 'parser')
        this.#started.set(requestId, Date.now());
    });
    session.on('Network.loadingFinished', end).on('Network.loadingFailed', end);
    session.on('Runtime.executionContextsCleared', () => this.#started.clear());
    session.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }).catch(gone);
  }

  isBusy(): boolean {
    const now = Date.now();
    return now - this.#lastEnd < QUIET_MS || [...this.#started.values()].some((at) => now - at < PATIENCE_MS);
  }

  async settle(deadline: number): Promise<void> {
    while (this.isBusy() && Date.now() < deadline) await sleep(10);
  }
}
