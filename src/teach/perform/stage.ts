// One run's view of the browser: it aims, acts and checks, each within the time limit.
import type { BrowserContext } from 'playwright-core';
import type { Effect, Step } from '../agent/agent.ts';
import { firstLine } from '../browser/launch.ts';
import type { Aimed, Move, Obstacle } from '../page/aim.ts';
import type { Confirmed } from '../page/confirm.ts';
import type { Baseline } from '../page/effects.ts';
import type { PageApi } from '../page/main.ts';
import { type Answer, call, type Document, Documents, gone, type Tab, within } from './documents.ts';
import { Happenings } from './happenings.ts';
import { giveInput } from './input.ts';
import { Traffic } from './traffic.ts';

/** A wait inside a page is cut into slices, so that what happens outside it is noticed. */
const SLICE_MS = 1500;
/** A page that fetches for longer is taken for one that always does. */
const BUSY_MS = 4000;
const OPEN_MS = 15_000;
const MAX_MISSES = 5;
const MISSED = 'the page kept moving it';

export type Readied = Aimed & { document: Document };

export class Stage {
  readonly documents: Documents;
  readonly happenings: Happenings;
  readonly traffic: Traffic;
  readonly #lasting: [Effect, Baseline][] = [];
  /** The steps whose banner was not there. */
  readonly #skipped: Step[] = [];
  /** Where the last step was, for a key that follows it and for the screenshot. */
  #place: { tab: number; frame?: string[] } = { tab: 0 };

  constructor(
    private readonly context: BrowserContext,
    hosts: string[],
    readonly timeout: number,
  ) {
    this.documents = new Documents(context);
    this.traffic = new Traffic(hosts);
    this.documents.on('tab', ({ page }) => this.traffic.watch(page));
    this.happenings = new Happenings(this.documents, hosts);
  }

  /** Returns what went wrong, if anything did. */
  async navigate(url: string, index = 0): Promise<Obstacle | undefined> {
    this.#place = { tab: index };
    try {
      const { page } =
        this.documents.tabs[index] ?? (await this.documents.follow(await this.context.newPage()));
      await page.goto(url, { waitUntil: 'commit', timeout: Math.max(this.timeout, OPEN_MS) });
      return undefined;
    } catch (error) {
      return { problem: `the page did not open: ${firstLine(error)}` };
    }
  }

