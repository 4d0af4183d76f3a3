// Whether a page is still fetching code or data. Until it finishes, a control may look ready and not be.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page, Request } from 'playwright-core';

/** One request often leads to the next within this long. */
const QUIET_MS = 50;
/** A request that takes longer is taken for a long poll. */
const PATIENCE_MS = 2000;
/** How long a page gets to draw an answer, or to ask for one. */
const IDLE_MS = 1500;

type Asker = 'page' | 'step';

export class Traffic {
  /** When each began that has not ended, and each that the site has not answered well. */
  readonly #open = new Map<Request, number>();
  readonly #unanswered = new Map<Request, number>();
  /** What the document has asked of the site, as it loaded or for a step, and is still without an answer. */
  readonly #awaited = new Map<Request, Asker>();
  #asker: Asker | undefined;
  #endedAt = 0;
  #answeredAt = 0;

  constructor(private readonly hosts: string[]) {}

  watch(page: Page): void {
    const end = (request: Request): void => {
      this.#awaited.delete(request);
      if (this.#open.delete(request)) this.#endedAt = Date.now();
    };
    page.on('requestfinished', end).on('requestfailed', end);
    page.on('request', (request) => {
      const [type, { host }] = [request.resourceType(), new URL(request.url())];
      if (/^(script|xhr|fetch)$/.test(type)) this.#open.set(request, Date.now());
      if (!/^(document|xhr|fetch)$/.test(type) || !this.hosts.includes(host)) return;
      this.#unanswered.set(request, Date.now());
      if (this.#asker && type !== 'document') this.#awaited.set(request, this.#asker);
    });
    page.on('response', (response) => {
      const request = response.request();
      if (response.status() < 400 && this.#unanswered.delete(request)) this.#answeredAt = Date.now();
      // Its body is yet to come.
      if (this.#awaited.delete(request)) this.#open.set(request, Date.now());
      // Those of a document that is replaced may never be said to end.
      if (request.isNavigationRequest() && request.frame() === page.mainFrame()) {
        this.#open.clear();
        this.#awaited.clear();
        this.#asker = 'page';
      }
    });
  }

  /** Whether the requests that follow are a step's own. However slow, those are not taken for long polls. */
  expect(isAsking: boolean): void {
    this.#asker = isAsking ? 'step' : undefined;
    if (!isAsking) this.#awaited.clear();
  }

  /**
   * Waits for their answers, once, and says whether there was any to wait for. Many a page polls as it loads, so that
   * is waited for only before its data are used: it may be the record that fills its form.
   */
  async hear(timeout: number, usesData: boolean): Promise<boolean> {
    const due = (): Request[] =>
      [...this.#awaited].flatMap(([request, asker]) => (usesData || asker === 'step' ? request : []));
    if (due().length === 0) return false;
    const deadline = Date.now() + timeout;
    this.#asker = undefined;
    while (due().length > 0 && Date.now() < deadline) await sleep(10);
    for (const request of due()) this.#awaited.delete(request);
    await this.settle(deadline);
    return true;
  }

  isBusy(): boolean {
    const now = Date.now();
    return now - this.#endedAt < QUIET_MS || [...this.#open.values()].some((at) => now - at < PATIENCE_MS);
  }

  async settle(deadline: number): Promise<void> {
    while (this.isBusy() && Date.now() < deadline) await sleep(10);
  }

  /** Whether the site has answered, without an error, all that a click between these two times asked of it. */
  isAnswered(from: number, to: number): boolean {
    const isIdle = Date.now() - Math.max(to, this.#answeredAt) > IDLE_MS;
    return isIdle && [...this.#unanswered.values()].every((at) => at < from);
  }
}
