// Records what is done in a browser context, in every tab and frame.
import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, BrowserContext, Page, Request, Response } from 'playwright-core';
import { isWebAddress } from '../agent/step.ts';
import type { Message } from '../page/messages.ts';
import { call, type Document, Documents, gone, type Tab, within } from '../perform/documents.ts';
import { isWrite } from '../perform/happenings.ts';
import { onAddressBar, onDialog } from './browser-controls.ts';
import { Demonstration, type Entry, type Place, withoutQueryValues } from './demonstration.ts';
import { FirstMoments } from './first-moments.ts';
import type { Demonstrated, Observed } from './recording.ts';

export interface Seen {
  steps: Demonstrated[];
  /** The words that the person pointed at as success. */
  pointed?: string;
  /** One for each host. `visited` if a tab went there, or a step was taken there. */
  hosts: { host: string; url: string; status?: number; visited?: true }[];
}

/** How long the last step's effect may take to arrive once the recording is told to end. */
const LINGER_MS = 500;
/** And how long, if that is a page still on its way. */
const LOAD_MS = 10_000;

export class Recorder extends EventEmitter<{ done: [] }> {
  private readonly documents: Documents;
  readonly #demonstration = new Demonstration();
  readonly #hosts = new Map<string, Seen['hosts'][number]>();
  readonly #places = new WeakMap<Document, Promise<Place>>();
  readonly #causes = new WeakMap<Request, Entry | undefined>();
  /** Finding a message's frame takes time, and nothing may overtake it. */
  #queue: Promise<void> = Promise.resolve();
  #failure: unknown;
  /** Navigations and writes under way, whose answers are a step's effect. */
  readonly #unanswered = new Set<Request>();

  readonly #firstMoments: FirstMoments;

  /** `isDriven`: a program gives the input. */
  constructor(
    private readonly context: BrowserContext,
    isDriven: boolean,
  ) {
    super();
    const start = `shadowTeach.watch(${isDriven})`;
    this.documents = new Documents(context, start);
    this.#firstMoments = new FirstMoments(start, (message, frameId) =>
      this.#hear(
        message,
        this.documents.in(frameId, LOAD_MS).then((found) => found && this.#placeOf(found)),
      ),
    );
    this.documents.on('message', (message, document) => this.#hear(message, this.#placeOf(document)));
    this.documents.on('tab', (tab) => this.#watchTab(tab));
    context.on('page', (page) => this.documents.follow(page).catch(gone));
    // With no listener, Playwright would answer each dialog before the person could.
    context.on('dialog', gone);
    context.on('request', (request) => {
      this.#next(() => void this.#causes.set(request, this.#demonstration.current));
      if (request.isNavigationRequest() || isWrite(request)) this.#unanswered.add(request);
    });
    const answered = (request: Request): boolean => this.#unanswered.delete(request);
    context
      .on('requestfinished', answered)
      .on('requestfailed', answered)
      .on('close', () => this.#unanswered.clear());
    context.on('response', (response) => this.#next(() => this.#noteResponse(response)));
  }

  /** Opens the first tab. */
  async begin(): Promise<Page> {
    const session = await this.#firstMoments.inTabs(this.context.browser() as Browser, (opener) => {
      if (this.documents.isTop(opener)) this.#noteEffect({ opens_tab: true });
      return this.documents.isTop(opener);
    });
    this.context.on('close', () => session.detach().catch(gone));
    return (await this.documents.follow(await this.context.newPage())).page;
  }

  #next(work: () => void | Promise<void>): void {
    this.#queue = this.#queue.then(work).catch((error) => {
      this.#failure ??= error;
      this.emit('done');
    });
  }

  #placeOf(document: Document): Promise<Place> {
    const known = this.#places.get(document);
    if (known) return known;
    const place = this.documents
      .pathOf(document)
      .catch(gone)
      .then((frame) => {
        // A hidden frame may be shown later.
        if (!frame) this.#places.delete(document);
        return { tab: document.tab.index, frame: frame ?? [document.frameId] };
      });
    this.#places.set(document, place);
    return place;
  }

  #hear(message: Message, place: Promise<Place | undefined>): void {
    if (message.is === 'done') this.emit('done');
    if (message.is === 'pointing')
      for (const each of this.documents.all()) call(each, 'setPointing', message.pointing).catch(gone);
    this.#next(async () => {
      if (message.is === 'step') this.#noteHost(message.before.url, { visited: true });
      // A tab may close before it is followed.
      this.#demonstration.hear(message, (await place) ?? { tab: this.documents.tabs.length - 1, frame: [] });
    });
  }

  #noteEffect(effect: Observed): void {
    this.#next(() => void Object.assign(this.#demonstration.current?.step.effect ?? {}, effect));
  }

  #watchTab(tab: Tab): void {
    this.#firstMoments.inFramesOf(tab.session);
    tab.page.on('download', () => this.#noteEffect({ downloads: true }));

    onDialog(tab, (dialog) => this.#next(() => this.#demonstration.addDialog(dialog)));
    onAddressBar(tab, (url, frameId) => {
      if (this.documents.isTop(frameId))
        this.#next(() => this.#demonstration.add({ action: 'navigate', url }, { tab: tab.index, frame: [] }));
    });
  }

  #noteResponse(response: Response): void {
    const request = response.request();
    const visited = isTabNavigation(request) || undefined;
    this.#noteHost(response.url(), { status: response.status(), ...(visited && { visited }) });
    const effect = this.#causes.get(request)?.step.effect;
    if (effect && isWrite(request) && response.status() < 400)
      effect.writes = [...new Set([...(effect.writes ?? []), new URL(response.url()).host])];
  }

  #noteHost(url: string, facts: { status?: number; visited?: true }): void {
    if (!isWebAddress(url)) return;
    const { host } = new URL(url);
    this.#hosts.set(host, { host, url: withoutQueryValues(url), ...facts, ...this.#hosts.get(host) });
  }

  async #lookOnceMore(): Promise<void> {
    await sleep(LINGER_MS);
    for (const request of this.#unanswered)
      await (await request.response().catch(gone))?.finished().catch(gone);
    for (const { page } of this.documents.tabs) {
      // A round trip, in which the tab takes up its new document.
      await page.evaluate('0').catch(gone);
      await page.waitForLoadState('domcontentloaded').catch(gone);
    }
    for (const document of this.documents.all()) {
      const snapshot = await call(document, 'snapshot').catch(gone);
      if (snapshot) this.#hear({ is: 'snapshot', snapshot }, this.#placeOf(document));
    }
  }

  async finish(): Promise<Seen> {
    await within(this.#lookOnceMore(), LOAD_MS);
    await this.#queue;
    if (this.#failure) throw this.#failure;
    const { pointed } = this.#demonstration;
    return { steps: this.#demonstration.steps(), pointed, hosts: [...this.#hosts.values()] };
  }
}

function isTabNavigation(request: Request): boolean {
  try {
    return request.isNavigationRequest() && !request.frame().parentFrame();
  } catch {
    // Only a new tab's first request has no frame yet.
    return true;
  }
}
