// The page of a list that is shown, and the controls that lead to its neighbours.
import type { Target } from '../agent/step.ts';
import { find, withRole } from './find.ts';
import { nameOf } from './names.ts';
import { hasLetters, TURNS } from './phrases.ts';
import { ROW, rowsAmong } from './rows.ts';
import { ancestry, closest, contains, elementsIn, textOf } from './tree.ts';

const BAR =
  '[class*=pagin i],[class*=pager i],[class*=paging i],[id*=pagin i],[id*=pager i],[aria-label*=pagin i]';
const WIZARD = ':is([class*=wizard i],[class*=stepper i]):not(html,body)';
const OF_PAGES = /\bpag(?:e|ina)|página|seite|страниц|ページ|页|older|more/iu;
/** Only a list counts its rows, as in "1–10 of 57". A form in several parts says "Page 1 of 2" too. */
const OF_ROWS = /\d ?(?:[-–]|to) ?\d+ \p{L}+ \d/u;

export interface List {
  /** The control that is sought in it. */
  target: Target;
  /** Its Next, if the agent names that. */
  pager?: Target;
  /** The number of the page shown. */
  page: number;
  /** Its Next had nothing to tell it from a form's, so its Previous need not either. */
  isBare?: boolean;
}

export type Way = keyof typeof TURNS;

export interface Listing {
  /** The text of each row that has a control like the target, of each that has the target, and of any row at all. */
  rows: string[];
  matches: string[];
  all: string[];
  /** The name of the way on, unless this is the last page. */
  next?: string;
  /** That might as well send a form, or lead to its next part. */
  isBare: boolean;
  hasPrevious: boolean;
}

const isTurning = (name: string): boolean => TURNS.next.test(name) || TURNS.previous.test(name);

function controlsLike(target: Target): Element[] {
  if (target.row !== undefined) return find({ ...target, row: undefined });
  return withRole(target.role).filter(
    (control) => hasLetters(nameOf(control)) && !isTurning(nameOf(control)),
  );
}

/** The nearest to the list, since a page may have several. */
export function turnerOf({ target, pager, page, isBare }: List, way: Way): Element | undefined {
  const number = String(page + (way === 'next' ? 1 : -1));
  const like = controlsLike(target);
  // A row may have a Show more of its own.
  const rows = new Set(like.flatMap((control) => closest(control, ROW) ?? []));
  // The list that a dialog was opened from is still behind it.
  const dialog = like[0] && closest(like[0], 'dialog,[role$=dialog]');
  const controls = withRole('button', true).filter(
    (control) => !rows.has(closest(control, ROW) as Element) && (!dialog || contains(dialog, control)),
  );
  // Where the list's own is missing, as on its last page, a form's must not stand in for it.
  const mayBeOwn = (control: Element): boolean =>
    onlyTurnsPage(control) ||
    (way === 'previous' ? isBare === true : !pager && (page === 1 || !sends(control)));
  const named = controls
    .filter((control) => control.matches(`[rel~=${way.slice(0, 4)}]`) || TURNS[way].test(nameOf(control)))
    .filter(mayBeOwn);
  // Beside a Next, » leads to the last page.
  const single = named.filter((control) => !/^(?:[«»]|<<|>>)$/.test(nameOf(control)));
  const numbered = controls.filter((control) => closest(control, BAR) && nameOf(control) === number);
  const found = [way === 'next' && pager ? find(pager) : [], single, numbered, named].find(
    ({ length }) => length > 0,
  );
  if (!found) return undefined;
  const nearest = ancestry(find(target)[0] ?? like.at(-1) ?? document.body)
    .map((holder) => found.findLast((control) => contains(holder, control)))
    .find(Boolean);
  return nearest && !closest(nearest, ':disabled,[aria-disabled=true],[class*=disabled i]:is(a,li,button)')
    ? nearest
    : undefined;
}

/** A form that names no method is usually sent by a script, and Rails sends a link that names one. */
function sends(control: Element): boolean {
  const { form, type } = control as HTMLButtonElement;
  const own = control.matches(
    '[formmethod=post i],:is([data-method],[data-turbo-method]):not([data-method=get i])',
  );
  if (own || type !== 'submit' || !form) return own;
  return form.hasAttribute('method') ? !form.matches('[method=get i]') : !closest(control, BAR);
}

function onlyTurnsPage(control: Element): boolean {
  if (sends(control)) return false;
  if (control.matches('[rel~=next],a[href]:not([href^="#"],[href^="javascript:"])')) return true;
  const bar = ancestry(control)
    .slice(1, 4)
    .map(textOf)
    .findLast(({ length }) => length < 60);
  if (OF_ROWS.test(bar ?? '')) return true;
  return !closest(control, WIZARD) && (closest(control, BAR) !== undefined || OF_PAGES.test(nameOf(control)));
}

export function listing(list: List): Listing {
  const [controls, next] = [controlsLike(list.target), turnerOf(list, 'next')];
  const isBare = !next || !onlyTurnsPage(next);
  // An arrow may mean anything, and a control that is alone and in no row is in no list.
  const mayTurn =
    next && hasLetters(nameOf(next)) && controls.some((control, at) => at > 0 || closest(control, ROW));
  const rowOf = rowsAmong(controls);
  const textsOf = (among: Element[]): string[] =>
    among.flatMap((control) => closest(control, ROW) ?? rowOf(control) ?? []).map(textOf);
  return {
    rows: textsOf(controls),
    all: elementsIn()
      .filter((element) => element.matches(ROW))
      .map(textOf)
      .filter(hasLetters),
    matches: textsOf(find(list.target)),
    next: next && (list.pager || !isBare || mayTurn) ? nameOf(next) : undefined,
    isBare,
    hasPrevious: turnerOf(list, 'previous') !== undefined,
  };
}
