// Finds a row in a list of several pages, and makes sure that no other page has its like.
import type { Step } from '../agent/agent.ts';
import { parametersIn } from '../agent/template.ts';
import type { Obstacle } from '../page/aim.ts';
import type { List, Listing, Way } from '../page/lists.ts';
import { hasLetters, surplus } from '../page/phrases.ts';
import { gone } from './documents.ts';
import type { Readied, Stage } from './stage.ts';

const MAX_PAGES = 1000;
const IF_UNIQUE = 'or `unique: true` if no two rows can have this value';

/** Whether a run's values choose the row. A number that a control is named by is more often a day of a calendar. */
export function picksRow({ target, pager, unique }: Step, filled: Step): boolean {
  const varies = (text = ''): boolean => parametersIn(text).length > 0;
  const isNamed = varies(target?.name) && hasLetters(filled.target?.name ?? '') && target?.role !== 'option';
  return !unique && (pager !== undefined || varies(target?.row) || isNamed);
}

export class Pages {
  readonly #list: List;
  /** The pages that were left, each as a whole and row by row. */
  readonly #seen = new Set<string>();

  constructor(
    private readonly stage: Stage,
    private readonly step: Step,
  ) {
    this.#list = { target: step.target as List['target'], pager: step.pager, page: 1 };
  }

  /** Turns to the first page that has the target. */
  async seek(): Promise<Readied | Obstacle> {
    const { stage, step } = this;
    if (!step.pager) return stage.aim(step);
    let shown = await this.#awaited(
      ({ matches, rows, next }) => matches.length > 0 || (rows.length > 0 && next !== undefined),
    );
    if (!shown) return stage.aim(step, 0);
    while (shown?.next !== undefined && shown.matches.length === 0) {
      const turned = await this.#turn('next', shown);
      if (turned && 'problem' in turned) return turned;
      shown = turned;
    }
    return stage.aim(step);
  }

  /** Reads the pages after the target's, and comes back. `entries` are earlier steps whose input must outlast that. */
  async confirm(
    aimed: Readied,
    later: Step[],
    entries: Step[],
    mayTurn: boolean,
  ): Promise<Readied | Obstacle> {
    const { stage, step } = this;
    const own = await this.#awaited(() => true);
    if (!own) return { problem: 'the page does not respond' };
    const [row] = own.matches;
    // A Next that the task goes on with is that of a form in several parts.
    const goesOn = ({ next }: Listing): boolean =>
      next !== undefined && (step.pager !== undefined || !later.some(({ target }) => target?.name === next));
    if (!row || !goesOn(own)) return aimed;
    if (!mayTurn) return this.#doubtAbout(own) ?? aimed;
    const [held, page] = [await stage.ask('holding', entries), this.#list.page];
    let shown = own;
    while (goesOn(shown)) {
      const turned = this.#doubtAbout(shown) ?? (await this.#turn('next', shown));
      if (!turned) break;
      if ('problem' in turned) return turned;
      // Load more keeps the rows that were there.
      const hasGrown = surplus(shown.rows, turned.rows).length === 0;
      if (turned.matches.length > (hasGrown ? shown.matches.length : 0))
        return { problem: `a row on page ${page} matches, and so does one on page ${this.#list.page}` };
      shown = turned;
    }
    let back: Listing | Obstacle | undefined = await this.#awaited(() => true);
    while (back && 'rows' in back && back.matches.length === 0 && this.#list.page > 1)
      back = await this.#turn('previous', back);
    const isAsBefore =
      back && 'rows' in back && back.matches[0] === row && (await stage.ask('holding', entries)) === held;
    if (isAsBefore) return stage.aim(step);
    return {
      problem: `its page was not the same after the later ones had been read: filter the list first, ${IF_UNIQUE}`,
    };
  }

  #doubtAbout({ next, isBare }: Listing): Obstacle | undefined {
    if (this.step.pager || !isBare) return undefined;
    return { problem: `the list may go on after "${next}": give the step that as \`pager\`, ${IF_UNIQUE}` };
  }

  /** Undefined after the last page. */
  async #turn(way: Way, from: Listing): Promise<Listing | Obstacle | undefined> {
    if (this.#list.page === MAX_PAGES) return { problem: `the list has over ${MAX_PAGES} pages` };
    if (way === 'next') this.#list.isBare = from.isBare;
    // While the next rows load, the list may be empty or say so.
    const isTurned = ({ rows, matches }: Listing): boolean =>
      `${rows}` !== `${from.rows}` && (matches.length > 0 || surplus(rows, from.rows).length > 0);
    const aimedAt = Date.now();
    const fault = await this.#press(way, from);
    if (fault) return { problem: `the list's page could not be turned: ${fault.problem}` };
    this.#list.page += way === 'next' ? 1 : -1;
    const pressedAt = Date.now();
    const shown = await this.#awaited(
      (now) => isTurned(now) || this.stage.traffic.isAnswered(aimedAt, pressedAt),
    );
    if (!shown) return { problem: `page ${this.#list.page} of the list did not come` };
    for (const text of [JSON.stringify(from.rows), ...from.all]) this.#seen.add(text);
    // Some lists begin again after their last page, and a page may have no row with such a control.
    const news = isTurned(shown) ? [JSON.stringify(shown.rows)] : shown.all;
    return way === 'previous' || news.some((text) => !this.#seen.has(text)) ? shown : undefined;
  }

  async #press(way: Way, { hasPrevious }: Listing): Promise<Obstacle | undefined> {
    const { stage, step } = this;
    if (way === 'previous' && !hasPrevious) {
      await stage.documents.tabs[step.tab ?? 0]?.page.goBack({ waitUntil: 'commit' }).catch(gone);
      return undefined;
    }
    const click = { action: 'click', tab: step.tab, turn: { list: this.#list, way } } as const;
    const aimed = await stage.aim(click);
    return 'by' in aimed ? stage.act(click, aimed) : aimed;
  }

  /** Undefined if the time runs out. */
  async #awaited(isReady: (shown: Listing) => boolean): Promise<Listing | undefined> {
    const { stage, step } = this;
    stage.moveTo(step);
    for (
      const deadline = Date.now() + stage.timeout;
      Date.now() < deadline;
      await stage.documents.change(50)
    ) {
      const shown = await stage.ask('listing', this.#list);
      if (shown && isReady(shown)) return shown;
    }
    return undefined;
  }
}