  /** Asks the document at the last step's place, once it has stopped fetching. Undefined if there is none. */
  async ask<Name extends keyof PageApi>(
    name: Name,
    ...values: Parameters<PageApi[Name]>
  ): Promise<Answer<Name> | undefined> {
    await this.traffic.settle(Date.now() + Math.min(BUSY_MS, this.timeout));
    const [document] = await this.documents.at(this.#place.tab, this.#place.frame);
    return document && within(call(document, name, ...values).catch(gone), this.timeout);
  }

  moveTo({ tab = 0, target }: Step): void {
    if (target || tab !== this.#place.tab) this.#place = { tab, frame: target?.frame };
  }

  async aim(step: Move, timeout = this.timeout): Promise<Readied | Obstacle> {
    this.moveTo(step);
    const usesData = step.commit === true || !/click|hover/.test(step.action);
    const attempt = async (document: Document, slice: number): Promise<Readied | Obstacle> => {
      const aimed = await call(document, 'aim', step, slice);
      if (!('by' in aimed)) return aimed;
      const point = aimed.point && (await this.documents.inTab(document, aimed.point));
      return aimed.point && !point
        ? { problem: 'something covers its frame' }
        : { ...aimed, point, document };
    };
    for (
      const deadline = Date.now() + Math.min(BUSY_MS, this.timeout);
      ;
      await this.traffic.settle(deadline)
    ) {
      const aimed = await this.#persist(attempt, undefined, timeout);
      if ('by' in aimed && (await this.traffic.hear(this.timeout, usesData))) continue;
      if ('problem' in aimed || !this.traffic.isBusy() || Date.now() >= deadline) return aimed;
    }
  }

  /** Gives the input, and waits for its effect. */
  async act(step: Step, first: Readied): Promise<Obstacle | undefined> {
    let aimed: Readied | Obstacle = first;
    for (let misses = 0; 'by' in aimed; misses++) {
      const fault = await this.#actOnce(step, aimed);
      if (fault !== MISSED || misses === MAX_MISSES)
        return fault === undefined ? undefined : { problem: fault };
      aimed = await this.aim(step);
    }
    return aimed;
  }

  /** Whether one of the skipped steps has found its banner by now. */
  async closeLateBanners(): Promise<boolean> {
    for (const step of this.#skipped.splice(0)) {
      const aimed = await this.aim(step);
      if ('by' in aimed && !(await this.act(step, aimed)) && aimed.by !== 'skip') return true;
    }
    return false;
  }

  async #actOnce(step: Step, aimed: Readied): Promise<string | undefined> {
    const { document, baseline, by } = aimed;
    if (by === 'skip') this.#skipped.push(step);
    if (by === 'nothing' || by === 'skip') return undefined;
    const { page } = document.tab;
    this.happenings.expect(step);
    this.traffic.expect(!step.commit);
    const given = giveInput(document, step, aimed, this.timeout).then(
      () => ({}),
      (error) => ({ error }),
    );
    const sent = await within(given, this.timeout + SLICE_MS);
    if (!sent) return 'the page does not respond';
    if ('error' in sent && !page.isClosed()) return firstLine(sent.error);
    const { navigates, shows, hides, shows_any, hides_any } = step.effect ?? {};
    const staysOpen = navigates || shows || hides || shows_any || hides_any;
    const attempt = (now: Document, slice: number): Promise<Confirmed | Obstacle> =>
      call(now, 'confirm', step, baseline, slice);
    // A step with nothing to show may have closed its own tab or frame.
    const seen = await this.#persist(attempt, staysOpen ? undefined : { hasMissed: false });
    if ('problem' in seen) return seen.problem;
    if (seen.hasMissed) return MISSED;
    if (step.effect?.lasts) this.#lasting.push([step.effect, baseline]);
    for (const deadline = Date.now() + this.timeout; ; await this.documents.change(100)) {
      const missing = this.happenings.missing(step);
      if (this.happenings.surprise || !missing || Date.now() > deadline)
        return this.happenings.surprise ?? missing;
    }
  }

  /** Tries in whichever document is at the step's place, through any navigation, until there is no problem. */
  async #persist<Result extends object>(
    attempt: (document: Document, slice: number) => Promise<Result | Obstacle>,
    ifGone?: Result,
    timeout = this.timeout,
  ): Promise<Result | Obstacle> {
    const { tab, frame } = this.#place;
    const deadline = Date.now() + timeout;
    let obstacle: Obstacle = { problem: frame ? 'its frame is not there' : 'its tab is not open' };
    do {
      if (this.happenings.surprise) return { problem: this.happenings.surprise };
      const [document, ...others] = await this.documents.at(tab, frame);
      const slice = Math.max(0, Math.min(SLICE_MS, deadline - Date.now()));
      if (others.length > 0) obstacle = { problem: `${others.length + 1} frames match` };
      else if (document) {
        const result = await within(attempt(document, slice).catch(gone), this.timeout + SLICE_MS);
        if (result && !('problem' in result)) return result;
        obstacle = result ?? { problem: 'the page does not respond' };
        if ((await this.documents.at(tab, frame))[0] !== document) continue;
      } else if (ifGone) return ifGone;
      await this.documents.change(document ? 20 : 100);
    } while (Date.now() < deadline);
    return obstacle;
  }

  /** An effect that was to last, and did not. */
  async undone(): Promise<string | undefined> {
    if (this.#lasting.length === 0) return undefined;
    await this.traffic.settle(Date.now() + BUSY_MS);
    const found = await this.#persist(async (document) => ({
      undone: await call(document, 'undone', this.#lasting),
    }));
    return 'problem' in found ? found.problem : found.undone;
  }

  /** Whether any tab or frame shows the text, now or within the time. */
  async shows(text: string, timeout: number): Promise<boolean> {
    const deadline = Date.now() + timeout;
    for (let slice = 0; ; slice = 250) {
      const asked = this.documents.all().map((document) => call(document, 'shows', text, slice).catch(gone));
      const answers = await within(Promise.all(asked), this.timeout);
      if (answers?.includes(true)) return true;
      if (Date.now() >= deadline) return false;
      if (!answers?.includes(false)) await this.documents.change(100);
    }
  }

  /** None unless every document could be masked. */
  screenshot(secrets: string[]): Promise<Buffer | undefined> {
    const open = this.documents.tabs.filter(({ page }) => !page.isClosed());
    const tab: Tab | undefined = open.find(({ index }) => index === this.#place.tab) ?? open.at(-1);
    const inTab = (): Document[] => this.documents.all().filter((document) => document.tab === tab);
    const take = async (): Promise<Buffer | undefined> => {
      const masked = inTab();
      await Promise.all(masked.map((document) => call(document, 'mask', secrets)));
      const picture = await tab?.page.screenshot();
      return inTab().every((document) => masked.includes(document)) ? picture : undefined;
    };
    return within(take().catch(gone), Math.max(this.timeout, 5000));
  }
}
