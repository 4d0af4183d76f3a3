// Whether the site has answered all that a click asked of it. A request that failed stays unanswered.
import type { Page, Request, Response } from 'playwright-core';

/** How long a page gets to draw an answer, or to ask for one. */
const IDLE_MS = 1500;

export class Requests {
  readonly #unanswered = new Set<Request>();
  #answeredAt = 0;

  constructor(
    private readonly page: Page | undefined,
    private readonly hosts: string[],
  ) {
    page?.on('request', this.#onRequest).on('response', this.#onResponse);
  }

  areOver(clickedAt: number): boolean {
    return this.#unanswered.size === 0 && Date.now() - Math.max(clickedAt, this.#answeredAt) > IDLE_MS;
  }

  close(): void {
    this.page?.off('request', this.#onRequest).off('response', this.#onResponse);
  }

  readonly #onRequest = (request: Request): void => {
    const isData = /^(document|xhr|fetch)$/.test(request.resourceType());
    if (isData && this.hosts.includes(new URL(request.url()).host)) this.#unanswered.add(request);
  };

  readonly #onResponse = (response: Response): void => {
    if (response.status() < 400 && this.#unanswered.delete(response.request())) this.#answeredAt = Date.now();
  };
}
