// Checks that the page did what it did in the demonstration.
import type { Effect } from '../agent/agent.ts';
import { complaints } from './complaints.ts';
import { ANY_NUMBER, countIn, phrase, surplus, whole } from './phrases.ts';
import { isCommentary, pageLines } from './tree.ts';

/** What the page held before a step. It travels through Node, since the step may replace the document. */
export interface Baseline {
  document: number;
  url: string;
  shows: number[];
  hides: number[];
  /** The lines of `shows_any`, and the phrases of `hides_any`, as they stand. */
  coming: string[];
  going: string[];
  complaints: string[];
  /** The same with what only screen readers are told, since an effect may name that too. */
  heard?: Baseline;
}

export function baselineFor(effect: Effect = {}): Baseline {
  const speaks = Array.from(document.querySelectorAll('[aria-relevant]')).some(isCommentary);
  return { ...stateFor(effect, false), heard: speaks ? stateFor(effect, true) : undefined };
}

function stateFor(
  { shows = [], hides = [], shows_any = [], hides_any = [], no_errors }: Effect,
  isHeard: boolean,
): Baseline {
  const lines = [shows, hides, shows_any].flat().length > 0 ? pageLines(undefined, isHeard) : [];
  // One page removes a button that another only disables.
  const offered = hides_any.length > 0 ? pageLines('button:disabled', isHeard).join('\n') : '';
  const signs = shows_any.flatMap((text) => [whole(text), whole(`${text} (${ANY_NUMBER})`)]);
  return {
    document: performance.timeOrigin,
    url: location.href,
    shows: shows.map((text) => countIn(lines, text)),
    hides: hides.map((text) => countIn(lines, text)),
    coming: lines.filter((line) => signs.some((sign) => sign.test(line))),
    going: hides_any.flatMap((text) => offered.match(phrase(text)) ?? []),
    complaints: no_errors ? complaints() : [],
  };
}

/** What is still to happen, or undefined if nothing is. */
export function missingEffect(effect: Effect, before: Baseline): string | undefined {
  const now = baselineFor(effect);
  const fault = missingIn(effect, before, now);
  return fault && missingIn(effect, before.heard ?? before, now.heard ?? now) && fault;
}

function missingIn(effect: Effect, before: Baseline, now: Baseline): string | undefined {
  const { navigates, shows = [], hides = [], shows_any = [], hides_any = [] } = effect;
  const isNew = now.document !== before.document;
  const [complaint] = surplus(now.complaints, before.complaints);
  if (complaint) return `the page says "${complaint}"`;
  if (navigates && !isNew && now.url === before.url) return 'the page did not change its address';
  if (document.readyState === 'loading') return 'the page did not finish loading';
  // An empty cell of a spreadsheet leaves nothing to look for.
  const absent = shows.find((text, at) => text.trim() && (now.shows[at] ?? 0) <= (before.shows[at] ?? 0));
  const left = hides.find(
    (text, at) => text.trim() && (now.hides[at] ?? 0) >= Math.max(1, before.hides[at] ?? 0),
  );
  const came = surplus(now.coming, isNew ? [] : before.coming);
  const went = surplus(before.going, now.going);
  const [entry] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const refusal =
    isNew && entry && entry.responseStatus >= 400 ? `the site answered ${entry.responseStatus}` : '';
  const because = (fault: string): string => (refusal ? `${refusal}, and ${fault}` : fault);
  if (absent) return because(`"${absent}" did not appear`);
  if (left) return because(`"${left}" did not go`);
  if (came.length + went.length === 0 && shows_any.length + hides_any.length > 0)
    return because(shows_any[0] ? `"${shows_any[0]}" did not appear` : `"${hides_any[0]}" did not go`);
  // A wiki's page for a new title is a 404, so an error counts only where no text vouches for the page.
  return (shows.length + came.length === 0 && refusal) || undefined;
}
